//! The kernels of a step, compiled for what the scene uses.

use super::buffers::Buffers;
use super::scent::Scent;
use super::{extras, population, sort, tree};
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, Kernel, KernelSpec, Reach, Task};
use crate::scene::{Neighbors, Scene};

/// The parts of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    /// Deaths and births.
    Life,
    Grid,
    Sort,
    Tree,
    Steer,
    Hunt,
}

impl Stage {
    /// In order.
    pub const ALL: [Self; 6] = [Self::Life, Self::Grid, Self::Sort, Self::Tree, Self::Steer, Self::Hunt];
}

/// The few choices that change the compiled kernels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Variant {
    pub wrap: bool,
    pub flat: bool,
    pub any_nearest: bool,
    /// Whether it uses any rule that is off by default.
    further: bool,
    pub(super) mortal: bool,
}

impl Variant {
    pub fn new(scene: &Scene) -> Self {
        Self {
            further: scene.uses_further_rules(),
            mortal: scene.is_mortal(),
            wrap: scene.world.wraps(),
            flat: scene.world.is_flat(),
            any_nearest: scene.species.iter().any(|species| species.neighbors == Neighbors::Nearest),
        }
    }

    pub fn of_world(self, spec: KernelSpec) -> KernelSpec {
        spec.switch("WRAP", self.wrap).switch("FLAT", self.flat).switch("FURTHER", self.further)
    }

    pub fn of_search(self, spec: KernelSpec) -> KernelSpec {
        self.of_world(spec).switch("ANY_NEAREST", self.any_nearest)
    }
}

pub(super) struct Stages {
    /// For each of `Stage::ALL`.
    tasks: [Vec<Task>; 6],
    pub start_hunt: Kernel,
}

impl Stages {
    pub fn new(gpu: &Gpu, buffers: &Buffers, variant: Variant) -> Self {
        let (Buffers { flock, hunt, earlier_hunt, lives, bands, .. }, boids) = (buffers, buffers.slots());
        let (searched, sorted) = (buffers.for_search(), buffers.sorted.reading());
        let steered = [&searched[..], &[(4, hunt)], &flock.bindings()].concat();
        let arrays = [buffers.for_law(), vec![(24, lives.draft.resource()), (25, bands.draft.resource())]].concat();
        let steer = Kernel::with(
            gpu,
            variant.of_search(Shader::Steer.entry("main")).searching(Reach::Neighbors).showing_speed(),
            &steered,
            &arrays,
        );
        let hunted = [&searched[..3], &[(4, hunt), (5, earlier_hunt)]].concat();
        let hunters = |entry: &'static str, arrays: usize| {
            Kernel::with(
                gpu,
                variant.of_world(Shader::Hunt.entry(entry)).searching(Reach::Cell),
                &hunted,
                &sorted[..arrays],
            )
        };
        let tasks = [
            if variant.mortal { population::tasks(gpu, buffers, variant.wrap) } else { Vec::new() },
            sort::lay_grid(gpu, buffers, boids, variant.wrap),
            sort::sort(gpu, buffers, boids, variant.wrap),
            tree::build(gpu, buffers, boids),
            [
                vec![(steer, boids)],
                extras::keep(gpu, buffers, |extra| &extra.draft),
                Scent::tasks(gpu, buffers, variant.wrap),
            ]
            .concat(),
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
