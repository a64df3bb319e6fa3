//! Lists the animals in the picture by level of detail, on the GPU.

use super::Style;
use super::cast::{Cast, Draw, HUNTER_BIN};
use crate::gpu::shaders::Shader;
use crate::gpu::{Binding, Gpu, Kernel, Scan};
use crate::measure::GroupNames;
use crate::scene::{Backdrop, ColorBy, MAX_PREDATORS};
use crate::sim::Simulation;

const SHADOW_CELLS: u32 = 64;

pub(super) struct Cull {
    pub spots: wgpu::Buffer,
    pub traits: wgpu::Buffer,
    pub bin_starts: wgpu::Buffer,
    pub draws: wgpu::Buffer,
    members: wgpu::Buffer,
    counts: wgpu::Buffer,
    shadow: wgpu::Buffer,
    /// Only under water.
    sum_shadow: Option<Kernel>,
    /// Only when the colors show them.
    pub groups: Option<GroupNames>,
    gauge: Option<Kernel>,
    scan: Scan,
    finish: Kernel,
    classify: Kernel,
    list: Kernel,
    dress: Kernel,
}

impl Cull {
    pub fn new(gpu: &Gpu, simulation: &Simulation, style: Style, view: &wgpu::Buffer, cast: &Cast) -> Self {
        let (scene, state) = (simulation.scene(), &simulation.buffers);
        let words = cast.bin_count() * state.slots().div_ceil(32);
        let members = gpu.storage::<u32>("bin members", words);
        let counts = gpu.storage::<u32>("bin counts", Scan::padded(words + 1));
        let spots = gpu.storage::<[f32; 4]>("spots", state.slots() + MAX_PREDATORS as u32);
        let traits = gpu.storage::<[u32; 4]>("traits", state.slots() + MAX_PREDATORS as u32);
        let bin_starts = gpu.storage::<u32>("bin starts", HUNTER_BIN + 1);
        let draws = gpu.buffer::<Draw>("draws", cast.bin_count(), wgpu::BufferUsages::INDIRECT);
        let shadow = gpu.storage::<u32>("shadow", SHADOW_CELLS.pow(3));
        let groups = (scene.look.color_by == ColorBy::Group).then(|| GroupNames::new(gpu, simulation));
        let gauged = match scene.look.color_by {
            ColorBy::Fear => Some((23, &state.flock.memories)),
            ColorBy::Leader | ColorBy::Flee => Some((24, &state.lives.newest)),
            _ => None,
        };
        let own = || gpu.storage::<u32>("gauges", gauged.map_or(0, |_| state.slots()));
        let marks = &groups.as_ref().map_or_else(own, |groups| groups.names.clone());
        let gauge = gauged
            .map(|gauged| Kernel::new(gpu, Shader::Gauge.entry(scene.look.color_by.word()), &[(1, marks), gauged]));
        gpu.write(&draws, &cast.boids);

        let kernel = |entry: &'static str, buffers: &[&[(u32, &wgpu::Buffer)]], earlier: &[Binding<'_>]| {
            Kernel::with(gpu, style.lit(Shader::Cull.entry(entry)), &buffers.concat(), earlier)
        };
        let bins = [(0, view), (1, &members), (2, &counts)];
        let shaded = [(9, &shadow)];
        let figures = [(3, &spots), (4, &traits)];
        let (earlier, later) = (state.sorted.reading(), state.flock.bindings());
        let finished =
            [(0, view), (2, &counts), (5, &draws), (6, &bin_starts), (7, &state.earlier_hunt), (8, &state.hunt)];
        Self {
            finish: kernel("finish", &[&finished, &shaded, &figures], &[]),
            sum_shadow: (style.backdrop == Backdrop::Water).then(|| kernel("sum_shadow", &[&shaded], &[])),
            classify: kernel("classify", &[&bins, &[(8, &state.hunt)], &shaded, &later[..2]], &earlier[..1]),
            list: kernel("list", &[&bins, &shaded, &figures, &later[..2]], &earlier[..1]),
            dress: kernel(
                "dress",
                &[&[(0, view), (6, &bin_starts), (14, marks)], &figures, &later[1..3]],
                &earlier[1..3],
            ),
            scan: Scan::new(gpu, &counts, 0),
            groups,
            gauge,
            spots,
            traits,
            bin_starts,
            draws,
            members,
            counts,
            shadow,
        }
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, simulation: &Simulation) {
        let count = simulation.buffers.slots();
        encoder.clear_buffer(&self.members, 0, None);
        encoder.clear_buffer(&self.counts, 0, None);
        if self.sum_shadow.is_some() {
            encoder.clear_buffer(&self.shadow, 0, None);
        }
        let pass = &mut encoder.begin_compute_pass(&Default::default());
        self.gauge.iter().for_each(|gauge| gauge.dispatch(pass, count));
        self.classify.dispatch(pass, count);
        if let Some(sum_shadow) = &self.sum_shadow {
            sum_shadow.dispatch(pass, SHADOW_CELLS.pow(2));
        }
        self.scan.dispatch(pass);
        self.finish.dispatch(pass, 1);
        self.list.dispatch(pass, count);
        self.dress.dispatch(pass, count);
    }
}

#[test]
fn the_shadow_is_sized_as_the_shaders_assume() {
    assert_eq!(crate::gpu::shaders::tests::constant(Shader::Cull, "SHADOW_CELLS"), SHADOW_CELLS);
}
