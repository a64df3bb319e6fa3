//! Gives a video's frames to ffmpeg on a thread of its own, so that the window never waits for it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use super::save::saved;
use crate::app::save::Saved;
use crate::error::{Error, Result};
use crate::io::{Clip, MP4, Provenance, Target, Video};

/// Dropped unfinished, it leaves any old file as it was.
pub(in crate::app) struct VideoWriter {
    path: PathBuf,
    frames: Option<SyncSender<Vec<u8>>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl VideoWriter {
    pub fn create(path: &Path, clip: Clip, provenance: &Provenance) -> Result<Self> {
        let target = Target::file(path);
        MP4.check(clip, &target)?;
        let (mut video, (frames, received)) =
            (Video::create(MP4, clip, &target, provenance)?, sync_channel::<Vec<u8>>(2));
        let thread = std::thread::spawn(move || {
            for _ in 0..clip.frames {
                video.write(&received.recv().map_err(|_| Error::Interrupted)?)?;
            }
            video.close()?.finish()
        });
        Ok(Self { path: path.into(), frames: Some(frames), thread: Some(thread) })
    }

    /// Returns whether it took the frame. If not, offer it again later.
    pub fn offer(&self, pixels: &[u8]) -> bool {
        self.frames.as_ref().is_some_and(|frames| frames.try_send(pixels.into()).is_ok())
    }

    /// `None` until the video is whole, or has failed.
    pub fn outcome(&mut self) -> Option<Result<Saved>> {
        let joined = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| saved(&self.path)))
    }
}

impl Drop for VideoWriter {
    fn drop(&mut self) {
        // The unfinished file is removed only if the thread ends before the program does.
        self.frames = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
