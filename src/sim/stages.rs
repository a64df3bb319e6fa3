//! The kernels of a step, compiled for what the scene uses.

use super::buffers::Buffers;
use super::{sort, tree};
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, Kernel, KernelSpec, Task};
use crate::scene::{Edges, Neighbors, Scene};

/// The parts of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Grid,
    Sort,
    Tree,
    Steer,
    Hunt,
}

impl Stage {
    /// In order.
    pub const ALL: [Self; 5] = [Self::Grid, Self::Sort, Self::Tree, Self::Steer, Self::Hunt];
}

/// The few choices that change the compiled kernels. No slider is among them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Variant {
    pub wrap: bool,
    pub flat: bool,
    pub any_nearest: bool,
}

impl Variant {
    pub fn new(scene: &Scene) -> Self {
        Self {
            wrap: scene.world.edges == Edges::Wrap,
            flat: scene.world.is_flat(),
            any_nearest: scene.species.iter().any(|species| species.neighbors == Neighbors::Nearest),
        }
    }

    pub fn of_search(self, spec: KernelSpec) -> KernelSpec {
        spec.switch("WRAP", self.wrap).switch("FLAT", self.flat).switch("ANY_NEAREST", self.any_nearest)
    }
}

pub(super) struct Stages {
    /// For each of `Stage::ALL`.
    tasks: [Vec<Task>; 5],
    pub start_hunt: Kernel,
}

impl Stages {
    pub fn new(gpu: &Gpu, buffers: &Buffers, boids: u32, variant: Variant) -> Self {
        let Buffers { flock, hunt, earlier_hunt, .. } = buffers;
        let (searched, sorted) = (buffers.for_search(), buffers.sorted.reading());
        let steered = [&searched[..], &[(4, hunt)], &flock.bindings()].concat();
        let steer = Kernel::with(gpu, variant.of_search(Shader::Steer.entry("main")), &steered, &sorted);
        let hunted = [&searched[..3], &[(4, hunt), (5, earlier_hunt)]].concat();
        let hunters = |entry: &'static str, arrays: usize| {
            Kernel::with(
                gpu,
                Shader::Hunt.entry(entry).switch("WRAP", variant.wrap).switch("FLAT", variant.flat),
                &hunted,
                &sorted[..arrays],
            )
        };
        let tasks = [
            sort::lay_grid(gpu, buffers, boids, variant.wrap),
            sort::sort(gpu, buffers, boids, variant.wrap),
            tree::build(gpu, buffers, boids),
            vec![(steer, boids)],
            vec![(hunters("main", 2), 1)],
        ];
        Self { tasks, start_hunt: hunters("start", 1) }
    }

    pub fn survey(&self) -> &Kernel {
        &self.tasks(Stage::Grid)[0].0
    }

    pub fn tasks(&self, stage: Stage) -> &[Task] {
        &self.tasks[stage as usize]
    }
}
