//! `stormo analyze`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::options::{Inputs, column_options};
use super::progress::Progress;
use super::{interrupt, open_gpu, print, tell, values};
use crate::error::{Error, Result};
use crate::io::rows::{self, Measured, Tallies};
use crate::io::{
    Analysis, Claim, Frames, Gaps, Provenance, TABLE_FORMATS, Table, TrackOptions, quoted, quoted_path, remove_partials,
};
use crate::measure::Measures;
use crate::scene::Scene;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Analyze {
    /// A .csv or .parquet file of tracks, simulated or filmed. It needs only x and y
    file: PathBuf,
    /// Writes each frame's measures to a .csv or .parquet file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    measures: Option<PathBuf>,
    /// Sets what counts as a group, such as measures.group_distance=0.3, or a world that wraps; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::assignment)]
    set: Vec<(String, String)>,
    /// Frames a second, for a file with frames but no times
    #[arg(long, value_name = "N", value_parser = values::filmed_fps)]
    fps: Option<f64>,
    /// The file's own name for a column, such as x=pos_x; repeatable
    #[arg(long, value_name = "COLUMN=NAME", value_parser = values::column)]
    column: Vec<(String, String)>,
    /// Picks the GPU whose name contains TEXT, or with @2 the second that `stormo adapters` lists
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let inputs = Inputs::new([self.file.as_path()]);
        let target =
            self.measures.as_ref().map(|path| inputs.target("--measures", path, &TABLE_FORMATS)).transpose()?;
        let _claim = target.as_ref().map(Claim::take).transpose()?;
        let options = TrackOptions { fps: self.fps, columns: self.column.clone(), set: self.set.clone() };
        let (scene, is_simulated) = options.scene(&self.file)?;
        let began = Instant::now();
        let (frames, fps) = options.open(&self.file)?;
        let (opening_time, rows) = (began.elapsed(), frames.rows);
        let advice = advice(&frames, fps);
        let space = match (frames.has_depth(), frames.frame_rate()) {
            (true, _) => "3D",
            (false, None) => "2D, since there is no column `z`",
            (false, Some(_)) => "2D, since `z` is a person's height in such a file (--column z=z reads it)",
        };
        let motion = if frames.has_velocities() { "the file's own" } else { "taken from the positions" };
        let basis = format!("in {space}; velocities are {motion}");

        let gpu = open_gpu(self.adapter.as_deref())?;
        let (provenance, tallies) = (Provenance::new(&gpu, &scene, &self.command(&scene)), Tallies::default());
        let table =
            target.as_ref().map(|target| Table::create(target, rows::measures(tallies, &[]), Some(&provenance)));
        let (mut table, mut summary) = (table.transpose()?, Summary::default());
        let progress = Progress::of(frames.count, "measuring", "frames");
        let mut analysis = Analysis::new(&gpu, frames, &scene, fps, is_simulated)?;
        if let Some(advice) = advice {
            tell(&format!("warning: {advice}"));
        }
        let measured = std::iter::from_fn(|| analysis.next_row().transpose()).try_for_each(|row| {
            let row = row?;
            if let Some(table) = &mut table {
                table.write(rows::measures(tallies, &[row]))?;
            }
            summary.add(row);
            progress.count(1);
            interrupt::check()
        });
        drop(progress);
        if matches!(measured, Err(Error::Interrupted | Error::Gpu(_)))
            && summary.frames > 0
            && let Some(table) = table.take()
        {
            interrupt::keep_partial(table.close());
        }
        measured?;
        let (reading, all) = ((opening_time + analysis.reading_time).as_secs_f64(), began.elapsed().as_secs_f64());
        tell(&format!("{rows} rows took {all:.2} s, {reading:.2} s of it to read, on {}", gpu.name()));
        let summary = summary.text(&analysis, &basis, &scene, is_simulated);
        let Some((table, target)) = table.zip(target) else { return print(&(summary + "\n")) };
        table.finish()?;
        tell(&summary);
        remove_partials(&target, &provenance)
    }

    fn command(&self, scene: &Scene) -> String {
        let (measures, world) = (&scene.measures, &scene.world);
        let mut command = format!("stormo analyze {}{}", quoted_path(&self.file), column_options(&self.column));
        command.extend(self.fps.map(|fps| format!(" --fps {fps}")));
        command += &format!(" --set measures.group_distance={}", measures.group_distance);
        command += &format!(" --set measures.group_min={}", measures.group_min);
        if world.wraps() {
            command += &format!(" --set world.edges=wrap --set {}", quoted(format!("world.size={}", world.extent())));
        }
        command
    }
}

/// Why some measures will be empty, and how to get them.
fn advice(frames: &Frames, fps: Option<f64>) -> Option<&'static str> {
    if frames.has_velocities() {
        None
    } else if frames.count == 1 {
        Some("one frame gives no velocities; if it has more, name their column with --column frame=NAME")
    } else if !frames.has_ids() {
        Some("with no ids there are no velocities; name their column with --column id=NAME")
    } else {
        (!frames.has_times() && fps.is_none()).then_some("with no times, `time` and `speed` are left empty; give --fps")
    }
}

type Column = (&'static str, fn(&Measures) -> Option<f32>);

const SUMMED: [Column; 8] = [
    ("count", |all| Some(all.count as f32)),
    ("order", |all| all.order),
    ("milling", |all| all.milling),
    ("speed", |all| all.speed),
    ("neighbors", |all| all.neighbors),
    ("nearest_distance", |all| all.nearest_distance),
    ("groups", |all| Some(all.groups as f32)),
    ("largest_group", |all| all.largest_group),
];

/// One measure, over the frames that have it.
#[derive(Clone, Copy)]
struct Statistics {
    frames: u64,
    sum: f64,
    least: f32,
    most: f32,
}

#[derive(Default)]
struct Summary {
    frames: u64,
    times: Option<[f64; 2]>,
    /// For each of `SUMMED`.
    statistics: [Option<Statistics>; SUMMED.len()],
}

impl Summary {
    fn add(&mut self, row: Measured) {
        self.frames += 1;
        if let Some(time) = row.time {
            self.times.get_or_insert([time; 2])[1] = time;
        }
        for (statistics, (_, value)) in self.statistics.iter_mut().zip(SUMMED) {
            let Some(value) = value(&row.measures) else { continue };
            let Statistics { frames, sum, least, most } =
                statistics.unwrap_or(Statistics { frames: 0, sum: 0.0, least: value, most: value });
            *statistics = Some(Statistics {
                frames: frames + 1,
                sum: sum + f64::from(value),
                least: least.min(value),
                most: most.max(value),
            });
        }
    }

    fn text(&self, analysis: &Analysis, basis: &str, scene: &Scene, is_simulated: bool) -> String {
        let mut text = format!("{} frames", self.frames);
        text.extend(self.times.map(|[first, last]| format!(" from {first:.3} to {last:.3} s")));
        text.extend(analysis.animals().map(|animals| format!(", {animals} animals")));
        let Gaps { absences, frames_away, skipped_frames, unplaced_rows, without_velocity } = analysis.gaps();
        text += &match analysis.animals() {
            Some(_) => format!("\ngaps: {absences}, in which {frames_away} positions are missing"),
            None => "\ngaps: not known, with no ids".into(),
        };
        text += &format!("\nleft out: {skipped_frames} frames with no rows, {unplaced_rows} rows with no position,");
        text += &format!(" and from order, milling and speed {without_velocity} with no velocity");
        text += &format!("\n{basis}");
        let (distance, least) = (scene.measures.group_distance, scene.measures.group_min);
        text += &format!("\ngroups: at least {least} within {distance} m");
        text += if scene.world.wraps() { ", in a world that wraps" } else { "" };
        text += if is_simulated { " (the run's scene was found; --set changes it)" } else { " (--set changes it)" };
        text += &format!("\n{:18}{:>12}{:>12}{:>12}", "over the frames", "mean", "least", "most");
        for (statistics, (name, _)) in self.statistics.iter().zip(SUMMED) {
            text.extend(statistics.map(|Statistics { frames, sum, least, most }| {
                format!("\n  {name:16}{:12.4}{least:12.4}{most:12.4}", sum / frames as f64)
            }));
        }
        text
    }
}
