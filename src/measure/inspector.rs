//! Finds what one boid saw and felt in the last step, with the search and the law that steered it.

use crate::error::Result;
use crate::flock::Flock;
use crate::law::Law;
use crate::search::{Search, SearchRange};
use crate::shaders::flock::run_state;
use crate::shaders::measure::inspect;
pub(crate) use crate::shaders::measure::inspection::Inspection;
use crate::shaders::{BindingSet, Buffer};

impl Inspection {
    pub fn is_found(&self) -> bool {
        self.draw.y != 0
    }
}

pub(crate) struct Inspector {
    pub inspection: Buffer<Inspection>,
    /// The indices of the inspected boid's neighbors.
    pub neighbors: Buffer<u32>,
}

impl Inspector {
    pub fn new(flock: &Flock) -> Self {
        Self {
            inspection: flock.gpu.buffer("inspection", 1, wgpu::BufferUsages::INDIRECT),
            neighbors: flock.gpu.storage("inspected neighbors", flock.slots()),
        }
    }

    /// Fills its buffers for the boid with this id.
    pub fn inspect(&self, search: &mut Search<'_>, id: u32) -> Result<()> {
        let (flock, law) = (&search.flock, Law::built_in());
        let mut inspection = Inspection { id, ..Inspection::default() };
        for (force, arrow) in inspection.forces.iter_mut().zip(law.arrows_in(&flock.scene)) {
            force.color = (arrow.color << 8 | 0xff).swap_bytes();
        }
        flock.gpu.write(&self.inspection, &[inspection]);

        // The rules must see the predators and the step number that go with the sorted copy.
        let previous_run_state = &flock.buffers.previous_run_state;
        let run_state = if flock.has_previous() { previous_run_state } else { &flock.buffers.run_state };
        let own = BindingSet::from(inspect::Bindings { inspection: &self.inspection, neighbors: &self.neighbors })
            .with(run_state::Bindings { run_state, previous_run_state });
        let spec = flock.variant().of(inspect::MAIN).importing(law.modules(&flock.scene));
        search.run([search.search_task(spec, SearchRange::Neighbors, own)])
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::{Gpu, Scene, Simulation};

    #[test]
    fn it_finds_the_true_neighbors_and_the_forces_that_made_the_step() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        for rule in ["radius", "nearest"] {
            let own = "rule.code = 'fn steer(me: Boid) -> vec3f { return -me.velocity; }'";
            let mut scene = Scene::from_toml(&format!("base = 'sandbox'\n{own}")).unwrap();
            for (key, value) in [("neighbors", rule), ("max_force", "1000"), ("min_speed", "0"), ("max_speed", "99")] {
                scene.set(&format!("species.{key}"), value).unwrap();
            }
            let mut simulation = Simulation::new(&gpu, &scene).unwrap();
            simulation.step(20).unwrap();
            let (links, before) = (simulation.links().unwrap(), simulation.boids().unwrap());
            simulation.step(1).unwrap();
            let (after, inspector) = (simulation.boids().unwrap(), Inspector::new(simulation.flock()));
            let places = gpu.read(&simulation.flock().buffers.newest.places, scene.count()).unwrap();
            for id in [0, 77, 500, 99_999] {
                inspector.inspect(&mut simulation.indexed.search_drawn().unwrap(), id).unwrap();
                let seen: Inspection = gpu.read(&inspector.inspection, 1).unwrap()[0];
                assert_eq!(seen.is_found(), id < scene.count());
                let Some((before, after)) = before.get(id as usize).zip(after.get(id as usize)) else { continue };

                let indices: Vec<u32> = gpu.read(&inspector.neighbors, seen.neighbors).unwrap();
                let mut drawn: Vec<u32> = indices.iter().map(|&index| places[index as usize].id).collect();
                let mut linked: Vec<u32> =
                    links.iter().filter(|link| link.id == id).map(|link| link.neighbor).collect();
                [&mut drawn, &mut linked].into_iter().for_each(|ids| ids.sort_unstable());
                assert!(drawn == linked && !drawn.is_empty(), "{rule}: {drawn:?} and {linked:?}");
                let total: Vec3 = seen.forces.iter().map(|force| force.acceleration).sum();
                let change = (Vec3::from(after.velocity) - Vec3::from(before.velocity)) * scene.run.rate as f32;
                assert!(total.length() > 0.1 && total.distance(change) < 1e-3, "{rule}: {total} and {change}");
            }
        }
    }
}
