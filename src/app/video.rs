//! Saves what has just happened as a video. The run is rewound and played again, one frame of the video for each of
//! the window's, so the window goes on answering.

use std::path::Path;

use super::live_run::LiveRun;
use super::platform::VideoWriter;
use super::save::{Saved, provenance};
use crate::error::{Error, Result};
use crate::io::Clip;
use crate::render::{Offscreen, Pixels, Size};

/// How much of the run a video shows, at the most.
pub(super) const SECONDS: f64 = 10.0;
const FPS: f64 = 30.0;

/// Where the next frame is.
enum Frame {
    NotBegun,
    /// The run is on its way to the frame's moment.
    Seeking,
    OnGpu(Box<Pixels>),
    InMemory(Vec<u8>),
}

pub(super) struct VideoExport {
    /// The step that the run was at, which is the video's last.
    pub last_step: u32,
    steps_per_frame: f64,
    frames: u32,
    frames_done: u32,
    next: Frame,
    offscreen: Offscreen,
    writer: VideoWriter,
}

impl VideoExport {
    /// Rewinds the run to the video's start.
    pub fn start(run: &mut LiveRun, path: &Path) -> Result<Self> {
        run.simulation.cancel_step();
        let (last_step, steps_per_frame) = (run.position(), f64::from(run.scene.run.rate) / FPS);
        let frames_kept = f64::from(last_step.saturating_sub(*run.reachable_steps().start())) / steps_per_frame;
        let frames = (frames_kept + 1.0).min(SECONDS * FPS) as u32;
        if frames < 2 {
            let why = if run.can_rewind() { "let the run play first" } else { "so many boids cannot be rewound" };
            return Err(Error::limit(format!("there is no past to make a video of; {why}")));
        }
        // Most players need an even width and height.
        let [width, height] = [run.canvas.size.width, run.canvas.size.height].map(|side| (side & !1).max(2));
        let clip = Clip { size: Size { width, height }, fps: FPS, frames, has_alpha: false, is_deep: false };
        let writer = VideoWriter::create(path, clip, &provenance(run, None))?;
        let offscreen = Offscreen::new(&run.gpu, clip.size);
        let video =
            Self { last_step, steps_per_frame, frames, frames_done: 0, next: Frame::NotBegun, offscreen, writer };
        run.seek(video.moment() as u32).map(|()| video)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.frames_done as f32 / self.frames as f32
    }

    /// The next frame's moment, in steps.
    fn moment(&self) -> f64 {
        f64::from(self.last_step) - f64::from(self.frames - 1 - self.frames_done) * self.steps_per_frame
    }

    /// Takes the video as far as it can go without waiting, and by at most one frame. Returns its outcome at the end.
    pub fn advance(&mut self, run: &mut LiveRun) -> Result<Option<Saved>> {
        if let Frame::OnGpu(pixels) = &self.next
            && let Some(pixels) = pixels.poll()?
        {
            self.next = Frame::InMemory(pixels);
        }
        if matches!(&self.next, Frame::InMemory(pixels) if self.writer.offer(pixels)) {
            (self.next, self.frames_done) = (Frame::NotBegun, self.frames_done + 1);
        }
        if matches!(self.next, Frame::NotBegun) && self.frames_done < self.frames && !run.is_seeking() {
            run.play_to(self.moment(), (1.0 / FPS) as f32)?;
            self.next = Frame::Seeking;
        }
        if matches!(self.next, Frame::Seeking)
            && let Some(camera) = run.unframed_camera().filter(|_| !run.is_seeking())
        {
            run.draw(&camera, &self.offscreen.target, |_| {})?;
            self.next = Frame::OnGpu(self.offscreen.pixels(false).into());
        }
        self.writer.outcome().transpose()
    }
}
