//! Opens scenes, and keeps each one's edits while another is open.

use std::rc::Rc;

use web_time::Instant;

use super::{Workspace, input_error_message};
use crate::app::canvas::Canvas;
use crate::app::comparison::Comparison;
use crate::app::count::LiveCount;
use crate::app::experiments::EXPERIMENTS;
use crate::app::live_run::LiveRun;
use crate::app::settings::{KeptScene, SceneState};
use crate::app::source::{InitialScene, Opened, Source};
use crate::app::tools::{Tool, Tools};
use crate::app::undo::{UndoHistory, Version};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::mesh::Geometry;
use crate::render::Meshes;
use crate::scene::Scene;
use crate::sim::{Change, InitialState};

/// A run that takes more than this is not kept while another scene is open, and so starts again.
const MOST_KEPT_BYTES: u64 = 16 << 20;

/// A scene as it was left.
pub(super) struct Visited {
    kept: KeptScene,
    undo: UndoHistory,
    /// Where its run had got to, if it was left in this launch and is not too large.
    moment: Option<Rc<InitialState>>,
}

/// A version that starts from its seed, with fewer boids on a software adapter unless the user chose the count.
fn version_of(gpu: &Gpu, scene: Scene, is_chosen: bool, world_sized_for: u32) -> Version {
    let count = LiveCount { species_counts: scene.counts(), world_sized_for, is_chosen };
    Version { scene: count.lowered_for(gpu, scene), count, state: Rc::default() }
}

fn version_of_kept(gpu: &Gpu, KeptScene { state, scene }: &KeptScene) -> Version {
    version_of(gpu, scene.clone(), state.count_chosen, state.world_sized_for)
}

/// Reads every model that can have been dropped on a scene, and gives its bodies.
fn read_files(gpu: &Gpu, scene: &Scene) -> Result<Meshes> {
    let mut read = Vec::new();
    for obstacle in scene.solids().filter(|obstacle| obstacle.mesh.as_ref().is_some_and(|mesh| !mesh.is_cave())) {
        if !read.contains(&&obstacle.mesh) {
            Geometry::of(obstacle)?;
            read.push(&obstacle.mesh);
        }
    }
    Meshes::new(gpu, scene)
}

impl Workspace {
    /// `kept` are the scenes that earlier launches left.
    pub fn open(gpu: &Gpu, canvas: Canvas, initial: InitialScene, kept: &[KeptScene]) -> Result<Self> {
        let InitialScene { mut source, scene, mut state, is_count_chosen, remembered_world } = initial;
        let is_resumed = matches!(state, InitialState::Checkpoint(_));
        let defaults = match (!is_resumed).then(|| source.read().ok()).flatten() {
            Some(opened) => {
                if matches!(state, InitialState::Seed) && opened.can_start(&scene) && !source.has_changed() {
                    state = opened.state;
                }
                opened.scene
            }
            None => {
                source.world_sized_for = source.world_sized_for.max(scene.count());
                scene.clone()
            }
        };
        let is_chosen = is_count_chosen || !matches!(state, InitialState::Seed);
        let Version { scene, mut count, .. } =
            version_of(gpu, scene, is_chosen, remembered_world.unwrap_or(source.world_sized_for));
        let run = LiveRun::start(gpu, canvas, &scene, &state, Meshes::new(gpu, &scene)?)?;
        if matches!(state, InitialState::Boids(_)) {
            count.species_counts = run.scene.counts();
        }

        let (own, others): (Vec<_>, Vec<_>) =
            kept.iter().filter(|kept| kept.state.edited).partition(|kept| kept.state.opened == source.address());
        // If the scene does not open with its edits, they are one undo away.
        let mut undo = UndoHistory::default();
        undo.earlier.extend(own.first().filter(|_| remembered_world.is_none()).map(|own| version_of_kept(gpu, own)));
        Ok(Self {
            video: None,
            defaults,
            undo,
            tools: Tools { tool: Tool::default_for(&scene), ..Tools::default() },
            paused: false,
            is_pause_temporary: false,
            is_slow: false,
            comparison: None,
            saved: None,
            refusal: None,
            notice: None,
            file_error: None,
            pointing: None,
            last_keyed: None,
            count,
            state: state.into(),
            visited: others
                .into_iter()
                .map(|kept| Visited { kept: kept.clone(), undo: Default::default(), moment: None })
                .collect(),
            count_option: source.overrides.count,
            framing: None,
            last_frame: None,
            last_easing: Instant::now(),
            source,
            run,
        })
    }

    /// What a later launch needs: the open scene, and then each other one that has been edited. A track file is not
    /// kept, so the scene before it takes its place.
    pub fn kept_scenes(&self) -> Vec<KeptScene> {
        let mut visited: Vec<KeptScene> = self.visited.iter().map(|visited| visited.kept.clone()).collect();
        let first =
            if self.source.is_played() { visited.pop().unwrap_or_else(KeptScene::first_built_in) } else { self.kept() };
        std::iter::once(first).chain(visited.into_iter().filter(|kept| kept.state.edited)).collect()
    }

    /// Whether the scene that was opened under this name has edits.
    pub fn has_edits_of(&self, address: &str) -> bool {
        match self.visited.iter().find(|visited| visited.kept.state.opened == address) {
            Some(visited) => visited.kept.state.edited,
            None => self.source.address() == address && self.is_edited(),
        }
    }

    fn kept(&self) -> KeptScene {
        let state = SceneState {
            opened: self.source.address(),
            stamp: self.source.stamp.clone(),
            count_chosen: self.count.is_chosen,
            world_sized_for: self.count.world_sized_for,
            edited: self.is_edited(),
        };
        // The next launch may have a real GPU, so a lowered count is kept in full.
        KeptScene { state, scene: self.count.unlowered(self.run.scene_for_new_run()) }
    }

    pub(super) fn version_of(&self, scene: Scene, is_count_chosen: bool, world_sized_for: u32) -> Version {
        version_of(&self.run.gpu, scene, is_count_chosen, world_sized_for)
    }

    pub(super) fn version_of_source(&self, opened: Opened, world_sized_for: u32) -> Version {
        Version { state: opened.state.into(), ..self.version_of(opened.scene, opened.is_count_chosen, world_sized_for) }
    }

    /// Opens a scene as it was left. One that opens as its source gives it has its earlier edits one undo away.
    pub(super) fn switch_to(&mut self, mut source: Source) -> Result<()> {
        let (address, leaving) = (source.address(), self.kept());
        let is_open = address == leaving.state.opened && !self.source.is_played();
        if is_open && source.reopens_as_left() {
            return Ok(());
        }
        let opened = source.read()?;
        self.last_keyed = None;
        let index = self.visited.iter().position(|visited| visited.kept.state.opened == address);
        let left = index.map(|index| &self.visited[index].kept).or(is_open.then_some(&leaving));
        // A model that was dropped on it may have gone since, which must not keep the scene from opening.
        let as_left = left.filter(|left| source.reopens_as_left() && left.state.stamp == source.stamp);
        let (meshes, model_fault) = match as_left.map(|left| read_files(&self.run.gpu, &left.scene)).transpose() {
            Err(Error::Input(why)) => (None, Some(why)),
            meshes => (meshes?, None),
        };
        let reopened = as_left.filter(|_| model_fault.is_none());
        let replaced_edits = left.filter(|left| left.state.edited && reopened.is_none());
        let replaced_edits = replaced_edits.map(|left| version_of_kept(&self.run.gpu, left));

        let defaults = opened.scene.clone();
        let moment = reopened.and(index).and_then(|index| self.visited[index].moment.clone());
        let mut version = match reopened {
            Some(left) => version_of_kept(&self.run.gpu, left),
            None => self.version_of_source(opened, source.world_sized_for),
        };
        if source.is_built_in() {
            version.scene.look.quality = self.scene().look.quality;
        }
        let (left_moment, state) = (self.moment_to_keep(), Rc::clone(&version.state));
        self.restart(Version { state: moment.unwrap_or(version.state), ..version }, meshes)?;
        // Starting again goes back to the scene's beginning, not to the moment that it was left at.
        self.state = state;

        if !is_open {
            let undo = index.map(|index| self.visited.remove(index).undo).unwrap_or_default();
            let left = Visited { kept: leaving, undo: std::mem::replace(&mut self.undo, undo), moment: left_moment };
            self.visited.extend((!self.source.is_played()).then_some(left));
        }
        replaced_edits.into_iter().for_each(|edits| self.undo.record(edits));
        (self.source, self.defaults, self.file_error, self.comparison) = (source, defaults, None, None);
        self.notice = model_fault.map(|why| format!("Opened without your changes, which are one undo away: {why}."));
        self.tools.tool = Tool::default_for(self.scene());
        self.end_temporary_pause();
        Ok(())
    }

    fn moment_to_keep(&mut self) -> Option<Rc<InitialState>> {
        let LiveRun { simulation, scene, .. } = &mut self.run;
        // A run that has been rewound past a change of count would need an edit that a browser cannot wait for.
        let has_same_boids = !Change::between(simulation.scene(), scene).boids;
        let is_run = simulation.playback().is_none();
        let is_kept =
            is_run && simulation.steps() > 0 && has_same_boids && simulation.checkpoint_bytes() <= MOST_KEPT_BYTES;
        is_kept.then(|| InitialState::Checkpoint(simulation.checkpoint().into()).into())
    }

    pub(super) fn open_experiment(&mut self, index: usize) -> Result<()> {
        self.switch_to(EXPERIMENTS[index].source())?;
        self.comparison = EXPERIMENTS[index].compares_rules.then(Comparison::default);
        self.set_paused(false);
        Ok(())
    }

    /// Reads the scene's file again if it has been saved, and returns whether it was.
    pub fn reload_if_saved(&mut self) -> Result<bool> {
        let was_saved = self.video.is_none() && self.source.was_saved();
        if was_saved {
            self.file_error = input_error_message(self.undoably(Self::reload))?;
        }
        Ok(was_saved)
    }

    fn reload(&mut self) -> Result<()> {
        let Opened { scene: mut file, is_count_chosen, .. } = self.source.read()?;
        // If only a rule's file was saved, the user's other changes stay.
        if self.defaults.with_code_of(&file) == file && self.defaults != file {
            self.change(self.scene().with_code_of(&file))?;
            self.defaults = file;
            return Ok(());
        }
        // The boids of `--init` decide the counts, whatever the file says.
        let has_boids = matches!(*self.state, InitialState::Boids(_));
        if has_boids {
            file = self.count.with_species_counts(file);
        }
        let version = self.version_of(file.clone(), is_count_chosen || has_boids, self.source.world_sized_for);
        self.take_reloaded(Version { state: Rc::clone(&self.state), ..version }, file.camera != self.defaults.camera)?;
        self.defaults = file;
        Ok(())
    }
}
