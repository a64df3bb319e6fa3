//! The whole state of a run at one step, from which it goes on bit for bit as if it had never stopped.

use std::mem::offset_of;

use bytemuck::Pod;

use super::ids::IdRanges;
use super::keys::KeyedScene;
use super::stepper::LastStep;
use super::{Change, Simulation, kernels};
use crate::error::{Error, Result};
use crate::flock::{
    Clock, Flock, FlockBounds, Layout, MOTIONS, Origin, PLACES, PendingBounds, RUN_STATE, SortedCopy, TRAILS,
};
use crate::gpu::{Gpu, Pending};
use crate::scene::Scene;
use crate::shaders::Buffer;
use crate::shaders::flock::boid::{Motion, Place, SPECIES_MASK};
use crate::shaders::flock::params::Params;
use crate::shaders::flock::run_state::RunState;

/// Sent at a time, since wgpu keeps a copy of each write until a submission has finished.
const BYTES_PER_UPLOAD: usize = 32 << 20;

/// What the CPU knows of a run, beside its scene. A checkpoint's file stores it under these names.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Header {
    origin: [f64; 3],
    slots: u32,
    next_id: u64,
    has_turnover: bool,
    pub clock: Clock,
    last_step: LastStep,
}

enum Array {
    OnGpu(Buffer<u8>),
    InMemory(Vec<u8>),
}

impl Array {
    fn bytes(&self) -> u64 {
        match self {
            Self::OnGpu(buffer) => buffer.size(),
            Self::InMemory(bytes) => bytes.len() as u64,
        }
    }

    fn copy_to(&self, gpu: &Gpu, target: &Buffer<u8>) -> Result<()> {
        match self {
            Self::OnGpu(buffer) => gpu.copy(buffer, target),
            Self::InMemory(bytes) => {
                for (index, part) in bytes.chunks(BYTES_PER_UPLOAD).enumerate() {
                    gpu.queue.write_buffer(target, (index * BYTES_PER_UPLOAD) as u64, part);
                    gpu.wait(Some(gpu.submit(|_| {})))?;
                }
            }
        }
        Ok(())
    }
}

pub(crate) struct Checkpoint {
    pub scene: Scene,
    pub header: Header,
    /// The version of Stormo and the adapter that made it, if it comes from a file.
    pub maker: Option<String>,
    ids: IdRanges,
    /// As `Flock::state_arrays` names them.
    arrays: Vec<(String, Array)>,
    /// Where the boids that a changed count adds are to start.
    bounds: FlockBounds,
}

/// A checkpoint on its way to the CPU. The run can go on meanwhile.
pub(crate) struct PendingCheckpoint {
    pub scene: Scene,
    pub header: Header,
    pub maker: String,
    /// Each one's name, its size in bytes, and its contents.
    pub arrays: Vec<(&'static str, u64, Pending<u8>)>,
    /// It fails if some step so far was not exact.
    pub bounds: PendingBounds,
}

/// One version on one adapter and driver gives one run.
fn maker(gpu: &Gpu) -> String {
    format!("Stormo {} on {}", env!("CARGO_PKG_VERSION"), gpu.name())
}

/// The first `count` items of one of a file's arrays, which need not be aligned.
fn items<'a, T: Pod>(arrays: &'a [(String, Vec<u8>)], name: &str, count: u32) -> Option<impl Iterator<Item = T> + 'a> {
    let (_, bytes) = arrays.iter().find(|(own, _)| own == name)?;
    let wanted = bytes.get(..(count as usize).checked_mul(size_of::<T>())?)?;
    Some(wanted.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned))
}

impl Checkpoint {
    /// From the parts of a file. `None` if they are not those of a run.
    pub fn from_parts(scene: Scene, header: Header, maker: String, arrays: Vec<(String, Vec<u8>)>) -> Option<Self> {
        let count = items::<RunState>(&arrays, RUN_STATE, 1)?.next()?.count;
        let settings = scene.at(header.clock.time(scene.run.rate));
        let has_slots = items::<Place>(&arrays, PLACES, header.slots).is_some();
        let has_sound_sizes = has_slots && header.slots >= count.max(Layout::new(&settings).slots);
        let is_finite = header.origin.iter().chain([&header.clock.time_shift]).all(|number| number.is_finite());
        if !has_sound_sizes || !is_finite || !(header.has_turnover || count == scene.count()) {
            return None;
        }
        let (mut members, mut bounds) = (Vec::new(), FlockBounds::default());
        for (place, motion) in items::<Place>(&arrays, PLACES, count)?.zip(items::<Motion>(&arrays, MOTIONS, count)?) {
            let species = motion.tag & SPECIES_MASK;
            if !place.position.is_finite() || !motion.velocity.is_finite() || species as usize >= scene.species.len() {
                return None;
            }
            members.push((place.id, species));
            let share = 1.0 / members.len() as f32;
            bounds.center += share * scene.world.short_way(place.position - bounds.center);
            bounds.velocity += share * (motion.velocity - bounds.velocity);
        }
        members.sort_unstable();
        if !members.is_sorted_by(|one, next| one.0 < next.0) {
            return None;
        }
        let mut ids = IdRanges::default();
        members.into_iter().for_each(|(id, species)| ids.add(id, species));
        ids.next_id = ids.next_id.max(header.next_id.min(1 << 32));
        let arrays = arrays.into_iter().map(|(name, bytes)| (name, Array::InMemory(bytes))).collect();
        Some(Self { scene, header, maker: Some(maker), ids, arrays, bounds })
    }

    /// Seconds simulated since the warm-up.
    pub fn time(&self) -> f64 {
        self.header.clock.time(self.scene.run.rate)
    }

    pub fn bytes(&self) -> u64 {
        self.arrays.iter().map(|(_, array)| array.bytes()).sum()
    }

    /// What to tell the user, if the run will not go on here just as it would have where it was saved.
    pub fn why_not_exact(&self, gpu: &Gpu) -> Option<String> {
        let other = self.maker.as_ref().filter(|other| **other != maker(gpu))?;
        Some(format!("the checkpoint was made by {other}, where the run would go on differently in detail"))
    }
}

impl Simulation {
    /// Cancels an unfinished step, and describes the run.
    fn settle(&mut self) -> Header {
        self.cancel_step();
        self.indexed.restore_order();
        let Flock { origin, clock, has_turnover, .. } = *self.flock();
        let (slots, next_id, last_step) = (self.flock().slots(), self.ids.next_id, self.stepper.last_step);
        Header { origin: origin.0.into(), slots, next_id, has_turnover, clock, last_step }
    }

    /// The size that a checkpoint of the present state would have.
    pub(crate) fn checkpoint_bytes(&self) -> u64 {
        self.flock().state_arrays().iter().map(|(_, array)| array.size()).sum()
    }

    /// A checkpoint that stays on the GPU, for `restore`. It does not wait.
    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        let (header, flock) = (self.settle(), self.flock());
        let copied = |(name, array): (&str, Buffer<u8>)| (name.into(), Array::OnGpu(flock.gpu.duplicate(&array)));
        let arrays = flock.state_arrays().into_iter().map(copied).collect();
        let (scene, ids, bounds) = (self.scene().clone(), self.ids.clone(), FlockBounds::default());
        Checkpoint { scene, header, maker: None, ids, arrays, bounds }
    }

    /// A checkpoint for a file. It does not wait.
    pub(crate) fn request_checkpoint(&mut self) -> PendingCheckpoint {
        let (header, flock) = (self.settle(), self.flock());
        let requested = |(name, array): (&'static str, Buffer<u8>)| (name, array.size(), flock.gpu.request_all(&array));
        let arrays = flock.state_arrays().into_iter().map(requested).collect();
        let (scene, bounds) = (self.scene().clone(), flock.request_bounds());
        PendingCheckpoint { scene, header, maker: maker(&flock.gpu), arrays, bounds }
    }

    /// Goes on from a checkpoint. Where `scene` differs from its own, that is an edit, and the run branches.
    pub(crate) fn resume(gpu: &Gpu, scene: &Scene, checkpoint: &Checkpoint) -> Result<Self> {
        if scene.world.dimensions != checkpoint.scene.world.dimensions {
            return Err(Error::option("world.dimensions cannot change in the middle of a run; leave it as it was"));
        }
        let saved = checkpoint.scene.with_display_of(scene);
        scene.check()?;
        let mut flock = Flock::new(gpu, saved.at(checkpoint.time()), Origin(checkpoint.header.origin.into()))?;
        flock.keep_trails();
        let mut simulation = Self::of_flock(flock, IdRanges::default(), KeyedScene::of(&saved, checkpoint.time()));
        simulation.restore(checkpoint)?;
        if *scene != saved {
            simulation.edit(scene, &checkpoint.bounds)?;
            simulation.find_bounds()?;
        }
        Ok(simulation)
    }

    /// Takes this run to one of its own checkpoints. The settings that only look at the run stay as they are.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint) -> Result<Change> {
        self.cancel_step();
        let (keyed, header) = (checkpoint.scene.with_display_of(self.scene()), &checkpoint.header);
        let scene = keyed.at(checkpoint.time());
        let solids = self.flock().solids.for_scene(&self.flock().gpu, &scene, self.flock().origin)?;
        let (flock, layout) = (&mut self.indexed.flock, Layout { slots: header.slots, ..Layout::new(&scene) });
        let change = Change::with_buffers(&flock.scene, &scene, layout != flock.buffers.layout);
        if layout != flock.buffers.layout {
            flock.buffers = flock.buffers.resized(&flock.gpu, layout);
        }
        (flock.clock, flock.has_turnover, flock.sorted_copy) = (header.clock, header.has_turnover, SortedCopy::Stale);
        (self.ids, self.stepper.last_step) = (checkpoint.ids.clone(), header.last_step);
        self.use_scene(&scene, solids, change);
        self.keyed = KeyedScene::of(&keyed, checkpoint.time());
        self.indexed.scheduler.forget_density();
        self.copy_arrays_from(checkpoint)?;
        kernels::publish_pheromone(self.flock());
        self.find_bounds()?;
        self.flock().gpu.check().map(|()| change)
    }

    fn copy_arrays_from(&self, checkpoint: &Checkpoint) -> Result<()> {
        let Flock { gpu, buffers, scene, .. } = self.flock();
        let has_same_trails = scene.look.trails == checkpoint.scene.look.trails;
        for (name, target) in self.flock().state_arrays() {
            match checkpoint.arrays.iter().find(|(own, array)| own == name && array.bytes() == target.size()) {
                Some((_, array)) if name != TRAILS || has_same_trails => array.copy_to(gpu, &target)?,
                // Trails are only drawn, so they can start afresh.
                _ if name == TRAILS => _ = gpu.submit(|encoder| encoder.clear_buffer(&target, 0, None)),
                _ => return Err(Error::file(format!("the checkpoint lacks the {name} that its scene needs"))),
            }
        }
        gpu.copy(&buffers.run_state, &buffers.previous_run_state);
        gpu.submit(|encoder| {
            let [from, to] = [offset_of!(RunState, count), offset_of!(Params, count)].map(|bytes| bytes as u64);
            encoder.copy_buffer_to_buffer(&buffers.run_state, from, &buffers.params, to, size_of::<u32>() as u64);
            // An animal that had gone too far later on may not have yet.
            encoder.clear_buffer(&buffers.bounds, 0, None);
        });
        Ok(())
    }
}
