//! `stormo bench`.

mod report;
mod timing;
pub mod workloads;

use std::path::Path;

use clap::{Args, value_parser};

use self::report::Report;
use self::timing::{Timing, UNTIMED_STEPS};
use self::workloads::{APPROACH_SECONDS, SETTLING_SECONDS, Workload};
use super::options::{SceneOptions, Setup};
use super::progress::Progress;
use super::{print, values};
use crate::error::Result;
use crate::render::{Picture, Size};

const DEFAULT_COUNT: u32 = 1_000_000;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Bench {
    /// A built-in scene's name, a path to a TOML file, or a workload: even, clumps, or one of those that --all lists.
    /// With none, times 1M fish (radius) and 1M starlings (nearest) as they start
    scene: Option<String>,
    /// Times every workload, at 1M boids or --count: even-radius, even-nearest, clumps-radius, clumps-nearest,
    /// fish-hunted and starlings-hunted
    #[arg(long, conflicts_with_all = ["scene", "init"])]
    all: bool,
    /// How many steps to time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), default_value = "10")]
    steps: u32,
    /// Seconds simulated first, with no predator [default: 0, and 5 for the hunted workloads]
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    warmup: Option<f64>,
    /// The size of the picture drawn
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "1920x1080")]
    size: Size,
    /// Times only the simulation
    #[arg(long, conflicts_with = "size")]
    no_draw: bool,
    /// Prints JSON, on one line for each scene
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

impl Bench {
    pub fn run(mut self) -> Result<()> {
        let workloads = self.workloads();
        if (self.scene.is_none() || !workloads.is_empty()) && !self.options.has_init() {
            self.options.count.get_or_insert(DEFAULT_COUNT);
        }
        if workloads.is_empty() {
            let names = self.scene.as_deref().map_or(vec!["fish", "starlings"], |name| vec![name]);
            return names.into_iter().try_for_each(|name| self.time(name, &self.options.load(name)?, None));
        }
        workloads.into_iter().try_for_each(|workload| {
            self.time(workload.name, &self.options.apply(workload.scene()?, workload.name)?, Some(workload))
        })
    }

    /// The workloads that were asked for. If a file has the same name as a workload, the file is meant.
    fn workloads(&self) -> Vec<Workload> {
        let name = self.scene.as_deref().filter(|name| !Path::new(name).is_file()).unwrap_or_default();
        let is_named = |workload: &Workload| {
            let points = workload.name.split('-').next().filter(|_| !workload.is_real());
            [Some(workload.name), points].into_iter().flatten().any(|own| own.eq_ignore_ascii_case(name))
        };
        Workload::ALL.into_iter().filter(|workload| self.all || is_named(workload)).collect()
    }

    fn time(&self, name: &str, setup: &Setup, workload: Option<Workload>) -> Result<()> {
        let is_hunted = workload.is_some_and(Workload::is_real);
        let (settling, approach) = if is_hunted { (SETTLING_SECONDS, APPROACH_SECONDS) } else { (0.0, 0.0) };
        let [warmup, approach] = [self.warmup.unwrap_or(settling), approach].map(|time| setup.scene.steps_in(time));
        let picture = (!self.no_draw && workload.is_none_or(Workload::is_real)).then_some(self.size);

        let gpu = &setup.gpu()?;
        if let Some(size) = picture {
            Picture::check_size(gpu, size)?;
        }
        let mut simulation = setup.start(gpu)?;
        if picture.is_some() {
            simulation.keep_trails();
        }
        let progress = Progress::new(warmup + approach + UNTIMED_STEPS + 2 * self.steps);
        progress.warm_up(&mut simulation, warmup)?;
        progress.step(&mut simulation, approach)?;
        let timing = Timing::take(gpu, &mut simulation, self.steps, picture, &progress)?;
        drop(progress);
        let report = Report { name, gpu, simulation: &simulation, steps: self.steps, size: self.size, timing };
        print(&if self.json { report.json() } else { report.text() })
    }
}
