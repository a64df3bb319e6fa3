//! Takes the measurements of `stormo bench`.

use crate::cli::progress::Progress;
use crate::error::Result;
use crate::film::MovingCamera;
use crate::gpu::{Gpu, Stopwatch, milliseconds};
use crate::render::{Exposure, Meshes, Picture, Size};
use crate::search::{SearchRange, SearchWork, Task};
use crate::sim::{Simulation, Stage};

/// These steps come before any timing, because drivers compile at first use and the search starts with no hints.
pub(super) const UNTIMED_STEPS: u32 = 3;
/// This many steps are submitted together, so that a fast GPU is kept busy.
const STEPS_PER_BATCH: usize = 16;

/// Milliseconds, from least to most. Never empty.
pub(super) struct Samples(Vec<f64>);

impl Samples {
    fn new(times: impl IntoIterator<Item = f64>) -> Self {
        let mut times: Vec<f64> = times.into_iter().collect();
        times.sort_by(f64::total_cmp);
        Self(times)
    }

    pub fn quantile(&self, share: f64) -> f64 {
        let place = share * (self.0.len() - 1) as f64;
        let (below, above) = (self.0[place.floor() as usize], self.0[place.ceil() as usize]);
        below + place.fract() * (above - below)
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// It counts work that is done at only some steps, which the median leaves out.
    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// The range of the middle half.
    pub fn spread(&self) -> f64 {
        self.quantile(0.75) - self.quantile(0.25)
    }
}

pub(super) struct Timing {
    pub has_timestamps: bool,
    /// For each step, the milliseconds of each of `Stage::ALL`.
    steps: Vec<Vec<f64>>,
    /// For each of `Stage::ALL`, the most in any step.
    pub dispatches: Vec<usize>,
    /// The mean for a step, by `Dispatch::bytes_moved`.
    pub bytes_moved: u64,
    /// Wall milliseconds a step, for steps taken in a row as a run takes them.
    pub in_a_row: f64,
    pub draw: Option<Samples>,
    /// The work of one search before the timing. `last_search` is the same after it.
    pub search: SearchWork,
    pub last_search: SearchWork,
    pub predators: usize,
}

impl Timing {
    pub fn take(
        gpu: &Gpu,
        simulation: &mut Simulation,
        steps: u32,
        picture: Option<Size>,
        progress: &Progress,
    ) -> Result<Self> {
        progress.step(simulation, UNTIMED_STEPS - 1)?;
        let (search, predators) =
            (pollster::block_on(simulation.indexed.search_newest()?.count_work())?, simulation.predators()?.len());
        // Counting the work does the next step's sort, so that step is not timed.
        progress.step(simulation, 1)?;
        let in_a_row = milliseconds(|| simulation.step(steps).and_then(|()| gpu.wait(None)))? / f64::from(steps);
        progress.count(steps);

        let mut stopwatch = Stopwatch::new(gpu);
        let (mut timed, mut dispatches) = (Vec::new(), vec![0; Stage::ALL.len()]);
        let mut bytes_moved = Vec::new();
        while timed.len() < steps as usize {
            let batch = STEPS_PER_BATCH.min(steps as usize - timed.len());
            let stages = std::iter::repeat_n(Stage::ALL, batch).flatten();
            let passes: Vec<Vec<Task>> = stages.map(|stage| simulation.stage_tasks(stage)).collect();
            for (tasks, stage) in passes.iter().zip(Stage::ALL.into_iter().cycle()) {
                dispatches[stage as usize] = tasks.len().max(dispatches[stage as usize]);
            }
            let bytes = |step: &[Vec<Task>]| step.iter().flatten().map(|task| task.dispatch.bytes_moved()).sum::<u64>();
            bytes_moved.extend(passes.chunks(Stage::ALL.len()).map(bytes));
            let times = if simulation.indexed.scheduler.workload.is_known_quick(SearchRange::Neighbors) {
                let dispatches = |tasks: Vec<Task>| tasks.into_iter().map(|task| task.dispatch).collect();
                stopwatch.time(&passes.into_iter().map(dispatches).collect::<Vec<_>>())?
            } else {
                stopwatch.has_timestamps = false;
                let in_parts = |tasks: Vec<Task>| {
                    milliseconds(|| simulation.indexed.scheduler.run(tasks).and_then(|()| gpu.wait(None)))
                };
                Some(passes.into_iter().map(in_parts).collect::<Result<_>>()?)
            };
            match times {
                Some(times) => timed.extend(times.chunks(Stage::ALL.len()).map(<[f64]>::to_vec)),
                None => timed.clear(),
            }
            progress.count(batch as u32);
        }
        let draw = picture.map(|size| time_drawing(gpu, simulation, size, steps)).transpose()?;
        let last_search = pollster::block_on(simulation.indexed.search_newest()?.count_work())?;
        // A step that the driver cut short would be fast and wrong.
        simulation.wait()?;
        Ok(Self {
            has_timestamps: stopwatch.has_timestamps,
            steps: timed,
            dispatches,
            bytes_moved: bytes_moved.iter().sum::<u64>() / bytes_moved.len() as u64,
            in_a_row,
            draw,
            search,
            last_search,
            predators,
        })
    }

    /// For each timed step, the time that these stages took together.
    pub fn samples(&self, stages: &[Stage]) -> Samples {
        Samples::new(self.steps.iter().map(|step| stages.iter().map(|&stage| step[stage as usize]).sum()))
    }
}

fn time_drawing(gpu: &Gpu, simulation: &mut Simulation, size: Size, frames: u32) -> Result<Samples> {
    let mut picture = Picture::new(simulation.flock(), Meshes::new(gpu, simulation.scene())?, size, false)?;
    let camera = MovingCamera::new(simulation, size.aspect())?.at(1.0);
    let mut draw = || milliseconds(|| picture.expose(&mut simulation.indexed, &camera, Exposure::single(1.0)));
    draw()?;
    (0..frames).map(|_| draw()).collect::<Result<Vec<f64>>>().map(Samples::new)
}

#[test]
fn the_median_and_spread_ignore_an_outlier() {
    let samples = Samples::new([4.0, 100.0, 1.0, 3.0, 2.0]);
    assert_eq!((samples.median(), samples.spread(), samples.quantile(1.0)), (3.0, 2.0, 100.0));
    assert_eq!(Samples::new([2.0, 1.0]).median(), 1.5);
}
