//! Changes a run's scene with no reset: its settings, its counts, and which species and predators it has.

use super::params::Pointer;
use super::stages::{Stages, Variant};
use super::state::Hunter;
use super::{Indexed, Simulation, Survey, check};
use crate::error::Result;
use crate::scene::Scene;

impl Simulation {
    /// A scene that is refused changes nothing. The number of dimensions must stay as it is.
    /// A species that shrinks loses its newest boids, and new ones start about `flock`. Returns whether the boids are in
    /// new buffers.
    pub(crate) fn edit(&mut self, scene: &Scene, flock: &Survey) -> Result<bool> {
        check(&self.gpu, scene)?;
        self.give_up_step();
        let is_recast = self.is_recast_by(scene);
        if is_recast {
            self.recast(scene, flock)?;
        }
        self.dismiss_replaced_hunters(scene);
        let time = self.time();
        let before = std::mem::replace(&mut self.scene, scene.clone());
        if before.run.rate != scene.run.rate {
            self.time_shift += time - self.time();
        }
        if before.world != scene.world {
            self.indexed = Indexed::None;
            self.pace.forget();
        }
        self.write_params(self.warmup_steps);
        if is_recast || self.variant != Variant::new(scene) {
            self.variant = Variant::new(scene);
            self.stages = Stages::new(&self.gpu, &self.buffers, self.variant);
            self.is_mortal |= self.variant.mortal;
        }
        if is_recast || before.evolution.enabled != scene.evolution.enabled {
            self.endow();
        }
        if is_recast || (before.look.trails, before.run.rate) != (scene.look.trails, scene.run.rate) {
            self.keep_history();
        }
        self.gpu.check().map(|()| is_recast)
    }

    /// Acts on every step from now on.
    pub(crate) fn point(&mut self, pointer: Pointer) {
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            self.write_params(self.warmup_steps);
        }
    }

    /// Those that the scene still has then enter afresh.
    fn dismiss_replaced_hunters(&self, scene: &Scene) {
        let have_moved_up = scene.predators.len() < self.scene.predators.len();
        for (slot, old) in self.scene.predators.iter().enumerate() {
            if scene.predators.get(slot).is_none_or(|new| new.body != old.body || have_moved_up && new != old) {
                self.gpu.write_at(&self.buffers.hunt, slot, &[Hunter::default()]);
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
        simulation.edit(&scene, &simulation.survey().unwrap()).unwrap();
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
        assert!(simulation.edit(&scene, &Survey::default()).unwrap_err().to_string().contains("used up its ids"));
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
