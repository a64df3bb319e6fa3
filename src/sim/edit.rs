//! Changes a run's scene with no reset: its settings, its counts, and which species and predators it has.

use std::mem::offset_of;
use std::sync::Arc;

use super::change::{Change, changed_start_key};
use super::kernels::{self, StepKernels};
use super::keys::KeyedScene;
use super::{Simulation, resize};
use crate::error::{Error, Result};
use crate::flock::{Capacity, FlockBounds, Pointer, Solids, SortedCopy};
use crate::scene::Scene;
use crate::search::{NeighborIndex, Scheduler};
use crate::shaders::flock::run_state::{Predator, RunState};

fn keyed_already(key: &str) -> Error {
    Error::scene(format!("{key} is set by the scene's keys in time; change or remove those"))
}

impl Simulation {
    /// Changes one key from the next step on. It takes what [`Scene::set`] does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.set_all(&[(key, value)])
    }

    /// `set`, for several keys at once. It refuses one that the scene's keys in time set.
    pub fn set_all(&mut self, assignments: &[(&str, &str)]) -> Result<()> {
        let mut scene = self.scene().clone();
        for (key, value) in assignments {
            scene.set(key, value)?;
            if scene.is_keyed(key) {
                return Err(keyed_already(key));
            }
        }
        self.set_scene(&scene)
    }

    /// Changes any number of keys from the next step on. A lower count removes the newest boids, a higher one adds
    /// boids within the flock, and another seed makes the run branch. A scene that is refused changes nothing.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<()> {
        if let Some(key) = changed_start_key(self.scene(), scene) {
            return Err(Error::scene(format!("{key} cannot change in the middle of a run; start another with it")));
        }
        if let Some(key) = self.scene().overruled_change(scene) {
            return Err(keyed_already(&key));
        }
        if !Change::between(self.scene(), scene).boids {
            return self.edit(scene, &FlockBounds::default());
        }
        // The bounds that a step leaves are those of the state before it.
        self.indexed.restore_order();
        self.find_bounds()?;
        self.edit(scene, &self.flock().bounds()?)?;
        self.find_bounds()
    }

    /// A scene that is refused changes nothing. The number of dimensions must stay as it is. A species that shrinks
    /// loses its newest boids, and added boids start within `bounds`.
    pub(crate) fn edit(&mut self, scene: &Scene, bounds: &FlockBounds) -> Result<()> {
        if self.playback.is_some() {
            self.scene().check_only_look_differs(scene)?;
        }
        Capacity::check(&self.flock().gpu, scene)?;
        let time = self.key_time();
        let change = self.take_settings(&scene.at(time), bounds)?;
        self.keyed = KeyedScene::of(scene, time);
        if change.motion || change.trails {
            self.play_to(self.steps())?;
        }
        self.flock().gpu.check()
    }

    /// `edit`, for a scene that has been checked and has no keys.
    pub(super) fn take_settings(&mut self, scene: &Scene, bounds: &FlockBounds) -> Result<Change> {
        let solids = self.flock().solids.for_scene(&self.flock().gpu, scene, self.flock().origin)?;
        self.cancel_step();
        self.indexed.restore_order();
        let change = Change::between(self.settings(), scene);
        if change.boids {
            resize::resize_flock(&mut self.indexed.flock, &mut self.ids, scene, &solids, bounds)?;
        }
        self.remove_replaced_predators(scene);

        let flock = &mut self.indexed.flock;
        flock.clock.change_rate(flock.scene.run.rate, scene.run.rate);
        flock.has_turnover |= scene.has_turnover();
        if flock.scene.rules != scene.rules {
            flock.gpu.write_field(&flock.buffers.bounds, offset_of!(FlockBounds, rule_faults), &0_u32);
        }
        // The next step must lay its grid by the new settings, whether or not the flock has been searched since the last.
        if change.motion && !flock.has_previous() {
            flock.sorted_copy = SortedCopy::Stale;
        }
        self.use_scene(scene, solids, change);
        if change.genes {
            kernels::assign_genes(&mut self.indexed.flock);
        }
        if change.world {
            kernels::publish_pheromone(self.flock());
        }
        Ok(change)
    }

    /// Takes a scene's settings, and makes again whatever they invalidate. The buffers must suit it already.
    pub(super) fn use_scene(&mut self, scene: &Scene, solids: Solids, change: Change) {
        let indexed = &mut self.indexed;
        let flock = &mut indexed.flock;
        (flock.scene, flock.solids) = (scene.clone(), solids);
        flock.write_settings(self.pointer);
        if change.trails {
            flock.keep_trails();
        }
        if change.world {
            flock.sorted_copy = SortedCopy::Stale;
            indexed.scheduler.forget_density();
        }
        if change.index {
            indexed.index = NeighborIndex::new(flock);
            indexed.scheduler = Scheduler::new(flock, &indexed.index);
        }
        indexed.scheduler.follow_settings(flock);
        if change.kernels {
            self.stepper.kernels = StepKernels::new(indexed);
        }
        if change.meter {
            self.meter = None;
        }
        if change.renderer || change.frame_time {
            self.drawing_token = Arc::default();
        }
    }

    /// Whether `edit` would wait for the GPU, to learn which boids are alive.
    pub(crate) fn waits_to_edit(&self, change: Change) -> bool {
        self.flock().has_turnover && change.boids
    }

    pub(crate) fn pointer(&self) -> Pointer {
        self.pointer
    }

    /// The pointer acts on every step from now on.
    pub(crate) fn set_pointer(&mut self, pointer: Pointer) {
        if self.pointer != pointer {
            self.pointer = pointer;
            self.flock().write_settings(pointer);
        }
    }

    /// Clears each slot in which the new scene has another predator, or none. Any that it has there then enters afresh.
    fn remove_replaced_predators(&self, scene: &Scene) {
        let flock = self.flock();
        // When one is removed, those after it move into other slots.
        let have_moved = scene.predators.len() < flock.scene.predators.len();
        for (slot, old) in flock.scene.predators.iter().enumerate() {
            if scene.predators.get(slot).is_none_or(|new| new.name() != old.name() || have_moved && new != old) {
                let offset = offset_of!(RunState, predators) + slot * size_of::<Predator>();
                flock.gpu.write_field(&flock.buffers.run_state, offset, &Predator::default());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Animal, Gpu};

    fn edited(simulation: &mut Simulation, change: impl FnOnce(&mut Scene)) -> Vec<Animal> {
        let mut scene = simulation.scene().clone();
        change(&mut scene);
        simulation.edit(&scene, &simulation.flock().bounds().unwrap()).unwrap();
        simulation.boids().unwrap()
    }

    #[test]
    fn changing_the_count_leaves_the_remaining_boids_as_they_were() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        for name in ["two-species", "starlings"] {
            let mut scene = Scene::built_in(name).unwrap();
            scene.set_count(400).unwrap();
            let mut simulation = Simulation::new(&gpu, &scene).unwrap();
            let mut unused_id = 400;
            for count in [130, 131, 5000, 4096, 10, 700, 0, 50] {
                simulation.step(3).unwrap();
                let before = simulation.boids().unwrap();
                let after = edited(&mut simulation, |scene| scene.share_count(count));
                let (old, new): (Vec<_>, Vec<_>) = after.iter().partition(|boid| boid.id < unused_id);
                assert_eq!((after.len(), old.len()), (count as usize, before.len().min(count as usize)));
                let was = |boid: &Animal| &before[before.binary_search_by_key(&boid.id, |boid| boid.id).unwrap()];
                assert!(old.iter().all(|boid| was(boid) == *boid), "{name} at {count}");
                assert!(new.iter().zip(unused_id..).all(|(boid, id)| boid.id == id), "no id is reused");
                unused_id += new.len() as u32;
                for (species, index) in simulation.scene().species.iter().zip(0..) {
                    assert_eq!(after.iter().filter(|boid| boid.species == index).count(), species.count as usize);
                }
            }
        }
    }

    #[test]
    fn a_species_keeps_its_boids_when_it_is_renamed_or_another_goes() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let mut simulation = Simulation::new(&gpu, &Scene::built_in("two-species").unwrap()).unwrap();
        simulation.step(2).unwrap();
        let before = simulation.boids().unwrap();
        assert!(edited(&mut simulation, |scene| scene.species[1].name = "other".into()) == before);
        let second = before.into_iter().filter(|boid| boid.species == 1).map(|boid| Animal { species: 0, ..boid });
        assert!(edited(&mut simulation, |scene| drop(scene.species.remove(0))) == second.collect::<Vec<_>>());
    }

    #[test]
    fn a_refused_edit_changes_nothing_and_a_new_rate_keeps_the_time() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let scene = Scene::built_in("sandbox").unwrap();
        let boids = [Animal::new(u32::MAX, [0.0; 3], [1.0, 0.0, 0.0])];
        let mut simulation = Simulation::with_boids(&gpu, &scene, &boids).unwrap();
        assert!(simulation.edit(&scene, &FlockBounds::default()).unwrap_err().to_string().contains("used up its ids"));
        assert!(simulation.boids().unwrap() == boids);
        simulation.step(30).unwrap();
        edited(&mut simulation, |scene| {
            (scene.predators[0].enabled, scene.predators[0].start, scene.run.rate) = (true, 1.1, 10)
        });
        simulation.step(5).unwrap();
        assert_eq!((simulation.time(), simulation.predators().unwrap().len()), (1.0, 0));
        simulation.step(1).unwrap();
        assert_eq!(simulation.predators().unwrap().len(), 1);
    }

    #[test]
    fn a_changed_world_is_searched_afresh() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let mut simulation = Simulation::new(&gpu, &Scene::built_in("sandbox").unwrap()).unwrap();
        simulation.links().unwrap();
        let boids = edited(&mut simulation, |scene| scene.world.size = [20.0; 3]);
        let mut fresh = Simulation::with_boids(&gpu, simulation.scene(), &boids).unwrap();
        assert_eq!(simulation.links().unwrap().len(), fresh.links().unwrap().len());
    }
}
