//! Measures a flock on the GPU: its order, milling, speed, spacing and groups.

mod groups;
mod inspector;

use glam::{DVec4, UVec4, Vec4Swizzles};
pub(crate) use groups::GroupNames;
pub(crate) use inspector::{Inspection, Inspector, RULES};

use self::groups::Groups;
use crate::error::Result;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Peek, Pending, Reach, Task, WORKGROUP};
use crate::sim::{PendingSurvey, Simulation, cut_short};

const MOST_PARTS: usize = 32;
const BOIDS_PER_PART: u32 = 2048;

shared_structs! {
    Sums;
    Total {
        low: UVec4,
        middle: UVec4,
        high: UVec4,
    }
    Sums {
        motion: Total,
        spin: Total,
        weights: Total,
        counts: Total,
        ledger: UVec4,
        largest_group: u32,
        _end: [u32; 3],
    }
}

impl Total {
    /// In its units.
    fn number(&self, index: usize) -> i128 {
        i128::from(self.high[index] as i32) << 64 | i128::from(self.middle[index]) << 32 | i128::from(self.low[index])
    }
}

/// As docs/data.md defines them. A mean over no boids is `None`.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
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
    peek: Peek<[Sums; MOST_PARTS]>,
}

impl Meter {
    pub fn new(gpu: &Gpu, simulation: &Simulation) -> Self {
        let (scene, state) = (simulation.scene(), &simulation.buffers);
        let count = state.slots();
        let groups = Groups::new(gpu, simulation);
        let distances = gpu.storage::<f32>("nearest distances", count);
        let centers = gpu.storage::<[Total; MOST_PARTS]>("centers", 3);
        let parts = gpu.storage::<Sums>("parts", MOST_PARTS as u32);
        let threads = WORKGROUP * count.div_ceil(BOIDS_PER_PART).min(MOST_PARTS as u32);

        let summed = [(0, &state.params), (2, &centers), (20, &state.flock.places)];
        let sum = |entry: &'static str, also: &[(u32, &wgpu::Buffer)]| {
            let spec = Shader::Sums.entry(entry).switch("WRAP", simulation.variant.wrap);
            (Kernel::new(gpu, spec, &[&summed, also].concat()), threads)
        };
        let mut tasks = groups.tasks("count_members", &[]);
        let over_ground = simulation.ground_motions();
        let motions = over_ground.as_ref().map_or(&state.flock.motions, |over_ground| &over_ground.motions);
        tasks.extend(over_ground.iter().map(|over_ground| over_ground.task.clone()));
        let counted = [(1, &parts), (4, &state.hunt), (6, &groups.sizes), (7, &distances), (24, &state.lives.newest)];
        tasks.extend([
            groups.search(Shader::Groups.entry("find_nearest"), Reach::Cell, &[(3, &state.tree), (7, &distances)]),
            sum("sum_positions", &[]),
            sum("sum_offsets", &[]),
            sum("sum_all", &[&counted[..], &[(21, motions), (22, &state.flock.poses)]].concat()),
        ]);
        Self { gpu: gpu.clone(), has_genes: scene.evolution.enabled, tasks, parts, peek: Peek::new(gpu) }
    }

    /// The newest state. The run can go on while the answer is on its way.
    pub fn measure(&self, simulation: &mut Simulation) -> Result<PendingMeasures> {
        simulation.index()?;
        self.submit(simulation)?;
        Ok(PendingMeasures {
            gpu: self.gpu.clone(),
            has_genes: self.has_genes,
            survey: simulation.request_survey(),
            parts: self.gpu.request(&self.parts, MOST_PARTS as u32),
        })
    }

    /// Starts measuring without waiting; the meter must not be busy. A sort would overwrite the earlier state
    /// that frames are drawn from, so spacing and groups are of that state, one step old.
    pub fn request(&mut self, simulation: &mut Simulation) -> Result<()> {
        if !simulation.has_earlier() {
            simulation.index()?;
        }
        self.submit(simulation).map(|()| self.peek.request(&self.gpu, &self.parts))
    }

    pub fn is_busy(&self) -> bool {
        self.peek.is_pending()
    }

    /// What was requested, if it has come.
    pub fn answer(&mut self) -> Result<Option<Measures>> {
        self.peek.answer(&self.gpu)?.map(|parts| conclude(&self.gpu, &parts, self.has_genes, 0)).transpose()
    }

    fn submit(&self, simulation: &mut Simulation) -> Result<()> {
        simulation.build_tree()?;
        simulation.run(self.tasks.clone())
    }
}

pub(crate) struct PendingMeasures {
    gpu: Gpu,
    has_genes: bool,
    survey: PendingSurvey,
    parts: Pending<Sums>,
}

impl PendingMeasures {
    pub fn wait(self) -> Result<Measures> {
        self.wait_without(0)
    }

    /// `unknown` of the boids were put at rest for want of a velocity, and are left out of the means of motion.
    pub fn wait_without(self, unknown: u32) -> Result<Measures> {
        self.survey.wait()?;
        conclude(&self.gpu, &self.parts.wait()?, self.has_genes, unknown)
    }
}

fn conclude(gpu: &Gpu, parts: &[Sums], has_genes: bool, unknown: u32) -> Result<Measures> {
    let sum = |of: fn(&Sums) -> &Total| {
        let units = [0, 1, 2, 3].map(|index| parts.iter().map(|part| of(part).number(index)).sum::<i128>() as f64);
        DVec4::from(units) / 2_f64.powi(40)
    };
    let (motion, spin) = (sum(|part| &part.motion), sum(|part| &part.spin));
    let [neighbors, groups, searches_cut_short, _] = sum(|part| &part.counts).into();
    if searches_cut_short > 0.0 {
        return Err(cut_short(gpu));
    }
    let [count, eaten, starved, born] = parts[0].ledger.into();
    let mean = |sum: f64, count: u32| (count > 0).then(|| (sum / f64::from(count)) as f32);
    let agreement = |sum: DVec4| mean(sum.xyz().length(), count - unknown).map(|mean| mean.min(1.0));
    Ok(Measures {
        count,
        eaten,
        starved,
        born,
        weights: sum(|part| &part.weights).to_array().map(|sum| mean(sum, count).filter(|_| has_genes)),
        order: agreement(motion),
        milling: agreement(spin),
        speed: mean(motion.w, count - unknown),
        neighbors: mean(neighbors, count),
        nearest_distance: mean(spin.w, count).filter(|_| count > 1),
        groups: groups as u32,
        largest_group: mean(parts.iter().map(|part| part.largest_group).max().unwrap_or(0).into(), count),
    })
}

#[test]
fn there_are_as_many_parts_as_the_shaders_assume() {
    assert_eq!(crate::gpu::shaders::tests::constant(Shader::Sums, "MOST_PARTS") as usize, MOST_PARTS);
}
