//! Writes video by piping frames to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

use super::provenance::FIRST_WORDS;
use super::{Output, Provenance, Target};
use crate::error::{Error, Result};
use crate::render::Size;

/// ffmpeg holds every frame of a GIF in memory while it picks the palette: 4 bytes a pixel.
const MAX_GIF_PIXELS: u64 = 750_000_000;
/// A GIF's times are in hundredths of a second, and players slow down any frame shorter than two.
const MAX_GIF_FPS: f64 = 50.0;

/// Left alone, ffmpeg converts by BT.601 and says nothing, and players then assume BT.709 and shift the colors.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int";
const AS_SRGB: &str = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
const TAGS: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const TO_PALETTE: &str = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4";

#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

const INSTALL: &str = if cfg!(target_os = "macos") {
    "brew install ffmpeg"
} else if cfg!(windows) {
    "winget install ffmpeg"
} else {
    "on Debian and Ubuntu: sudo apt install ffmpeg"
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Codec {
    /// Also the name of its container to ffmpeg.
    pub extension: &'static str,
    encoder: &'static str,
    options: &'static str,
    /// ffmpeg's pixel format for frames with no alpha. `None` for a format that uses a palette.
    opaque: Option<&'static str>,
    /// The same for frames with alpha. `None` for a format that cannot hold it.
    with_alpha: Option<&'static str>,
}

pub(crate) const MP4: Codec = Codec {
    extension: "mp4",
    encoder: "libx264",
    // The usual settings smear small dark animals, and show bands in a smooth sky.
    options: "-crf 16 -aq-mode 3 -movflags +faststart",
    opaque: Some("yuv420p"),
    with_alpha: None,
};
const MOV: Codec = Codec {
    extension: "mov",
    encoder: "prores_ks",
    options: "-profile:v 4444 -vendor apl0",
    opaque: Some("yuv444p10le"),
    with_alpha: Some("yuva444p10le"),
};
const WEBM: Codec = Codec {
    extension: "webm",
    encoder: "libvpx-vp9",
    options: "-crf 20 -b:v 0 -row-mt 1 -cpu-used 3",
    opaque: Some("yuv420p"),
    with_alpha: Some("yuva420p"),
};
const GIF: Codec = Codec { extension: "gif", encoder: "gif", options: "-loop 0", opaque: None, with_alpha: None };

pub(crate) const CODECS: [Codec; 4] = [MP4, MOV, WEBM, GIF];

#[derive(Clone, Copy)]
pub(crate) struct Clip {
    pub size: Size,
    pub fps: f64,
    pub frames: u32,
    pub has_alpha: bool,
    /// Whether its frames have 16 bits for each color.
    pub is_deep: bool,
}

impl Codec {
    /// Whether a comment can be this long. ffmpeg cuts a longer one short with no warning.
    pub fn holds_text(self, bytes: usize) -> bool {
        self != GIF && (self != MOV || bytes <= u16::MAX.into())
    }

    /// Finds what is wrong with the clip, or with ffmpeg, before any work.
    pub fn check(self, clip: Clip, target: &Target) -> Result<()> {
        self.check_clip(clip).map_err(Error::option)?;
        self.check_ffmpeg().map_err(|error| target.failed(error))
    }

    fn check_clip(self, clip: Clip) -> std::result::Result<(), String> {
        let Size { width, height } = clip.size;
        let pixels = u64::from(width) * u64::from(height) * u64::from(clip.frames);
        if clip.has_alpha && self.with_alpha.is_none() {
            Err(format!(".{} cannot carry the alpha of --transparent; use .mov, .webm, .png or .exr", self.extension))
        } else if clip.is_deep && self != MOV {
            Err(format!(".{} is written with 8 bits; leave out --bits, or use .mov, .png or .exr", self.extension))
        } else if self == MP4 && (width % 2, height % 2) != (0, 0) {
            let [width, height] = [width, height].map(|side| side.next_multiple_of(2));
            Err(format!(".mp4 needs an even width and height; use --size {width}x{height}"))
        } else if self == GIF && clip.fps > MAX_GIF_FPS {
            Err(format!(".gif plays at most {MAX_GIF_FPS} frames a second; lower --fps, or use .mp4"))
        } else if self == GIF && pixels > MAX_GIF_PIXELS {
            let most = MAX_GIF_PIXELS / 1_000_000;
            Err(format!("a .gif's frames may hold {most} million pixels in all; lower --size, --seconds or --fps"))
        } else {
            Ok(())
        }
    }

    fn check_ffmpeg(self) -> io::Result<()> {
        let instead = "or write numbered pictures with --out frame-%04d.png";
        let listing = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).output().map_err(|error| {
            io::Error::other(format!("cannot start ffmpeg ({error}); install it on your PATH ({INSTALL}), {instead}"))
        })?;
        if String::from_utf8_lossy(&listing.stdout).split_whitespace().any(|word| word == self.encoder) {
            return Ok(());
        }
        let encoder = self.encoder;
        Err(io::Error::other(format!(
            "this ffmpeg has no {encoder} encoder; install a full build ({INSTALL}), {instead}"
        )))
    }

    /// ffmpeg's arguments for its input, and those for its output.
    fn arguments(self, clip: Clip) -> [String; 2] {
        let Clip { size: Size { width, height }, fps, has_alpha, .. } = clip;
        let (sources, pixel_format) =
            if has_alpha { (["rgba", "rgba64be"], self.with_alpha) } else { (["rgb24", "rgb48be"], self.opaque) };
        let source = sources[usize::from(clip.is_deep)];
        let filters =
            pixel_format.map_or(TO_PALETTE.into(), |format| format!("{TO_BT709},format={format},{AS_SRGB} {TAGS}"));
        let Self { extension, encoder, options, .. } = self;
        [
            format!("-f rawvideo -pix_fmt {source} -video_size {width}x{height} -framerate {fps} -i -"),
            format!("-map_metadata 1 -vf {filters} -c:v {encoder} {options} -f {extension} -y"),
        ]
    }
}

/// The prefix keeps a leading dash from being read as an option, and a colon as a protocol.
fn as_file(path: &Path) -> OsString {
    ["file:".as_ref(), path.as_os_str()].into_iter().collect()
}

/// Puts the comment in a file for ffmpeg, since it is too long for some systems' command lines.
fn comment_file(comment: &str) -> io::Result<NamedTempFile> {
    let escaped = ['\\', '=', ';', '#', '\n']
        .iter()
        .fold(comment.to_owned(), |text, mark| text.replace(*mark, &format!("\\{mark}")));
    let mut file = NamedTempFile::new()?;
    writeln!(file, ";FFMETADATA1\ncomment={escaped}").map(|()| file)
}

pub(super) fn comment_of(path: &Path) -> io::Result<Option<String>> {
    let mut command = Command::new("ffprobe");
    command
        .args("-loglevel error -show_entries format_tags=comment -of default=nw=1:nk=1".split(' '))
        .arg(as_file(path));
    let probed =
        command.output().map_err(|error| io::Error::other(format!("cannot start ffprobe ({error}); {INSTALL}")))?;
    let comment = String::from_utf8_lossy(&probed.stdout);
    Ok(comment.starts_with(FIRST_WORDS).then(|| comment.trim_end().to_owned() + "\n"))
}

/// Stopped when dropped, so that it does not go on writing an output that was abandoned.
struct Ffmpeg(Child);

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // Both fail only if it has already ended.
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub(crate) struct Video {
    ffmpeg: Ffmpeg,
    /// What ffmpeg prints. A pipe could fill up and stall it.
    log: File,
    _comment: NamedTempFile,
    output: Output,
}

impl Video {
    pub fn create(codec: Codec, clip: Clip, target: &Target, provenance: &Provenance) -> Result<Self> {
        let mut output = Output::create(target)?;
        let comment = Some(provenance.text()).filter(|text| codec.holds_text(text.len()));
        if comment.is_none() {
            output.record_beside(provenance)?;
        }
        let start = || {
            let (log, comment) = (tempfile::tempfile()?, comment_file(&comment.unwrap_or_default())?);
            let draft = output.lend_draft().ok_or_else(|| io::Error::other("a video needs a file"))?;
            let (mut command, [frames, film]) = (Command::new("ffmpeg"), codec.arguments(clip));
            command.args(["-hide_banner", "-nostdin", "-loglevel", "level+error"]).args(frames.split_whitespace());
            command.args(["-f", "ffmetadata", "-i"]).arg(as_file(comment.path()));
            command.args(film.split_whitespace()).arg(as_file(draft));
            // Ctrl-C goes to a whole process group. ffmpeg gets its own, so that it can finish the frames that it has.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            #[cfg(windows)]
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
            Ok((command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn()?, log, comment))
        };
        let (child, log, _comment) = start().map_err(|error| target.failed(error))?;
        Ok(Self { ffmpeg: Ffmpeg(child), log, _comment, output })
    }

    pub fn write(&mut self, pixels: &[u8]) -> Result<()> {
        if self.ffmpeg.0.stdin.as_mut().is_some_and(|input| input.write_all(pixels).is_ok()) {
            return Ok(());
        }
        let early = || io::Error::other("ffmpeg stopped before the last frame");
        let error = self.wait().err().unwrap_or_else(early);
        Err(self.output.target.failed(error))
    }

    pub fn close(mut self) -> Result<Output> {
        self.wait().map_err(|error| self.output.target.failed(error))?;
        Ok(self.output)
    }

    /// Closes ffmpeg's input and waits for it to end. If it failed, the error has its message.
    fn wait(&mut self) -> io::Result<()> {
        let (status, mut log) = (self.ffmpeg.0.wait()?, Vec::new());
        self.log.rewind()?;
        (&self.log).take(4000).read_to_end(&mut log)?;
        let log = String::from_utf8_lossy(&log);
        // Some versions report a full disk and still exit with 0.
        if status.success() && !log.contains("[error]") && !log.contains("[fatal]") {
            return Ok(());
        }
        Err(io::Error::other(format!("ffmpeg failed ({status}): {}", log.trim())))
    }
}
