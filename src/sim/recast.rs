//! Moves a run's boids into new buffers, when its counts or its species change.

use std::cmp::Ordering;

use super::buffers::Layout;
use super::roll::Roll;
use super::start::{Births, born};
use super::{Indexed, Simulation, Survey, capacity};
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
    pub(super) fn is_recast_by(&self, scene: &Scene) -> bool {
        let is_recounted = scene.counts() != self.scene.counts() || Layout::new(scene) != Layout::new(&self.scene);
        is_recounted || (0..).zip(origins(&self.scene, scene)).any(|(new, old)| Some(new) != old)
    }

    /// Whether `edit` would wait for the GPU, to learn who is alive.
    pub(crate) fn waits_to_edit(&self, scene: &Scene) -> bool {
        self.is_mortal && self.is_recast_by(scene)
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
    pub(super) fn recast(&mut self, scene: &Scene, flock: &Survey) -> Result<()> {
        let (origins, living) = (origins(&self.scene, scene), self.call_roll()?);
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
            return Err(Error::limit("this run has used up its ids, which are never reused; reset it"));
        }
        let most = capacity(gpu, scene).drawn_beside(old_count);
        if layout.slots > most {
            return Err(Error::limit(format!(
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
        let boids = born(scene, self.origin, births).inspect(|boid| self.roll.enter(boid));
        self.indexed = Indexed::None;
        self.pace.forget();
        self.buffers.flock.upload(gpu, count - added, boids)?;
        self.enroll(count);
        Ok(())
    }
}
