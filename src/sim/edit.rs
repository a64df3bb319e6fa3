//! Changes a run's scene with no reset: its settings, its counts, and which species and predators it has.

use std::cmp::Ordering;

use super::buffers::Layout;
use super::params::Pointer;
use super::roll::Roll;
use super::stages::{Stages, Variant};
use super::start::{Births, born};
use super::state::Hunter;
use super::{Indexed, Simulation, Survey, capacity, check};
use crate::error::{Error, Result};
use crate::gpu::shaders::Shader;
use crate::gpu::{Kernel, Scan, dispatch_all};
use crate::scene::{MAX_SPECIES, Scene, Species};

const GONE: u32 = u32::MAX;

/// For each new species, the position of the old one that it is: that of its name, or one renamed in its place.
fn origins(old: &Scene, new: &Scene) -> Vec<Option<usize>> {
    let position_in = |scene: &Scene, name: &str| scene.species.iter().position(|species| species.name == name);
    let is_renamed =
        |index: &usize| old.species.len() == new.species.len() && position_in(new, &old.species[*index].name).is_none();
    let origin = |index: usize| position_in(old, &new.species[index].name).or(Some(index).filter(is_renamed));
    (0..new.species.len()).map(origin).collect()
}

impl Simulation {
    /// A scene that is refused changes nothing. The number of dimensions must stay as it is.
    /// A species that shrinks loses its newest boids, and new ones start about `flock`. Returns whether the boids are in
    /// new buffers.
    pub(crate) fn edit(&mut self, scene: &Scene, flock: &Survey) -> Result<bool> {
        check(&self.gpu, scene)?;
        self.give_up_step();
        let origins = origins(&self.scene, scene);
        let is_recounted = scene.counts() != self.scene.counts() || Layout::new(scene) != Layout::new(&self.scene);
        let is_recast = is_recounted || (0..).zip(&origins).any(|(new, old)| Some(new) != *old);
        if is_recast {
            self.recast(scene, &origins, flock)?;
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

    /// Learns from the GPU who is alive, if it must, and returns how many of each species are.
    fn call_roll(&mut self) -> Result<Vec<u32>> {
        if self.is_mortal {
            let (mut roll, next_id) = (Roll::default(), self.ledger()?.next_id);
            self.boids()?.iter().for_each(|boid| roll.enter(boid));
            roll.next_id = self.roll.next_id.max(next_id.into());
            self.roll = roll;
        }
        Ok((0..self.scene.species.len()).map(|species| self.roll.count(species)).collect())
    }

    /// Those alive of a species change only the way that its count does.
    fn recast(&mut self, scene: &Scene, origins: &[Option<usize>], flock: &Survey) -> Result<()> {
        let living = self.call_roll()?;
        let (gpu, old_count) = (&self.gpu, self.buffers.slots());
        let wanted = |(origin, new): (&Option<usize>, &Species)| {
            origin.map_or(new.count, |old| match new.count.cmp(&self.scene.species[old].count) {
                Ordering::Less => living[old].min(new.count),
                Ordering::Equal => living[old],
                Ordering::Greater => living[old].max(new.count),
            })
        };
        let wanted: Vec<u32> = origins.iter().zip(&scene.species).map(wanted).collect();
        let kept: Vec<Option<(usize, u32)>> = origins
            .iter()
            .zip(&wanted)
            .map(|(origin, wanted)| origin.map(|old| (old, living[old].min(*wanted))))
            .collect();
        let births = wanted.iter().zip(&kept).map(|(wanted, kept)| wanted - kept.map_or(0, |(_, count)| count));
        let (counts, count, mut layout): (Vec<u32>, u32, Layout) =
            (births.collect(), wanted.iter().sum(), Layout::new(scene));
        layout.slots = layout.slots.max(count);
        let added: u32 = counts.iter().sum();
        if self.roll.next_id + u64::from(added) > 1 << 32 {
            return Err(Error::Input("this run has used up its ids, which are never reused; reset it".into()));
        }
        let most = capacity(gpu, scene).drawn_beside(old_count);
        if layout.slots > most {
            return Err(Error::Input(format!(
                "there is room for only {most} boids beside those here; go down to that first"
            )));
        }

        self.roll = self.roll.keeping(&kept);
        let mut fates = [[GONE, 0]; MAX_SPECIES];
        for (new, old) in origins.iter().enumerate() {
            if let Some((old, highest)) = old.zip(self.roll.highest_id(new)) {
                fates[old] = [new as u32, highest];
            }
        }
        let new = self.buffers.resized(gpu, layout);
        let old = std::mem::replace(&mut self.buffers, new);
        let fates = gpu.constant("fates", &fates, wgpu::BufferUsages::STORAGE);
        let marks = gpu.storage::<u32>("marks", Scan::padded(old_count + 1));
        let task = |entry: &'static str, bound: &[(u32, &wgpu::Buffer)]| {
            (Kernel::new(gpu, Shader::Recast.entry(entry), &[bound, &[(2, &marks)]].concat()), old_count)
        };
        let mut tasks =
            vec![task("mark", &[(1, &fates), (5, &old.hunt), (20, &old.flock.places), (21, &old.flock.motions)])];
        tasks.extend(Scan::new(gpu, &marks, 0).tasks);
        let new = &self.buffers;
        let extras = [(&old.lives, &new.lives), (&old.bands, &new.bands)].into_iter();
        let extras =
            extras.filter(|(old, new)| old.slots.min(new.slots) > 0).map(|(old, new)| (&old.newest, &new.newest));
        let arrays = old.flock.bindings().into_iter().zip(new.flock.bindings()).map(|(old, new)| (old.1, new.1));
        tasks.extend(arrays.chain(extras).map(|(old, new)| task("move_items", &[(3, old), (4, new)])));
        gpu.compute(|pass| dispatch_all(pass, &tasks));

        let flock = (living.iter().sum::<u32>() > 0).then_some((flock.center, flock.velocity));
        let births = Births { counts, first_id: self.roll.next_id as u32, flock };
        let boids = born(scene, births).inspect(|boid| self.roll.enter(boid));
        self.indexed = Indexed::None;
        self.pace.forget();
        self.buffers.flock.upload(gpu, count - added, boids)?;
        self.enroll(count);
        Ok(())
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
