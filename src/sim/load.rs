//! Learns how many boids the searches test, which in a dense clump is far more than usual.

use glam::{UVec4, Vec4};

use super::buffers::Buffers;
use crate::error::Result;
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, Kernel, Peek, Reach};
use crate::scene::{Neighbors, Scene, Species};

const PROBES: usize = 512;
/// Where a load has the tests of a boid's own search. The others are at their `Reach`.
const OWN: usize = 3;

/// What a scene's loads depend on, beside where its boids are.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Basis {
    /// In meters, at the places that a load has them.
    reaches: Vec4,
    /// Boids, or in a wrapped world their density.
    crowd: f32,
}

impl Basis {
    pub fn new(scene: &Scene, boids: u32) -> Self {
        let reach = |kind: &Species| {
            kind.personal_space.max(if kind.neighbors == Neighbors::Radius { kind.radius } else { 0.0 })
        };
        let widest = scene.species.iter().map(reach).fold(0.0, f32::max);
        let room = if scene.world.wraps() { scene.world.extent().element_product() } else { 1.0 };
        Self { reaches: Vec4::new(0.0, widest, scene.measures.group_distance, widest), crowd: boids as f32 / room }
    }
}

/// The most tests that any boid of a sample makes.
#[derive(Clone, Copy)]
pub(super) struct Load {
    tests: UVec4,
    /// The fewest that any makes.
    least: UVec4,
    pub basis: Basis,
}

impl Load {
    /// A guess, on the high side, for other settings.
    pub fn on(self, basis: Basis) -> Self {
        let growth = |old: f32, new: f32| if new > old { new / old } else { 1.0 };
        let tests = |index: usize| {
            let volume = growth(self.basis.reaches[index], basis.reaches[index]).powi(3);
            (f64::from(self.tests[index].max(1)) * f64::from(volume * growth(self.basis.crowd, basis.crowd))) as u32
        };
        Self { tests: UVec4::from_array(std::array::from_fn(tests)), least: UVec4::ZERO, basis }
    }

    pub fn of(self, reach: Reach) -> u32 {
        self.tests[reach as usize]
    }

    /// As `of`, but with each boid's own radius, where that takes the widest of any species.
    pub fn as_felt(self, reach: Reach) -> u32 {
        self.tests[own_place(reach)]
    }

    /// As `as_felt`, for the boid that makes the fewest tests.
    pub fn least(self, reach: Reach) -> u32 {
        self.least[own_place(reach)]
    }
}

fn own_place(reach: Reach) -> usize {
    if reach == Reach::Groups { reach as usize } else { OWN }
}

pub(super) struct Probes {
    loads: wgpu::Buffer,
    peek: Peek<[UVec4; PROBES]>,
    /// Of the answer that is on its way, unless that is no longer wanted.
    pub asked: Option<Basis>,
}

impl Probes {
    pub fn new(gpu: &Gpu) -> Self {
        Self { loads: gpu.storage::<UVec4>("loads", PROBES as u32), peek: Peek::new(gpu), asked: None }
    }

    /// Does nothing while an answer is on its way. The grid must have been laid.
    pub fn ask(&mut self, gpu: &Gpu, buffers: &Buffers, wrap: bool, basis: Basis) {
        if self.peek.is_pending() {
            return;
        }
        let reaches = gpu.constant("reaches", &[basis.reaches], wgpu::BufferUsages::UNIFORM);
        let own = [(0, &buffers.params), (1, &buffers.survey), (2, &buffers.grid), (4, &reaches), (5, &self.loads)];
        let bound = [&own[..], &buffers.flock.bindings()[..2]].concat();
        let kernel = Kernel::new(gpu, Shader::Load.entry("main").switch("WRAP", wrap), &bound);
        gpu.compute(|pass| kernel.dispatch(pass, PROBES as u32));
        self.peek.request(gpu, &self.loads);
        self.asked = Some(basis);
    }

    /// The answer, if it has come.
    pub fn answer(&mut self, gpu: &Gpu) -> Result<Option<Load>> {
        let loads = if self.peek.is_pending() { self.peek.answer(gpu)? } else { None };
        let Some(loads) = loads else { return Ok(None) };
        let tests = loads.into_iter().fold(UVec4::ZERO, UVec4::max);
        let least = loads.into_iter().fold(UVec4::MAX, UVec4::min);
        Ok(self.asked.take().map(|basis| Load { tests, least, basis }))
    }
}

#[test]
fn there_are_as_many_probes_as_the_shader_assumes() {
    assert_eq!(crate::gpu::shaders::tests::constant(Shader::Load, "PROBES") as usize, PROBES);
}
