//! The kernels of a step, compiled for what the scene uses.

use super::buffers::Buffers;
use super::sort::Sort;
use super::tree::Tree;
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, Kernel, KernelSpec};
use crate::scene::{Edges, Neighbors, Scene};

/// The few choices that change the compiled kernels. No slider is among them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    pub wrap: bool,
    pub any_nearest: bool,
}

impl Variant {
    pub fn new(scene: &Scene) -> Self {
        Self {
            wrap: scene.world.edges == Edges::Wrap,
            any_nearest: scene.species.iter().any(|species| species.neighbors == Neighbors::Nearest),
        }
    }

    pub fn of_search(self, spec: KernelSpec) -> KernelSpec {
        spec.switch("WRAP", self.wrap).switch("ANY_NEAREST", self.any_nearest)
    }
}

pub(super) struct Stages {
    pub sort: Sort,
    pub tree: Tree,
    pub steer: Kernel,
    pub hunt: Kernel,
    pub start_hunt: Kernel,
}

impl Stages {
    pub fn new(gpu: &Gpu, buffers: &Buffers, boids: u32, variant: Variant) -> Self {
        let Buffers { params, flock, sorted, hunt, earlier_hunt, survey, grid, tree, .. } = buffers;
        let steered = [&buffers.for_search()[..], &[(2, grid), (4, hunt), (12, &sorted.poses)], &flock.at(20)].concat();
        let hunted = [&buffers.for_search()[..], &[(4, hunt), (5, earlier_hunt)]].concat();
        let entered = [(0, params), (1, survey), (3, tree), (4, hunt), (5, earlier_hunt), (10, &sorted.places)];
        Self {
            sort: Sort::new(gpu, buffers, variant.wrap),
            tree: Tree::new(gpu, buffers, boids),
            steer: Kernel::new(gpu, variant.of_search(Shader::Steer.entry("main")), &steered),
            hunt: Kernel::new(gpu, Shader::Hunt.entry("main").switch("WRAP", variant.wrap), &hunted),
            start_hunt: Kernel::new(gpu, Shader::Hunt.entry("start").switch("WRAP", variant.wrap), &entered),
        }
    }
}
