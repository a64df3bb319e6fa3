//! Measures a flock on the GPU: its order, milling, speed, spacing and groups.

mod groups;
mod inspector;

use glam::{DVec3, DVec4, UVec4, Vec3, Vec4};
pub(crate) use groups::GroupNames;
pub(crate) use inspector::{Inspection, Inspector, RULES};

use self::groups::Groups;
use crate::error::Result;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Peek, Task, WORKGROUP, dispatch_all};
use crate::sim::{Simulation, cut_short};

const PARTS: usize = 32;

shared_structs! {
    Sums;
    Sums {
        heading: Vec3,
        speed: f32,
        spin: Vec3,
        neighbors: f32,
        nearest_distance: f32,
        groups: u32,
        largest_group: u32,
        cut_short: u32,
        weights: Vec4,
        ledger: UVec4,
    }
}

/// As docs/commands.md defines them. A mean over no boids is `None`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measures {
    pub count: u32,
    pub order: Option<f32>,
    pub milling: Option<f32>,
    pub speed: Option<f32>,
    pub neighbors: Option<f32>,
    pub nearest_distance: Option<f32>,
    pub groups: u32,
    pub largest_group: Option<f32>,
    pub eaten: u32,
    pub starved: u32,
    pub born: u32,
    /// With evolution, the mean separation, alignment, cohesion and flee.
    pub weights: [Option<f32>; 4],
}

impl Measures {
    /// Whether any boid has died or been born.
    pub fn has_turnover(&self) -> bool {
        self.eaten > 0 || self.starved > 0 || self.born > 0
    }
}

/// Measures one simulation. A run that is not measured spends no time or memory on this.
pub(crate) struct Meter {
    gpu: Gpu,
    has_genes: bool,
    tasks: Vec<Task>,
    parts: wgpu::Buffer,
    peek: Peek<[Sums; PARTS]>,
}

impl Meter {
    pub fn new(gpu: &Gpu, simulation: &Simulation) -> Self {
        let (scene, state) = (simulation.scene(), &simulation.buffers);
        let count = state.slots();
        let groups = Groups::new(gpu, simulation);
        let distances = gpu.storage::<f32>("nearest distances", count);
        let offsets = gpu.storage::<[f32; 4]>("offset parts", PARTS as u32);
        let parts = gpu.storage::<Sums>("parts", PARTS as u32);

        // The unsorted state, since a sort folds positions into a wrapped world.
        let summed = [(0, &state.params), (2, &offsets), (20, &state.flock.places)];
        let sum = |entry: &'static str, also: &[(u32, &wgpu::Buffer)]| {
            (Kernel::new(gpu, Shader::Sums.entry(entry), &[&summed, also].concat()), PARTS as u32 * WORKGROUP)
        };
        let mut tasks = groups.tasks("count_members", &[]);
        let counted = [(1, &parts), (4, &state.hunt), (6, &groups.sizes), (7, &distances), (24, &state.lives.newest)];
        tasks.extend([
            groups.search("find_nearest", &[(3, &state.tree), (7, &distances)]),
            sum("sum_offsets", &[]),
            sum("sum_all", &[&counted, &state.flock.bindings()[1..3]].concat()),
        ]);
        Self { gpu: gpu.clone(), has_genes: scene.evolution.enabled, tasks, parts, peek: Peek::new(gpu) }
    }

    /// The newest state. Waits for the GPU.
    pub fn measure(&self, simulation: &mut Simulation) -> Result<Measures> {
        self.gpu.compute(|pass| {
            simulation.record_index(pass);
            self.record(pass, simulation);
        });
        simulation.wait()?;
        self.conclude(&self.gpu.read(&self.parts, PARTS as u32)?)
    }

    /// Starts measuring without waiting; the meter must not be busy. A sort would overwrite the earlier state
    /// that frames are drawn from, so spacing and groups are of that state, one step old.
    pub fn request(&mut self, simulation: &mut Simulation) {
        self.gpu.compute(|pass| {
            if !simulation.has_earlier() {
                simulation.record_index(pass);
            }
            self.record(pass, simulation);
        });
        self.peek.request(&self.gpu, &self.parts);
    }

    pub fn is_busy(&self) -> bool {
        self.peek.is_pending()
    }

    /// What was requested, if it has come.
    pub fn answer(&mut self) -> Result<Option<Measures>> {
        self.peek.answer(&self.gpu)?.map(|parts| self.conclude(&parts)).transpose()
    }

    fn record(&self, pass: &mut wgpu::ComputePass<'_>, simulation: &mut Simulation) {
        simulation.record_tree(pass);
        dispatch_all(pass, &self.tasks);
    }

    fn conclude(&self, parts: &[Sums]) -> Result<Measures> {
        if parts.iter().any(|part| part.cut_short != 0) {
            return Err(cut_short(&self.gpu));
        }
        let [count, eaten, starved, born] = parts[0].ledger.into();
        let weights: DVec4 = parts.iter().map(|part| part.weights.as_dvec4()).sum();
        let per_boid = |sum: f64| (count > 0).then(|| (sum / f64::from(count)) as f32);
        let mean = |of: fn(&Sums) -> f32| per_boid(parts.iter().map(|part| f64::from(of(part))).sum());
        let agreement = |of: fn(&Sums) -> Vec3| {
            per_boid(parts.iter().map(|part| of(part).as_dvec3()).sum::<DVec3>().length().min(count.into()))
        };
        Ok(Measures {
            count,
            eaten,
            starved,
            born,
            weights: weights.to_array().map(|sum| per_boid(sum).filter(|_| self.has_genes)),
            order: agreement(|part| part.heading),
            milling: agreement(|part| part.spin),
            speed: mean(|part| part.speed),
            neighbors: mean(|part| part.neighbors),
            nearest_distance: mean(|part| part.nearest_distance).filter(|_| count > 1),
            groups: parts.iter().map(|part| part.groups).sum(),
            largest_group: per_boid(parts.iter().map(|part| part.largest_group).max().unwrap_or(0).into()),
        })
    }
}

#[test]
fn there_are_as_many_parts_as_the_shaders_assume() {
    assert_eq!(crate::gpu::shaders::tests::constant(Shader::Sums, "PARTS") as usize, PARTS);
}
