//! Finds the flock's groups, to count them or to color them.

use crate::error::Result;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, KernelSpec, Reach, Task};
use crate::sim::Simulation;

shared_structs! {
    Groups;
    Grouping {
        distance: f32,
        least: u32,
    }
}

pub(super) struct Groups<'a> {
    gpu: &'a Gpu,
    simulation: &'a Simulation,
    grouping: wgpu::Buffer,
    parents: wgpu::Buffer,
    pub sizes: wgpu::Buffer,
}

impl<'a> Groups<'a> {
    pub fn new(gpu: &'a Gpu, simulation: &'a Simulation) -> Self {
        let scene = simulation.scene();
        let grouping = Grouping { distance: scene.measures.group_distance, least: scene.measures.group_min };
        Self {
            gpu,
            simulation,
            grouping: gpu.constant("grouping", &[grouping], wgpu::BufferUsages::UNIFORM),
            parents: gpu.storage::<u32>("parents", simulation.buffers.slots()),
            sizes: gpu.storage::<u32>("group sizes", simulation.buffers.slots() + 1),
        }
    }

    /// A kernel that searches the grid.
    pub fn search(&self, spec: KernelSpec, reach: Reach, also: &[(u32, &wgpu::Buffer)]) -> Task {
        let state = &self.simulation.buffers;
        let spec = spec.switch("WRAP", self.simulation.variant.wrap).switch("ANY_NEAREST", false).searching(reach);
        let searched = [(0, &state.params), (1, &state.survey), (2, &state.grid)];
        let bound = [&searched[..], &[(5, &self.parents), (6, &self.sizes)], also].concat();
        (Kernel::with(self.gpu, spec, &bound, &state.sorted.reading()[..1]), self.simulation.buffers.slots())
    }

    /// Joins the boids into groups, and then runs `entry`, which asks each one's group.
    pub fn tasks(&self, entry: &'static str, also: &[(u32, &wgpu::Buffer)]) -> Vec<Task> {
        let own = [(4, &self.grouping)];
        vec![
            self.search(Shader::Groups.entry("find_cores").showing_speed(), Reach::Groups, &own),
            self.search(Shader::Groups.entry("join_cores"), Reach::Groups, &own),
            self.search(Shader::Groups.entry(entry), Reach::Groups, &[&own, also].concat()),
        ]
    }
}

/// Names each boid's group by the lowest id in it.
pub(crate) struct GroupNames {
    pub names: wgpu::Buffer,
    tasks: Vec<Task>,
}

impl GroupNames {
    pub fn new(gpu: &Gpu, simulation: &Simulation) -> Self {
        let (groups, count, state) = (Groups::new(gpu, simulation), simulation.buffers.slots(), &simulation.buffers);
        let names = gpu.storage::<u32>("group names", count);
        let mut tasks = groups.tasks("find_names", &[(8, &names)]);
        let bound = [(0, &state.params), (6, &groups.sizes), (8, &names), (9, &state.survey)];
        tasks.push((Kernel::new(gpu, Shader::Groups.entry("spread_names"), &bound), count));
        Self { names, tasks }
    }

    pub fn find(&self, simulation: &mut Simulation) -> Result<()> {
        simulation.index_for_picture()?;
        simulation.run(self.tasks.clone())
    }
}
