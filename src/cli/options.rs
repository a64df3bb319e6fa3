//! The options that every command with a scene shares.

use std::path::{Path, PathBuf};

use clap::Args;

use super::reading::Reading;
use super::{init, open_gpu, resume, tell, values};
use crate::error::{Error, InputKind, Result};
use crate::flock::{Clock, Playback};
use crate::gpu::Gpu;
use crate::io::{
    FRAME_NUMBER, Purpose, Target, TrackFile, TrackOptions, has_extension, is_checkpoint, open_playback, quoted,
    quoted_path, read_boids,
};
use crate::scene::{LoadedScene, Overrides, Scene, link};
use crate::sim::{Checkpoint, InitialState, Simulation};

/// With the billion that one command may add, the steps still fit in 32 bits.
const MOST_RESUMED_STEPS: u32 = 3_000_000_000;

#[derive(Args, Clone)]
#[command(next_help_heading = "Scene options")]
pub(super) struct SceneOptions {
    /// The number of boids in all, such as 5000, 250k or 2M. For more than the scene's own, its world, camera,
    /// obstacles, goals, flow, far_range and times between turns are scaled up too; --set species.count=N changes the
    /// count alone
    #[arg(long, value_name = "N", value_parser = values::count, allow_hyphen_values = true)]
    pub count: Option<u32>,
    /// Overrides a scene key, such as species.cohesion=0.5; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::assignment)]
    set: Vec<(String, String)>,
    /// The random seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..), allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Starts from the boids in a track file, at its last step
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    /// Picks the GPU whose name contains TEXT, or with @2 the second that `stormo adapters` lists
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
    #[command(flatten)]
    reading: Reading,
    /// The frames a second of a track file with no times. With --tracks, --fps gives them too
    #[arg(long, value_name = "N", value_parser = values::filmed_fps)]
    pub tracks_fps: Option<f64>,
}

/// All that a run starts from, read and checked before any GPU is opened.
pub(super) struct Setup {
    pub scene: Scene,
    pub state: InitialState,
    /// The words of a command line that start the same run, with SCENE for the file of the complete scene.
    pub start_words: String,
    pub adapter: Option<String>,
    pub inputs: Inputs,
    /// The overrides that the user gave, and any that were added to fit the world to the boids of `--init`.
    pub overrides: Overrides,
}

/// The files that a command reads, which no output may replace.
pub(super) struct Inputs(Vec<Target>);

impl SceneOptions {
    pub fn overrides(&self) -> Overrides {
        Overrides { count: self.count, set: self.set.clone(), seed: self.seed }
    }

    pub fn load(&self, name: &str) -> Result<Setup> {
        self.apply(open_scene(name)?.scene, name)
    }

    /// For a command that takes either a SCENE or a checkpoint.
    pub fn load_or_resume(&self, name: Option<&str>, checkpoint: Option<&Path>) -> Result<Setup> {
        let Some(path) = checkpoint else { return self.load(name.unwrap_or_default()) };
        if self.has_init() {
            return Err(resume::no_effect("--init"));
        }
        resume::check_overrides(&self.overrides())?;
        let checkpoint = Checkpoint::open(path)?;
        let setup = self.apply(checkpoint.scene.clone(), "")?;
        let mut start_words = format!("--resume {}", quoted_path(path));
        start_words.extend(self.count.map(|count| format!(" --count {count}")));
        start_words.extend(self.set.iter().map(|(key, value)| format!(" --set {}", quoted(format!("{key}={value}")))));
        start_words.extend(self.seed.map(|seed| format!(" --seed {seed}")));
        let state = InitialState::Checkpoint(checkpoint.into());
        Ok(Setup { state, start_words, inputs: Inputs::new([path]), ..setup })
    }

    fn track_options(&self) -> TrackOptions {
        self.reading.options(self.tracks_fps)
    }

    /// For `--tracks`. `look` is the command's SCENE, and `fps` its `--fps`, which is the file's rate too if it has no
    /// times and `--tracks-fps` is not given.
    pub fn load_tracks(&self, path: &Path, look: Option<&str>, fps: Option<f64>, purpose: Purpose) -> Result<Setup> {
        let given = [("--init", self.has_init()), ("--count", self.count.is_some()), ("--seed", self.seed.is_some())];
        if let Some((option, _)) = given.into_iter().find(|(_, is_given)| *is_given) {
            return Err(Error::option(format!("{option} has no effect on a track file that is played; leave it out")));
        }
        // Following an animal through a wrapped world needs the world's size.
        let wraps = self.set.iter().any(|(key, value)| key.trim() == "world.edges" && value.contains("wrap"));
        let set = self.set.iter().filter(|(key, _)| wraps && key.trim().starts_with("world.")).cloned().collect();
        let options = TrackOptions { set, output_fps: fps, ..self.track_options() };
        let look_scene = look.map(|name| open_scene(name).map(|loaded| loaded.scene)).transpose()?;
        let (base, playback) = open_playback(&TrackFile::at(path), &options, look_scene, purpose)?;
        let scene = self.overrides().apply(base.clone())?;
        base.check_only_look_differs(&scene).map_err(|error| error.in_context("--set"))?;
        tell(&format!("note: {} is {}", path.display(), playback.description));
        Ok(Setup {
            scene,
            state: InitialState::Tracks(playback.into()),
            start_words: format!("SCENE --tracks {}{}", quoted_path(path), options.words("--tracks-fps")),
            adapter: self.adapter.clone(),
            inputs: Inputs::new([path].into_iter().chain(look.map(Path::new))),
            overrides: self.overrides(),
        })
    }

    /// `name` is where the scene came from.
    pub fn apply(&self, scene: Scene, name: &str) -> Result<Setup> {
        let setup = self.apply_unchecked(scene, name, &[])?;
        setup.scene.check().map_err(|error| Scene::locate_error(Path::new(name), error))?;
        Ok(setup)
    }

    /// `load` without the check, for a scene whose `varied` keys are yet to be set.
    pub fn load_unchecked(&self, name: &str, varied: &[&str]) -> Result<Setup> {
        if let Some(pipe) = self.init.as_ref().filter(|path| path.exists() && !path.is_file()) {
            return Err(Error::option(format!("--init {}: each run reads it, so save it as a file", pipe.display())));
        }
        self.apply_unchecked(open_scene(name)?.scene, name, varied)
    }

    fn apply_unchecked(&self, base: Scene, name: &str, varied: &[&str]) -> Result<Setup> {
        let later_keys = self.set.iter().map(|(key, _)| key.as_str()).chain(varied.iter().copied());
        if self.count.is_some_and(|count| count <= base.count()) && base.is_covered("species.count", later_keys) {
            return Err(Error::option("--count has no effect, since species.count is set after it; leave it out"));
        }
        let (mut overrides, reading) = (self.overrides(), self.track_options());
        if let Some(option) = reading.words("--tracks-fps").split_whitespace().next().filter(|_| !self.has_init()) {
            return Err(Error::option(format!(
                "{option} says how to read a track file; give --init or --tracks, or leave it out"
            )));
        }
        let boids = self.init.as_ref().map(|path| init::read(path, &reading, &base, &mut overrides)).transpose()?;
        if boids.as_ref().is_some_and(Vec::is_empty) {
            tell("warning: the --init file has a header but no boids");
        }
        let scene =
            overrides.apply_unchecked(base.clone()).map_err(|error| Scene::locate_error(Path::new(name), error))?;
        if let Some(count) = overrides.count {
            tell_scaling(&base, count);
        }
        let state = boids.map_or(InitialState::Seed, InitialState::Boids);
        let start_words = format!("SCENE{}", self.start_options());
        Ok(Setup { scene, state, start_words, adapter: self.adapter.clone(), inputs: self.inputs(name), overrides })
    }

    pub fn has_init(&self) -> bool {
        self.init.is_some()
    }

    fn inputs(&self, name: &str) -> Inputs {
        Inputs::new(self.init.iter().map(PathBuf::as_path).chain([Path::new(name)]))
    }

    /// Reads the boids of `--init`, if it was given.
    pub fn initial_state(&self, scene: &Scene) -> Result<InitialState> {
        let read = |path: &PathBuf| {
            read_boids(&TrackFile::at(path), &self.track_options(), scene).map(|(boids, _)| InitialState::Boids(boids))
        };
        self.init.as_ref().map_or(Ok(InitialState::Seed), read)
    }

    /// The options that a command needs beside the complete scene to start the same run. Each has a space before it.
    pub fn start_options(&self) -> String {
        let init = self.init.as_ref().map(|path| format!(" --init {}", quoted_path(path)));
        // `--init` enlarges a wrapped world to hold its boids unless `--set` gives the size, so that option must be
        // repeated.
        let size = self.set.iter().rfind(|(key, _)| key.trim() == "world.size").filter(|_| init.is_some());
        let size = size.map(|(_, size)| format!(" --set {}", quoted(format!("world.size={size}"))));
        init.unwrap_or_default() + &self.track_options().words("--tracks-fps") + &size.unwrap_or_default()
    }

    /// Text that changes whenever the `--init` file does.
    pub fn start_stamp(&self) -> String {
        let file = self.init.as_ref().and_then(|path| path.metadata().ok());
        format!("{:?}", file.map(|file| (file.len(), file.modified().ok())))
    }
}

/// Tells the user what else `--count` has scaled.
fn tell_scaling(base: &Scene, count: u32) {
    if base.count() == 0 || count <= base.count() {
        return;
    }
    let has_turns = base.species.iter().any(|species| species.turn > 0.0);
    let parts = [
        (true, "world"),
        (true, "camera"),
        (!base.obstacles.is_empty(), "obstacles"),
        (!base.goals.is_empty(), "goals"),
        (!base.vortices.is_empty() || base.flow.turbulence > 0.0, "flow"),
        (base.flow.gusts > 0.0, "gusts"),
        (base.has_far_sight(), "far_range"),
        (has_turns, "times between turns"),
    ];
    let parts: Vec<&str> = parts.into_iter().filter_map(|(is_scaled, part)| is_scaled.then_some(part)).collect();
    let (factor, parts) = (base.world.growth(count as f32 / base.count() as f32), parts.join(", "));
    let alone = if base.species.len() == 1 { format!("species.count={count}") } else { "species.NAME.count=N".into() };
    tell(&format!("note: scaled by {factor:.2} for {count} boids: {parts}. --set {alone} changes the count alone"));
}

pub(super) fn open_scene(name: &str) -> Result<LoadedScene> {
    let path = Path::new(name);
    if is_checkpoint(path) {
        let advice = format!("`stormo scenes {} > scene.toml` writes its scene", quoted_path(path));
        return Err(Error::option(format!(
            "{name} is a checkpoint, which only run, render and the viewer take; {advice}"
        )));
    }
    LoadedScene::named(name).map_err(|error| match error {
        // The word may have been meant as a command.
        Error::Input(why) if why.kind() == InputKind::Option && !link::is_link(name) => {
            Error::option(format!("{why} (`stormo --help` lists the commands)"))
        }
        other => other,
    })
}

impl Setup {
    pub fn gpu(&self) -> Result<Gpu> {
        open_gpu(self.adapter.as_deref())
    }

    pub fn start(&self, gpu: &Gpu) -> Result<Simulation> {
        if let Some(why) = self.checkpoint().and_then(|checkpoint| checkpoint.why_not_exact(gpu)) {
            tell(&format!("note: {why}"));
        }
        Simulation::start_from(gpu, &self.scene, &self.state)
    }

    pub fn playback(&self) -> Option<&Playback> {
        if let InitialState::Tracks(playback) = &self.state { Some(playback) } else { None }
    }

    fn checkpoint(&self) -> Option<&Checkpoint> {
        if let InitialState::Checkpoint(checkpoint) = &self.state { Some(checkpoint) } else { None }
    }

    /// The run's clock as it starts. A checkpoint is refused a warm-up, which would make its step 0 again.
    pub fn clock(&self, has_warmup: bool) -> Result<Clock> {
        if has_warmup && self.playback().is_some() {
            return Err(Error::option("--warmup has no effect on a track file that is played; leave it out"));
        }
        let Some(checkpoint) = self.checkpoint() else { return Ok(Clock::default()) };
        let mut clock = checkpoint.header.clock;
        clock.change_rate(checkpoint.scene.run.rate, self.scene.run.rate);
        if has_warmup {
            Err(resume::no_effect("--warmup"))
        } else if clock.steps > MOST_RESUMED_STEPS {
            Err(Error::limit(format!("a run cannot be resumed after over {MOST_RESUMED_STEPS} steps; use --init")))
        } else {
            Ok(clock)
        }
    }
}

impl Inputs {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().map(Target::file).collect())
    }

    pub fn contains(&self, target: &Target) -> bool {
        self.0.contains(target)
    }

    /// Where an option's output goes. Its extension must be one of `formats`, and it must not be an input.
    pub fn target(&self, option: &str, path: &Path, formats: &[&str]) -> Result<Target> {
        let refuse = |why: String| Err(Error::option(format!("{option} {}: {why}", path.display())));
        let target = Target::file(path);
        if formats.contains(&"csv") && path == Path::new("-") {
            Ok(Target::Stdout)
        } else if !formats.iter().any(|format| has_extension(path, format)) {
            let formats = formats.join(" or .");
            refuse(format!("the extension picks the format, and this one cannot be written; use .{formats}"))
        } else if self.0.contains(&target) {
            refuse("this is also an input, which would be lost; name another file".into())
        } else if ["parquet", "usda", "usdc", "ply", "glb"]
            .iter()
            .any(|kind| target.is_in(kind) != has_extension(path, kind))
        {
            refuse("it is a link to a file of another format; name that file, or another".into())
        } else if path.to_str().is_none() && path.to_string_lossy().contains(FRAME_NUMBER) {
            refuse("a name with %04d must be UTF-8; name another file".into())
        } else if target.scene_beside().is_some_and(|scene| self.0.contains(&scene)) {
            refuse("its scene is written beside it, and would replace this run's; name another file".into())
        } else {
            Ok(target)
        }
    }
}
