//! Plays a track file in place of a run. It leaves the flock as a step would, so all that draws or measures one works.

use std::mem::offset_of;
use std::sync::Arc;

use super::Simulation;
use super::ids::IdRanges;
use super::keys::KeyedScene;
use crate::error::Result;
use crate::flock::{Animal, Animals, Flock, Playback, SortedCopy};
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::shaders::flock::boid::{Motion, Place, Pose};
use crate::shaders::flock::run_state::RunState;

impl Simulation {
    /// The scene must be the one that was made for the playback, or differ from that only in its look.
    pub(super) fn play(gpu: &Gpu, scene: &Scene, playback: &Arc<Playback>) -> Result<Self> {
        scene.check()?;
        let mut flock = Flock::new(gpu, scene.at(0.0), playback.origin)?;
        (flock.has_turnover, flock.refuses_far_animals) = (true, false);
        let mut simulation = Self {
            playback: Some(Arc::clone(playback)),
            ..Self::of_flock(flock, IdRanges::default(), KeyedScene::of(scene, 0.0))
        };
        simulation.show(playback, 0).map(|()| simulation)
    }

    /// The track file that it plays, if it is not a run.
    pub(crate) fn playback(&self) -> Option<&Playback> {
        self.playback.as_deref()
    }

    /// Takes a file that is being played to any step, earlier or later.
    pub(crate) fn play_to(&mut self, step: u32) -> Result<()> {
        let Some(playback) = self.playback.clone() else { return Ok(()) };
        let now = self.steps();
        if let Some((every, span)) = self.flock().trails.as_ref().map(|trails| (trails.steps, trails.span)) {
            let mut first = step.saturating_sub(span).max(1);
            if now < step {
                first = first.max(now + 1);
            } else {
                self.indexed.flock.keep_trails();
            }
            for passed in (first.next_multiple_of(every)..step).step_by(every as usize) {
                let animals = self.local_animals(&playback, passed)?;
                self.indexed.flock.fill(0, animals.boids.into_iter())?;
                self.write_run_state(passed, [&[], &[]]);
                self.record_trails(passed);
            }
        }
        self.show(&playback, step)?;
        self.follow_keys()
    }

    fn local_animals(&self, playback: &Playback, step: u32) -> Result<Animals> {
        let (Animals { boids, predators }, flock) = (playback.at_step(step, self.scene())?, self.flock());
        let local = |animals: Vec<Animal>| {
            animals.into_iter().map(|animal| animal.into_local(flock.origin, &flock.scene)).collect()
        };
        Ok(Animals { boids: local(boids), predators: local(predators) })
    }

    /// A frame is drawn between the sorted copy and the newest state. So the animals are first sorted as they were a step
    /// earlier, and then moved.
    fn show(&mut self, playback: &Playback, step: u32) -> Result<()> {
        let (before, now) =
            (self.local_animals(playback, step.saturating_sub(1))?, self.local_animals(playback, step)?);
        let earlier = |animal: &Animal| match before.boids.binary_search_by_key(&animal.id, |other| other.id) {
            Ok(index) => Animal { lacks_velocity: animal.lacks_velocity, ..before.boids[index].clone() },
            Err(_) => animal.clone(),
        };
        self.indexed.flock.fill(0, now.boids.iter().map(earlier))?;
        self.indexed.search_newest()?;
        self.indexed.scheduler.count_steps(1);
        self.write_run_state(step, [&before.predators, &now.predators]);

        let (flock, index) = (&mut self.indexed.flock, &self.indexed.index);
        let (places, motions, poses): (Vec<Place>, Vec<Motion>, Vec<Pose>) =
            now.boids.into_iter().map(Animal::into_boid).collect();
        if !places.is_empty() {
            let (gpu, newest) = (&flock.gpu, &flock.buffers.newest);
            gpu.dispatch(&[
                index.arranging(gpu, &places, &newest.places),
                index.arranging(gpu, &motions, &newest.motions),
                index.arranging(gpu, &poses, &newest.poses),
            ]);
        }
        (flock.sorted_copy, flock.clock.steps) = (SortedCopy::Previous, step);
        self.record_trails(step);
        self.flock().gpu.check()
    }

    /// `predators` has those of the step before, and those of this one.
    fn write_run_state(&self, step: u32, predators: [&[Animal]; 2]) {
        let Flock { gpu, buffers, .. } = self.flock();
        let states = [(&buffers.previous_run_state, step.saturating_sub(1)), (&buffers.run_state, step)];
        for ((buffer, step), present) in states.into_iter().zip(predators) {
            let mut slots = RunState::default().predators;
            for predator in present {
                slots[predator.id as usize] = predator.clone().into_predator();
            }
            gpu.write_field(buffer, offset_of!(RunState, predators), &slots);
            gpu.write_field(buffer, offset_of!(RunState, step), &step);
        }
    }

    fn record_trails(&self, step: u32) {
        if let Some(trails) = &self.flock().trails {
            self.flock().gpu.dispatch(trails.recording(step));
        }
    }
}
