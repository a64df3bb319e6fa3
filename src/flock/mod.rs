//! The flock: the state of every animal, which stays on the GPU.
//!
//! It is only data. A simulation steps one, or it is filled from a file. The renderer, the measures and the
//! writers read it, and do not know which.

mod animal;
mod boids;
mod bounds;
mod buffers;
mod by_id;
mod capacity;
mod clock;
mod extra;
mod far_sight;
mod flow;
mod gait;
mod ground;
mod layout;
mod origin;
mod params;
mod pheromone;
mod playback;
mod recording;
mod rule_faults;
mod snapshot;
mod solids;
mod trails;
mod variant;
mod variety;

use std::mem::offset_of;

pub use animal::{Animal, Heritage};
pub(crate) use animal::{MAX_COORDINATE, MAX_VELOCITY};
pub(crate) use bounds::PendingBounds;
pub(crate) use buffers::Buffers;
pub(crate) use capacity::Capacity;
pub(crate) use clock::Clock;
pub(crate) use extra::Extra;
pub(crate) use ground::GroundMotions;
pub(crate) use layout::Layout;
pub(crate) use origin::{Origin, ResolvedRegion, bounding_box};
pub(crate) use playback::Playback;
pub(crate) use recording::{Record, Recording, RecordingWriter};
pub(crate) use snapshot::{Animals, Snapshot};
pub(crate) use solids::{Placed, Solids};
pub(crate) use trails::{MOST_FOLLOWED, Trails};
pub(crate) use variant::Variant;
pub(crate) use variety::size_factor;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::Scene;
pub(crate) use crate::shaders::flock::bounds::FlockBounds;
use crate::shaders::flock::params::Params;
pub(crate) use crate::shaders::flock::params::{ATTRACTS, Pointer, SCARES};
use crate::shaders::flock::run_state::RunState;
use crate::shaders::{BindingSet, Buffer};

/// The names of those of `Flock::state_arrays` that other code looks for.
pub(crate) const PLACES: &str = "places";
pub(crate) const MOTIONS: &str = "motions";
pub(crate) const RUN_STATE: &str = "run_state";
pub(crate) const TRAILS: &str = "trails";

/// Which state the sorted copy of the boids holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SortedCopy {
    /// None that is of any use.
    Stale,
    /// The newest state, in cell order, while `Buffers::newest` is still unsorted. A sort leaves it so.
    Newest,
    /// The newest, which has been copied over `Buffers::newest` for a drawing. `restore_order` undoes that.
    NewestInSameOrder,
    /// The state before the last step, in the same order as `Buffers::newest`. A step leaves it so, and a frame can
    /// then be drawn between the two.
    Previous,
}

pub(crate) struct Flock {
    pub gpu: Gpu,
    pub scene: Scene,
    pub origin: Origin,
    pub clock: Clock,
    pub buffers: Buffers,
    pub solids: Solids,
    pub sorted_copy: SortedCopy,
    /// Only for a flock that is drawn with trails.
    pub trails: Option<Trails>,
    /// Whether boids may have come or gone. If so, only the GPU knows how many there are.
    pub has_turnover: bool,
    /// Whether it is an error to read the flock once an animal is too far away for its steps to be resolved.
    pub refuses_far_animals: bool,
    /// The same, once a loop in one of the scene's own rules has been cut short.
    pub refuses_endless_loops: bool,
    /// How many boids from a file have no known velocity. They are at rest here, and left out of the means of motion.
    pub without_velocity: u32,
}

impl Flock {
    /// With slots for a scene's boids, and none in them yet.
    pub fn new(gpu: &Gpu, scene: Scene, origin: Origin) -> Result<Self> {
        Capacity::check(gpu, &scene)?;
        let gpu = gpu.for_new_flock();
        let layout = if gpu.is_in_batch() { Layout::new(&scene).in_batch() } else { Layout::new(&scene) };
        let flock = Self {
            buffers: Buffers::new(&gpu, layout),
            solids: Solids::new(&gpu, &scene, origin)?,
            has_turnover: scene.has_turnover(),
            gpu,
            scene,
            origin,
            clock: Clock::default(),
            sorted_copy: SortedCopy::Stale,
            trails: None,
            refuses_far_animals: true,
            refuses_endless_loops: true,
            without_velocity: 0,
        };
        flock.write_settings(Pointer::default());
        flock.gpu.check().map(|()| flock)
    }

    /// Keeps the first `kept` boids, and puts these after them. Their positions must be local, and they must fit.
    pub fn fill(&mut self, kept: u32, boids: impl Iterator<Item = Animal>) -> Result<()> {
        self.sorted_copy = SortedCopy::Stale;
        self.without_velocity = 0;
        let boids = boids.inspect(|boid| self.without_velocity += u32::from(boid.lacks_velocity));
        let count = kept + self.buffers.newest.upload(&self.gpu, &self.buffers.rule_memories, kept, boids)?;
        self.gpu.write_field(&self.buffers.params, offset_of!(Params, count), &count);
        self.gpu.write_field(&self.buffers.run_state, offset_of!(RunState, count), &count);
        Ok(())
    }

    /// For a kernel that moves animals, and so needs the obstacles as well as the flock's own buffers.
    pub fn bindings(&self) -> BindingSet<'_> {
        self.buffers.bindings().with(self.solids.bindings())
    }

    /// Sends the scene's settings to the GPU.
    pub fn write_settings(&self, pointer: Pointer) {
        let params = Params::new(&self.scene, self.origin, &self.clock, &self.solids, pointer);
        self.gpu.write(&self.buffers.params.cast(), params.settings());
    }

    /// The most boids that the buffers hold. Kernels run this many threads, and those past the count do nothing.
    pub fn slots(&self) -> u32 {
        self.buffers.layout.slots
    }

    pub fn variant(&self) -> Variant {
        Variant::new(&self.scene)
    }

    /// Whether a frame can be drawn between the state before the last step and the newest.
    pub fn has_previous(&self) -> bool {
        self.sorted_copy == SortedCopy::Previous
    }

    /// Seconds simulated since the warm-up.
    pub fn time(&self) -> f64 {
        self.clock.time(self.scene.run.rate)
    }

    /// The number of boids now. If they can die or be born, it waits for the GPU.
    pub fn count(&self) -> Result<u32> {
        Ok(if self.has_turnover { self.run_state()?.count } else { self.scene.count() })
    }

    /// Waits for the GPU.
    pub fn run_state(&self) -> Result<RunState> {
        Ok(self.gpu.read(&self.buffers.run_state, 1)?[0])
    }

    /// All of the run's state that is on the GPU, by the names that a checkpoint's file gives it.
    pub fn state_arrays(&self) -> Vec<(&'static str, Buffer<u8>)> {
        let Buffers { newest, lives, bands, sights, rule_memories, pheromone, run_state, waiting, layout, .. } =
            &self.buffers;
        let arrays = [
            Some((PLACES, newest.places.cast())),
            Some((MOTIONS, newest.motions.cast())),
            Some(("poses", newest.poses.cast())),
            Some(("memories", newest.memories.cast())),
            Some((RUN_STATE, run_state.cast())),
            layout.has_lives.then(|| ("lives", lives.newest.cast())),
            layout.has_bands.then(|| ("bands", bands.newest.cast())),
            layout.has_far_sight.then(|| ("sights", sights.newest.cast())),
            layout.has_rule_memory.then(|| ("rule_memories", rule_memories.newest.cast())),
            layout.has_sources.then(|| ("waiting", waiting.cast())),
            (pheromone.cell_count > 0).then(|| ("pheromone", pheromone.cells.cast())),
            self.trails.as_ref().map(|trails| (TRAILS, trails.points.cast())),
        ];
        arrays.into_iter().flatten().collect()
    }

    /// From now on, and afresh, keeps what the scene's trails are drawn from.
    pub fn keep_trails(&mut self) {
        self.trails = (self.scene.look.trails > 0.0).then(|| Trails::new(&self.gpu, &self.buffers, &self.scene));
    }
}
