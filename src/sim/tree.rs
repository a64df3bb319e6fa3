//! Builds a tree of boxes over the sorted boids, for searches that reach further than the grid serves well.

use glam::Vec3;

use super::buffers::Buffers;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Task};

const LEAF_BOIDS: u32 = 16;
const LEVELS_PER_DISPATCH: u32 = 4;

shared_structs! {
    Tree;
    Bounds {
        low: Vec3,
        _low: u32,
        high: Vec3,
        _high: u32,
    }
    Levels {
        done: u32,
        top: u32,
    }
}

fn leaf_count(boids: u32) -> u32 {
    boids.div_ceil(LEAF_BOIDS).next_power_of_two()
}

pub(super) fn buffer(gpu: &Gpu, boids: u32) -> wgpu::Buffer {
    gpu.storage::<Bounds>("tree", 2 * leaf_count(boids))
}

/// From the leaves up.
pub(super) fn build(gpu: &Gpu, buffers: &Buffers, boids: u32) -> Vec<Task> {
    let Buffers { params, sorted, tree, .. } = buffers;
    let mut done = leaf_count(boids);
    let leaves = Kernel::with(gpu, Shader::Tree.entry("leaves"), &[(0, params), (2, tree)], &sorted.reading()[..1]);
    let mut tasks = vec![(leaves, done)];
    while done > 1 {
        let top = (done >> LEVELS_PER_DISPATCH).max(1);
        let levels = gpu.constant("levels", &[Levels { done, top }], wgpu::BufferUsages::UNIFORM);
        tasks.push((Kernel::new(gpu, Shader::Tree.entry("branches"), &[(2, tree), (3, &levels)]), done - top));
        done = top;
    }
    tasks
}

#[test]
fn leaves_are_sized_as_the_shaders_assume() {
    assert_eq!(crate::gpu::shaders::tests::constant(Shader::Tree, "LEAF_BOIDS"), LEAF_BOIDS);
}
