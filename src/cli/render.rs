//! `stormo render`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::options::{SceneOptions, Setup};
use super::progress::Progress;
use super::reading::Played;
use super::resume::Resume;
use super::{interrupt, tell, values};
use crate::error::{Error, Result};
use crate::film::{Film, LENS_SAMPLES, Shooting, check_loop};
use crate::flock::Clock;
use crate::gpu::Gpu;
use crate::io::{
    CODECS, Claim, Clip, Codec, FRAME_NUMBER, OldFrames, Output, Provenance, Purpose, Target, Video, has_extension,
    in_16_bits, is_numbered, remove_partials, write_exr, write_png,
};
use crate::render::{CameraMoves, Meshes, Passes, Picture, Size, Style};
use crate::scene::Scene;

const DEFAULT_SECONDS: f64 = 10.0;
const DEFAULT_FPS: f64 = 30.0;
const BLUR_SAMPLES: u32 = 8;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Render {
    /// A built-in scene's name, or a path to a TOML file
    #[arg(required_unless_present_any = ["resume", "tracks"])]
    scene: Option<String>,
    #[command(flatten)]
    resume: Resume,
    #[command(flatten)]
    played: Played,
    /// A .mp4, .mov, .webm or .gif video, or a .png or .exr picture: with %04d in its name, one for each frame
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "1920x1080")]
    size: Size,
    /// Seconds simulated first, with no predator
    #[arg(long, value_name = "S", value_parser = values::seconds, default_value = "0")]
    warmup: f64,
    /// How long the video lasts [default: 10, or all of --tracks], or when a single picture is taken [default: 0]
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    seconds: Option<f64>,
    /// Frames a second, such as 24 or 24000/1001 [default: 30]
    #[arg(long, value_name = "N", value_parser = values::fps)]
    fps: Option<f64>,
    /// Draws only frames A to B of the video, both included, counted from 0
    #[arg(long, value_name = "A..B", value_parser = values::frames)]
    frames: Option<RangeInclusive<u32>>,
    /// Draws the animals alone, with alpha, to .png, .exr, .mov or .webm
    #[arg(long)]
    transparent: bool,
    /// Spreads each frame's samples over half of its time, as a film camera's shutter does
    #[arg(long)]
    motion_blur: bool,
    /// Draws each frame this many times, for smoother edges and blur [default: 1; 8 with --motion-blur; 32 with a
    /// camera.aperture]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=256))]
    samples: Option<u32>,
    /// The bits for each color of a .png, or of the frames that a .mov is made from [default: 8]
    #[arg(long, value_name = "N", value_parser = values::bits)]
    bits: Option<u32>,
    /// Blends the film's first half so that its end runs into its start
    #[arg(long = "loop", conflicts_with = "tracks")]
    loops: bool,
    #[command(flatten)]
    options: SceneOptions,
}

impl Render {
    fn fps(&self) -> f64 {
        self.fps.unwrap_or(DEFAULT_FPS)
    }

    /// A track file's film is as long as the file, unless `--seconds` makes it shorter.
    fn load(&mut self) -> Result<Setup> {
        let name = self.scene.as_deref();
        let Some((file, look)) = self.played.file_and_look(name) else {
            return self.options.load_or_resume(name, self.resume.path(name));
        };
        let setup = self.options.load_tracks(file, look, self.fps, Purpose::Drawing)?;
        let played = setup.playback().expect("it was loaded from tracks").duration();
        let left = (played - f64::from(setup.scene.camera.start.unwrap_or(0.0))).max(0.0);
        let is_film = self.codec().is_some() || is_numbered(&self.out) || self.frames.is_some();
        // A film's last frame is one frame before its end.
        let longest = if is_film { ((left * self.fps() + 1e-3).floor() + 1.0) / self.fps() } else { left };
        match self.seconds {
            Some(seconds) if seconds > longest + 1e-3 => {
                return Err(Error::option(format!(
                    "--seconds {seconds}: the tracks end after {left:.3} s; ask for no more"
                )));
            }
            None if is_film => self.seconds = Some(longest),
            _ => {}
        }
        Ok(setup)
    }

    pub fn run(mut self) -> Result<()> {
        let setup = self.load()?;
        let clock = setup.clock(self.warmup > 0.0)?;
        let samples = self.samples(&setup.scene)?;
        let codec = self.codec();
        let is_numbered = is_numbered(&self.out);
        let frames = self.frames(codec.is_some(), is_numbered)?;
        self.check_options(&setup.scene, frames.is_some())?;
        let (first, last) = frames.clone().map_or((0, 0), RangeInclusive::into_inner);
        let target = self.target(&setup, None)?;
        self.target(&setup, Some(first))?;
        let clip = Clip {
            size: self.size,
            fps: self.fps(),
            frames: last - first + 1,
            has_alpha: self.transparent,
            is_deep: self.is_deep(),
        };
        let is_shared = is_numbered && self.frames.is_some();
        let _claim = if is_shared { Claim::share(&target)? } else { Claim::take(&target)? };
        let mut old_frames = if is_shared { OldFrames::default() } else { OldFrames::find(&target, last)? };
        if let Some(codec) = codec {
            codec.check(clip, &target)?;
        }
        let gpu = setup.gpu()?;
        Picture::check_size(&gpu, self.size)?;
        let provenance = |frames: Option<RangeInclusive<u32>>| {
            Provenance::new(&gpu, &setup.scene, &self.command(&setup, samples, frames))
        };
        let check_shared = || match is_shared {
            true => OldFrames::check_shared(&target, &(first..=last), &provenance(None)),
            false => Ok(()),
        };
        check_shared()?;
        let mut video =
            codec.map(|codec| Video::create(codec, clip, &target, &provenance(frames.clone()))).transpose()?;

        let steps_per_frame = f64::from(setup.scene.run.rate) / self.fps();
        let moment_of = |frame: u32| match frames {
            Some(_) => f64::from(frame) * steps_per_frame,
            None => setup.scene.steps_in(self.seconds.unwrap_or(0.0)).into(),
        };
        let (mut film, progress) = self.start(&gpu, &setup, clock, samples, moment_of(last))?;
        let mut next = first;
        let outcome = (first..=last).try_for_each(|frame| {
            interrupt::check()?;
            let passes = film.shoot(moment_of(frame), &mut || progress.count(1))?;
            if frame == last {
                film.check_exact()?;
            }
            match &mut video {
                Some(video) => video.write(&self.pixels(&film.picture)?)?,
                None => {
                    let provenance = provenance(frames.is_some().then_some(frame..=frame));
                    let picture = self.target(&setup, Some(frame))?;
                    if frame == first {
                        // Another command may have written frames since the first check.
                        check_shared()?;
                    }
                    self.write_picture(&picture, &film.picture, passes, &provenance)?;
                    old_frames.remove_all_but(&picture)?;
                }
            }
            next += 1;
            Ok(())
        });
        drop(progress);
        match (&outcome, video) {
            (Ok(()), Some(video)) => {
                video.close()?.finish()?;
                return remove_partials(&target, &provenance(frames));
            }
            (Ok(()), None) | (Err(Error::Output { .. }), Some(_)) => {}
            (Err(_), _) if next == first => {}
            (Err(_), video) => {
                let kept = if video.is_none() { format!(", in {}", self.out.display()) } else { String::new() };
                tell(&format!("frames {first} to {} are done{kept}; --frames {next}..{last} draws the rest", next - 1));
                if let Some(video) = video {
                    interrupt::keep_partial(video.close());
                }
            }
        }
        outcome
    }

    /// Runs up to the film's first moment. `last_moment` is in steps of the film.
    fn start(
        &self,
        gpu: &Gpu,
        setup: &Setup,
        clock: Clock,
        samples: u32,
        last_moment: f64,
    ) -> Result<(Film, Progress)> {
        let (scene, meshes) = (&setup.scene, Meshes::new(gpu, &setup.scene)?);
        // A camera's file that cannot be read is refused before the warm-up.
        CameraMoves::new(scene)?;
        let mut style = Style::filmed(&scene.look, gpu, self.transparent);
        style.is_deep = self.is_deep();
        let frame = f64::from(scene.run.rate) / self.fps();
        let shooting = Shooting {
            size: self.size,
            style,
            frame,
            samples,
            has_motion_blur: self.motion_blur,
            has_passes: self.is_exr(),
        };

        let (warmup, skipped) = (scene.steps_in(self.warmup), Film::first_step(scene, clock) - clock.steps);
        let before = warmup.saturating_add(skipped).saturating_mul(if self.loops { 2 } else { 1 });
        let looped = self.loops.then(|| f64::from(self.frame_count()) * frame);
        let progress = Progress::new(before.saturating_add(Film::steps_to(last_moment, looped)));
        let run_to_start = || {
            let mut simulation = setup.start(gpu)?;
            Film::check_subjects(&simulation)?;
            simulation.keep_trails();
            progress.warm_up(&mut simulation, warmup)?;
            progress.step(&mut simulation, skipped).map(|()| simulation)
        };
        let film = match self.loops {
            true => Film::looping([run_to_start()?, run_to_start()?], meshes, shooting, self.frame_count())?,
            false => Film::new(run_to_start()?, meshes, shooting)?,
        };
        Ok((film, progress))
    }

    fn is_exr(&self) -> bool {
        has_extension(&self.out, "exr")
    }

    fn is_deep(&self) -> bool {
        self.bits == Some(16) || self.is_exr()
    }

    fn check_options(&self, scene: &Scene, is_film: bool) -> Result<()> {
        if self.is_exr() && self.bits == Some(8) {
            Err(Error::option("--bits 8: an .exr has 16-bit floats; leave it out, or write a .png"))
        } else if self.loops && !is_film {
            Err(Error::option("--loop needs a film; write a video, or put %04d in the picture's name"))
        } else if self.loops {
            check_loop(scene)
        } else {
            Ok(())
        }
    }

    /// A picture as a PNG or a video takes it.
    fn pixels(&self, picture: &Picture) -> Result<Vec<u8>> {
        if self.is_deep() {
            Ok(in_16_bits(&picture.floats().wait()?, self.transparent))
        } else {
            picture.pixels().wait()
        }
    }

    fn write_picture(
        &self,
        target: &Target,
        picture: &Picture,
        passes: Option<Passes>,
        provenance: &Provenance,
    ) -> Result<()> {
        match passes {
            Some(passes) => write_exr(target, self.size, &picture.floats().wait()?, passes, provenance),
            None => write_png(Output::create(target)?, self.size, &self.pixels(picture)?, provenance),
        }
    }

    /// The options that draw some frames again, or the single picture.
    fn command(&self, setup: &Setup, samples: u32, frames: Option<RangeInclusive<u32>>) -> String {
        let (start, fps, Self { size, warmup, .. }) = (&setup.start_words, self.fps(), self);
        let mut command =
            format!("stormo render {start} --size {size} --warmup {warmup} --fps {fps} --samples {samples}");
        command.extend(self.seconds.map(|seconds| format!(" --seconds {seconds}")));
        command.extend(frames.map(|frames| format!(" --frames {}..{}", frames.start(), frames.end())));
        command.extend(self.transparent.then_some(" --transparent"));
        command.extend(self.motion_blur.then_some(" --motion-blur"));
        command.extend(self.bits.map(|bits| format!(" --bits {bits}")));
        command.extend(self.loops.then_some(" --loop"));
        command
    }

    fn samples(&self, scene: &Scene) -> Result<u32> {
        match self.samples {
            Some(1) if self.motion_blur => Err(Error::option("--motion-blur needs --samples of 2 or more; 8 is usual")),
            Some(1) if scene.has_depth_of_field() => {
                Err(Error::option(format!("camera.aperture needs --samples of 2 or more; {LENS_SAMPLES} is usual")))
            }
            Some(samples) => Ok(samples),
            None if scene.has_depth_of_field() => Ok(LENS_SAMPLES),
            None => Ok(if self.motion_blur { BLUR_SAMPLES } else { 1 }),
        }
    }

    /// Of the whole film.
    fn frame_count(&self) -> u32 {
        Film::frames_in(self.seconds.unwrap_or(DEFAULT_SECONDS), self.fps())
    }

    fn codec(&self) -> Option<Codec> {
        let extension = self.out.extension()?;
        CODECS.into_iter().find(|codec| extension.eq_ignore_ascii_case(codec.extension))
    }

    /// `None` for a single picture, which is taken at `--seconds`.
    fn frames(&self, is_video: bool, is_numbered: bool) -> Result<Option<RangeInclusive<u32>>> {
        let refuse = |why: String| Err(Error::option(why));
        let count = self.frame_count();
        let name = self.out.file_name().unwrap_or_default().to_string_lossy().replace(FRAME_NUMBER, "");
        let is_pattern =
            |after_percent: &str| after_percent.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('d');
        match &self.frames {
            _ if name.split('%').skip(1).any(is_pattern) => {
                refuse(format!("--out {name}: frames are numbered by %04d alone"))
            }
            _ if is_video && is_numbered => refuse("--out: a video holds all its frames; leave out the %04d".into()),
            None => Ok((is_video || is_numbered).then_some(0..=count - 1)),
            Some(frames) if *frames.end() >= count => refuse(format!(
                "--frames: the video has frames 0 to {}, and no frame {}; make it longer with --seconds",
                count - 1,
                frames.end()
            )),
            Some(frames) if !is_video && !is_numbered && frames.start() != frames.end() => {
                refuse("--frames: one picture holds one frame; put %04d in its name, or write a video".into())
            }
            frames => Ok(frames.clone()),
        }
    }

    /// The output, or with a `frame`, the numbered file of that frame.
    fn target(&self, setup: &Setup, frame: Option<u32>) -> Result<Target> {
        let name = self.out.file_name().and_then(|name| name.to_str()).zip(frame);
        let numbered =
            name.map(|(name, frame)| self.out.with_file_name(name.replace(FRAME_NUMBER, &format!("{frame:04}"))));
        let formats: Vec<&str> = CODECS.iter().map(|codec| codec.extension).chain(["png", "exr"]).collect();
        setup.inputs.target("--out", numbered.as_ref().unwrap_or(&self.out), &formats)
    }
}
