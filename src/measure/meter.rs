//! Measures a whole flock: its order, milling, speed, spacing and groups.

use glam::{DVec4, Vec4Swizzles};

use super::groups::Groups;
use crate::error::Result;
use crate::flock::PendingBounds;
use crate::gpu::{Kernel, Pending, PipelineSpec, Poller};
use crate::search::{IndexedFlock, SMALL_FLOCK, Search, SearchRange, Task};
use crate::shaders::Buffer;
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::gpu::dispatch::WORKGROUP;
use crate::shaders::measure::nearest_distance;
use crate::shaders::measure::sums::{self, MOST_PARTS, Sums};
use crate::shaders::measure::total::Total;
use crate::shaders::search::walk_ball::ANY_NEAREST;

/// Each workgroup sums a part of the flock. A part has about this many boids, until there are `MOST_PARTS`.
const BOIDS_PER_PART: u32 = 2048;

impl Total {
    /// One of its four numbers, in units of 2^-40.
    fn number(&self, index: usize) -> i128 {
        i128::from(self.high[index] as i32) << 64 | i128::from(self.middle[index]) << 32 | i128::from(self.low[index])
    }
}

/// As docs/data.md defines them. A mean over no boids is `None`.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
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

/// Measures one flock. A flock that is not measured spends no time or memory on this.
pub(crate) struct Meter {
    has_genes: bool,
    tasks: Vec<Task>,
    parts: Buffer<Sums>,
    /// `Flock::without_velocity`, at the last `request`.
    without_velocity: u32,
    poller: Poller<[Sums; MOST_PARTS as usize]>,
}

impl Meter {
    pub fn new(indexed: &IndexedFlock) -> Self {
        let flock = &indexed.flock;
        let (gpu, slots, wraps) = (&flock.gpu, flock.slots(), flock.scene.world.wraps());
        let Groups { mut tasks, sizes } = Groups::counting(indexed);

        let nearest_distances = &gpu.storage("nearest distances", slots);
        let spec = PipelineSpec::from(nearest_distance::MAIN).switch(WRAP, wraps).switch(ANY_NEAREST, false);
        tasks.push(indexed.search_task(spec, SearchRange::Nearest, nearest_distance::Bindings { nearest_distances }));

        let over_ground = flock.ground_motions(slots);
        let mut motions = &flock.buffers.newest.motions;
        if let Some(over_ground) = &over_ground {
            tasks.push(over_ground.dispatch.clone().into());
            motions = &over_ground.motions;
        }

        let (parts, centers) = (gpu.storage("parts", MOST_PARTS), &gpu.storage("centers", 3));
        let own = sums::Bindings { parts: &parts, centers, sizes: &sizes, nearest_distances, motions };
        let (bindings, threads) =
            (indexed.bindings().with(own), WORKGROUP * slots.div_ceil(BOIDS_PER_PART).min(MOST_PARTS));
        for entry in [sums::SUM_POSITIONS, sums::SUM_OFFSETS, sums::SUM_ALL] {
            tasks.push(Kernel::new(gpu, PipelineSpec::from(entry).switch(WRAP, wraps), &bindings).on(threads).into());
        }
        Self { has_genes: flock.scene.evolution.enabled, tasks, parts, without_velocity: 0, poller: Poller::default() }
    }

    /// The run can go on while the answer is on its way.
    pub fn measure(&self, search: &mut Search<'_>) -> Result<PendingMeasures> {
        search.run(self.tasks.clone())?;
        let parts = search.flock.gpu.request(&self.parts, MOST_PARTS);
        let (bounds, without_velocity) = (search.flock.request_bounds(), search.flock.without_velocity);
        Ok(PendingMeasures { has_genes: self.has_genes, without_velocity, bounds, parts })
    }

    /// For the leader of a batch: the measures of each of its flocks, which is one part. Waits for the GPU.
    pub fn measure_batch(&self, search: &mut Search<'_>) -> Result<Vec<Measures>> {
        const { assert!(SMALL_FLOCK <= BOIDS_PER_PART) };
        search.run(self.tasks.clone())?;
        let parts = search.flock.gpu.request_of_each(&self.parts, 1).wait()?;
        Ok(parts.into_iter().map(|part| add_up(&[part], self.has_genes, 0)).collect())
    }

    /// `measure` for a caller that cannot wait, and will ask for the `answer` until it comes.
    pub fn request(&mut self, search: &mut Search<'_>) -> Result<()> {
        search.run(self.tasks.clone())?;
        self.poller.request(&search.flock.gpu, &self.parts.cast());
        self.without_velocity = search.flock.without_velocity;
        Ok(())
    }

    pub fn is_busy(&self) -> bool {
        self.poller.is_pending()
    }

    /// What was requested, if it has come.
    pub fn answer(&mut self) -> Result<Option<Measures>> {
        Ok(self.poller.answer()?.map(|parts| add_up(&parts, self.has_genes, self.without_velocity)))
    }
}

pub(crate) struct PendingMeasures {
    has_genes: bool,
    without_velocity: u32,
    bounds: PendingBounds,
    parts: Pending<Sums>,
}

impl PendingMeasures {
    pub fn wait(self) -> Result<Measures> {
        self.bounds.wait()?;
        Ok(add_up(&self.parts.wait()?, self.has_genes, self.without_velocity))
    }
}

/// `unknown` boids have no known velocity.
fn add_up(parts: &[Sums], has_genes: bool, unknown: u32) -> Measures {
    let sum = |of: fn(&Sums) -> &Total| {
        let units = [0, 1, 2, 3].map(|index| parts.iter().map(|part| of(part).number(index)).sum::<i128>() as f64);
        DVec4::from(units) / 2_f64.powi(40)
    };
    let (motion, spin) = (sum(|part| &part.motion), sum(|part| &part.spin));
    let [neighbors, groups, ..] = sum(|part| &part.counts).to_array();
    let [count, eaten, starved, born] = parts[0].population.into();
    let mean = |sum: f64, count: u32| (count > 0).then(|| (sum / f64::from(count)) as f32);
    let agreement = |sum: DVec4| mean(sum.xyz().length(), count.saturating_sub(unknown)).map(|mean| mean.min(1.0));
    Measures {
        count,
        eaten,
        starved,
        born,
        weights: sum(|part| &part.weights).to_array().map(|sum| mean(sum, count).filter(|_| has_genes)),
        order: agreement(motion),
        milling: agreement(spin),
        speed: mean(motion.w, count.saturating_sub(unknown)),
        neighbors: mean(neighbors, count),
        nearest_distance: mean(spin.w, count).filter(|_| count > 1),
        groups: groups as u32,
        largest_group: mean(parts.iter().map(|part| part.largest_group).max().unwrap_or(0).into(), count),
    }
}
