//! `stormo sweep`.

mod grid;
mod runner;

use std::path::PathBuf;

use clap::{Args, value_parser};

use self::grid::{Axis, Grid, Shard};
use self::runner::Runner;
use super::options::{SceneOptions, Setup};
use super::times::Times;
use super::{init, interrupt, tell, watched};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::rows::{self, Measured, Tallies};
use crate::io::{Claim, Journal, Provenance, TABLE_FORMATS, Table, is_numbered, quoted, remove_partials};
use crate::scene::Scene;
use crate::sim::{InitialState, Simulation};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Sweep {
    /// A built-in scene's name, or a path to a TOML file
    scene: String,
    /// A scene key and its values, such as species.jitter=0,0.5,1; repeatable. Every combination is run
    #[arg(long, value_name = "KEY=A,B,C", value_parser = Axis::parse)]
    vary: Vec<Axis>,
    /// Runs each combination with the seeds 1 to N [default: only the scene's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with = "seed")]
    seeds: Option<u32>,
    /// Runs only part I of N, from 1. The parts' rows, in order, are the whole's
    #[arg(long, value_name = "I/N", value_parser = Shard::parse, default_value = "1/1")]
    shard: Shard,
    /// Writes the measures of every run to a .csv or .parquet file, or with - to standard output. A sweep to a file
    /// that is stopped goes on when it is run again
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    times: Times,
    #[command(flatten)]
    options: SceneOptions,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let varied: Vec<&str> = self.vary.iter().map(|axis| axis.key.as_str()).collect();
        let Setup { scene: base, inputs, .. } = self.options.load_unchecked(&self.scene, &varied)?;
        let target = inputs.target("--out", &self.out, &TABLE_FORMATS)?;
        if is_numbered(&self.out) {
            return Err(Error::option("--out: one table holds all the runs; leave out the %04d"));
        }
        let grid = Grid::new(base.clone(), &self.vary, self.seeds)?;
        // This covers the runs of every shard, so that all shards refuse the same sweeps and write the same columns.
        let tallies = grid
            .combinations()
            .try_fold(Tallies::default(), |all, run| grid.scene(run).map(|scene| all.with(&scene)))?;
        grid.check_options(&self.options.overrides(), self.seeds.is_some())?;
        grid.check_effects(self.options.has_init(), self.times.is_filmed())?;
        let _claim = Claim::take(&target)?;
        let gpu = watched(pollster::block_on(Gpu::for_batches(self.options.adapter.as_deref()))?)?;
        for run in grid.combinations() {
            interrupt::check()?;
            let scene = grid.scene(run)?;
            let state = self.options.initial_state(&scene)?;
            let overlaps = matches!(&state, InitialState::Boids(boids) if init::overlaps_when_wrapped(&scene, boids));
            if overlaps && !self.chooses_size() {
                let why =
                    "the wrapped world is smaller than the flock of --init; choose its size with --set world.size";
                return Err(grid.name_run_in_error(run, Error::option(why)));
            }
            Simulation::check_start(&gpu, &scene, &state).map_err(|error| grid.name_run_in_error(run, error))?;
        }

        let provenance = Provenance::new(&gpu, &base, &self.command());
        let table =
            || Table::create(&target, [grid.labels(0, 0), rows::measures(tallies, &[])].concat(), Some(&provenance));
        if target.path().is_some() {
            // The table is created and dropped, so that an output that cannot be written fails now. If it were kept
            // open, killing the sweep would leave its temporary file behind.
            table()?;
        }
        let mut journal = Journal::open(&target, provenance.text() + &self.options.start_stamp())?;
        let (runs, times, options) = (grid.runs_of(self.shard), &self.times, &self.options);
        let outcome = Runner { gpu: &gpu, grid: &grid, times, options, runs: runs.clone() }.finish(&mut journal);
        if outcome.is_err() && journal.finished_runs == 0 {
            return journal.remove().and(outcome);
        } else if matches!(outcome, Err(Error::Output { .. })) {
            return outcome;
        }

        let (mut table, mut last) = (table()?, None::<(u64, Scene)>);
        journal.replay(|position, step, measures| {
            let run = runs.start + position;
            let scene = match last.take() {
                Some((last_run, scene)) if last_run == run => scene,
                _ => grid.scene(run)?,
            };
            let row = Measured::at(&self.times.schedule(&scene), step, measures);
            last = Some((run, scene));
            table.write([grid.labels(run, 1), rows::measures(tallies, &[row])].concat())
        })?;
        if outcome.is_err() {
            let advice = if target.path().is_some() { "; the same command goes on from there" } else { "" };
            tell(&format!("{} of {} runs are done{advice}", journal.finished_runs, runs.end - runs.start));
            interrupt::keep_partial(table.close());
            return outcome;
        }
        table.finish()?;
        remove_partials(&target, &provenance)?;
        journal.remove()
    }

    fn chooses_size(&self) -> bool {
        self.options.overrides().sets("world.size") || self.vary.iter().any(|axis| axis.key == "world.size")
    }

    fn command(&self) -> String {
        let mut command = format!("stormo sweep SCENE{} {}", self.options.start_options(), self.times);
        command.extend(self.vary.iter().map(|axis| format!(" --vary {}", quoted(axis.to_string()))));
        command.extend(self.seeds.map(|seeds| format!(" --seeds {seeds}")));
        command + &format!(" --shard {}/{}", self.shard.index, self.shard.count)
    }
}

#[test]
fn a_run_with_other_numbers_compiles_no_shader() {
    use clap::Parser;
    let gpu = &pollster::block_on(Gpu::for_batches(None)).unwrap();
    assert!(gpu.can_batch());
    // In batches, and alone.
    for counts in ["70,120", "1100,3000"] {
        let line =
            format!("stormo sweep fish --steps 2 --seeds 2 --vary species.jitter=0,3 --vary species.count={counts}");
        let Some(super::Command::Sweep(sweep)) = super::Cli::parse_from(line.split(' ')).command else { panic!() };
        let grid = &Grid::new(Scene::built_in("fish").unwrap(), &sweep.vary, sweep.seeds).unwrap();
        let (mut journal, before) =
            (Journal::open(&crate::io::Target::Stdout, String::new()).unwrap(), gpu.compiled().len());
        let [first, all] = [2, grid.runs].map(|runs| {
            let runner = Runner { gpu, grid, times: &sweep.times, options: &sweep.options, runs: 0..runs };
            runner.finish(&mut journal).unwrap();
            gpu.compiled().len()
        });
        assert!(journal.finished_runs == 8 && first > before + 10 && all == first, "{first} and then {all}");
    }
}
