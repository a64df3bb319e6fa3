//! Finds what one boid saw and felt in the last step, with the search and the law that steered it.

use glam::{UVec4, Vec3};

use crate::error::Result;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Reach};
use crate::sim::Simulation;

/// In the order of shaders/sim/law.wgsl, each with its color. Those that most often act together are Okabe and Ito's.
pub(crate) const RULES: [(&str, u32); 18] = [
    ("separation", 0xd55e00),
    ("alignment", 0x56b4e9),
    ("cohesion", 0x009e73),
    ("shelter", 0x44aa99),
    ("level", 0x999933),
    ("cruise", 0xbbbbbb),
    ("jitter", 0x8877ff),
    ("edges", 0xe69f00),
    ("turn", 0x0072b2),
    ("flee", 0xf0e442),
    ("alarm", 0xee3377),
    ("dodge", 0xcc79a7),
    ("lure", 0xffccaa),
    ("goal", 0xffcd78),
    ("flow", 0x99ddff),
    ("smell", 0xf24073),
    ("lead", 0xbddf26),
    ("shun", 0xaa4499),
];

shared_structs! {
    Inspect;
    Force {
        acceleration: Vec3,
        color: u32,
    }
    Inspection {
        draw: UVec4,
        id: u32,
        index: u32,
        neighbors: u32,
        reach: f32,
        half_view: f32,
        max_force: f32,
        _max_force: [u32; 2],
        forces: [Force; RULES.len()],
    }
}

impl Inspection {
    pub fn is_found(&self) -> bool {
        self.draw.y != 0
    }
}

pub(crate) struct Inspector {
    pub inspection: wgpu::Buffer,
    /// Their indices.
    pub neighbors: wgpu::Buffer,
    gpu: Gpu,
}

impl Inspector {
    pub fn new(gpu: &Gpu, simulation: &Simulation) -> Self {
        Self {
            inspection: gpu.buffer::<Inspection>("inspection", 1, wgpu::BufferUsages::INDIRECT),
            neighbors: gpu.storage::<u32>("inspected neighbors", simulation.buffers.slots()),
            gpu: gpu.clone(),
        }
    }

    pub fn inspect(&self, simulation: &mut Simulation, id: u32) -> Result<()> {
        let forces = RULES.map(|(_, rgb)| Force { color: (rgb << 8 | 0xff).swap_bytes(), ..Force::default() });
        self.gpu.write(&self.inspection, &[Inspection { id, forces, ..Inspection::default() }]);
        simulation.index_for_picture()?;
        let state = &simulation.buffers;
        let hunt = if simulation.has_earlier() { &state.earlier_hunt } else { &state.hunt };
        let bound = [&state.for_search()[..], &[(4, hunt), (5, &self.inspection), (6, &self.neighbors)]].concat();
        let spec = simulation.variant.of_search(Shader::Inspect.entry("main")).searching(Reach::Neighbors);
        let task = (Kernel::with(&self.gpu, spec, &bound, &state.for_law()), state.slots());
        simulation.run([task])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;
    use crate::gpu::shaders::tests::constant;

    #[test]
    fn rules_are_numbered_as_the_law_numbers_them() {
        assert!((0..).zip(RULES).all(|(index, (name, _))| constant(Shader::Inspect, &name.to_uppercase()) == index));
    }

    #[test]
    fn it_finds_the_true_neighbors_and_the_forces_that_made_the_step() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        for rule in ["radius", "nearest"] {
            let mut scene = Scene::built_in("sandbox").unwrap();
            for (key, value) in [("neighbors", rule), ("max_force", "1000"), ("min_speed", "0"), ("max_speed", "99")] {
                scene.set(&format!("species.{key}"), value).unwrap();
            }
            let mut simulation = Simulation::new(&gpu, &scene).unwrap();
            simulation.step(20).unwrap();
            let (links, before) = (simulation.links().unwrap(), simulation.boids().unwrap());
            simulation.step(1).unwrap();
            let (after, inspector) = (simulation.boids().unwrap(), Inspector::new(&gpu, &simulation));
            let places: Vec<[u32; 4]> = gpu.read(&simulation.buffers.flock.places, scene.count()).unwrap();
            for id in [0, 77, 500, 99_999] {
                inspector.inspect(&mut simulation, id).unwrap();
                let seen: Inspection = gpu.read(&inspector.inspection, 1).unwrap()[0];
                assert_eq!(seen.is_found(), id < scene.count());
                let Some((before, after)) = before.get(id as usize).zip(after.get(id as usize)) else { continue };

                let indices: Vec<u32> = gpu.read(&inspector.neighbors, seen.neighbors).unwrap();
                let mut drawn: Vec<u32> = indices.iter().map(|&index| places[index as usize][3]).collect();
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
