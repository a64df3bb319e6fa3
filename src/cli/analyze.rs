//! `stormo analyze`.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::options::Inputs;
use super::progress::Progress;
use super::reading::Reading;
use super::{interrupt, open_gpu, print, tell, values};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::read::{Frames, listed, scene_of_tracks};
use crate::io::rows::{self, Measured, Tallies};
use crate::io::{
    Analysis, Cells, Claim, OpenedTracks, Output, Provenance, Report, Rows, Study, TABLE_FORMATS, Table, Target,
    TrackFile, TrackOptions, quoted, quoted_path, remove_partials,
};
use crate::scene::Scene;

/// `--by-species` reads the file again for each.
const MOST_SPECIES: usize = 16;
/// Rows are handed to the table this many at a time.
const ROWS_PER_WRITE: usize = 1024;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Analyze {
    /// Tracks as Stormo or a tracker saved them, or a folder of TRex's files
    file: PathBuf,
    /// More tracks, to compare with the first
    other: Option<PathBuf>,
    /// Writes a page of plots to a .html file, with the figures that field studies take
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Prints that page's numbers as JSON, in place of the summary
    #[arg(long)]
    json: bool,
    /// Writes each frame's measures to a .csv or .parquet file, or with - to standard output
    #[arg(long, value_name = "FILE", conflicts_with = "other")]
    measures: Option<PathBuf>,
    /// Measures each species by itself
    #[arg(long, conflicts_with = "species")]
    by_species: bool,
    /// Sets what counts as a group, such as measures.group_distance=0.3, or a world that wraps; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::assignment)]
    set: Vec<(String, String)>,
    /// About how long the animals take to begin a turn [default: 0.5 s, or with no times 15 frames]
    #[arg(long, value_name = "S")]
    turn_span: Option<f64>,
    /// Frames a second, for a file with frames but no times
    #[arg(long, value_name = "N", value_parser = values::filmed_fps)]
    fps: Option<f64>,
    /// Picks the GPU whose name contains TEXT, or with @2 the second that `stormo adapters` lists
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

/// The table of `--measures`. It is made when the first file is open, since it records that file's scene.
struct MeasuresTable {
    target: Target,
    open: Option<(Table, Provenance)>,
    has_rows: bool,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let inputs = Inputs::new(self.files());
        let page = self.report.as_ref().map(|path| inputs.target("--report", path, &["html", "htm"])).transpose()?;
        let table = self.measures.as_ref().map(|path| inputs.target("--measures", path, &TABLE_FORMATS)).transpose()?;
        if self.json && table == Some(Target::Stdout) {
            return Err(Error::option(
                "--json and --measures - would both write to standard output; give the measures a file",
            ));
        } else if self.turn_span.is_some() && !self.has_figures() {
            return Err(Error::option("--turn-span has no effect without --report or --json; leave it out"));
        }
        let _claims = page.iter().chain(&table).map(Claim::take).collect::<Result<Vec<Claim>>>()?;
        // An output that cannot be written should fail now, and not after the work.
        page.iter().try_for_each(|page| Output::create(page).map(drop))?;

        let mut table = table.map(|target| MeasuresTable { target, open: None, has_rows: false });
        let report = match self.study_all(&mut table) {
            Err(error @ (Error::Interrupted | Error::Gpu(_))) => {
                if let Some((table, _)) = table.filter(|table| table.has_rows).and_then(|table| table.open) {
                    interrupt::keep_partial(table.close());
                }
                return Err(error);
            }
            report => report?,
        };
        page.iter().try_for_each(|page| page.save(report.to_html()))?;
        let summaries = report.studies.iter().map(|study| match report.studies.len() {
            1 => study.text(),
            _ => format!("{}\n{}", study.title(), study.text()),
        });
        let summary = Vec::from_iter(summaries).join("\n\n");
        if let Some(MeasuresTable { target, open: Some((table, provenance)), .. }) = table {
            table.finish()?;
            remove_partials(&target, &provenance)?;
            tell(&summary);
        } else if !self.json {
            print(&(summary + "\n"))?;
        }
        if self.json { print(&(report.to_json() + "\n")) } else { Ok(()) }
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.file].into_iter().chain(&self.other).map(PathBuf::as_path)
    }

    fn has_figures(&self) -> bool {
        self.json || self.report.is_some()
    }

    /// The options for reading are meant for the other file, if just one of two was written by Stormo.
    fn options_for_each(&self, files: &[TrackFile]) -> Result<Vec<TrackOptions>> {
        let all = TrackOptions { set: self.set.clone(), turn_span: self.turn_span, ..self.reading.options(self.fps) };
        let [first, second] = files else { return Ok(vec![all]) };
        let TrackOptions { set, turn_span, species, .. } = all.clone();
        let few = TrackOptions { set, turn_span, species, ..TrackOptions::default() };
        Ok(match (scene_of_tracks(first)?.is_some(), scene_of_tracks(second)?.is_some()) {
            (true, false) => vec![few, all],
            (false, true) => vec![all, few],
            _ => vec![all; 2],
        })
    }

    fn study_all(&self, table: &mut Option<MeasuresTable>) -> Result<Report> {
        let (mut report, gpu) = (Report::default(), OnceCell::<Gpu>::new());
        let gpu = || {
            gpu.get()
                .cloned()
                .map_or_else(|| open_gpu(self.adapter.as_deref()).inspect(|open| _ = gpu.set(open.clone())), Ok)
        };
        // A few animals are measured on the CPU, but a wrong name should not pass unseen.
        self.adapter.iter().try_for_each(|_| gpu().map(drop))?;
        let files: Vec<TrackFile> = self.files().map(TrackFile::at).collect();
        let all_options = self.options_for_each(&files)?;
        // A rate is refused only once every file that is given it has turned out to have times of its own.
        let mut may_use_fps = all_options.iter().filter(|options| options.fps.is_some()).count();
        for (file, options) in files.into_iter().zip(all_options) {
            let began = Instant::now();
            let tracks = OpenedTracks::new(&file, &options)?;
            if let Err(unused) = tracks.tracker.frames.check_fps_is_used() {
                may_use_fps -= 1;
                if may_use_fps == 0 {
                    return Err(unused);
                }
            }
            if !self.by_species {
                report.studies.push(self.study(Analysis::new(tracks, gpu)?, &options, table, began)?);
                continue;
            }
            for species in species_of(&tracks.tracker.frames, &file)? {
                let (options, began) = (TrackOptions { species: Some(species), ..options.clone() }, Instant::now());
                report.studies.push(self.study(
                    Analysis::new(OpenedTracks::new(&file, &options)?, gpu)?,
                    &options,
                    table,
                    began,
                )?);
            }
        }
        Ok(report)
    }

    fn study(
        &self,
        mut analysis: Analysis,
        options: &TrackOptions,
        table: &mut Option<MeasuresTable>,
        began: Instant,
    ) -> Result<Study> {
        let (frames, scene, opening_time) = (&analysis.tracks.tracker.frames, &analysis.tracks.scene, began.elapsed());
        let species = options.species.as_deref().filter(|_| self.by_species);
        interrupt::check()?;
        if let Some(MeasuresTable { target, open: open @ None, .. }) = table {
            let provenance = Provenance::on(&analysis.device(), scene, &self.command(scene));
            *open = Some((Table::create(target, columns(species, &[]), Some(&provenance))?, provenance));
        }
        if let Some(advice) = advice(frames) {
            tell(&format!("warning: {advice}"));
        }
        let (progress, rows, mut unwritten) =
            (Progress::of(frames.count, "measuring", "frames"), frames.rows, Vec::new());
        let mut write = |unwritten: &mut Vec<Measured>| {
            progress.count(unwritten.len() as u32);
            let Some(MeasuresTable { open: Some((table, _)), has_rows, .. }) = table else {
                unwritten.clear();
                return Ok(());
            };
            *has_rows |= !unwritten.is_empty();
            table.write(columns(species, &std::mem::take(unwritten)))
        };
        let at_once = (ROWS_PER_WRITE / frames.most_rows.max(1) as usize).max(1);
        let on_row = |row: Measured| {
            unwritten.push(row);
            if unwritten.len() < at_once { Ok(()) } else { write(&mut unwritten) }
        };
        let study = Study::new(&mut analysis, options, self.has_figures(), on_row, &interrupt::check);
        let study = write(&mut unwritten).and(study)?;
        drop(progress);
        let (reading, all) = ((opening_time + analysis.reading_time).as_secs_f64(), began.elapsed().as_secs_f64());
        tell(&format!("{rows} rows took {all:.2} s, {reading:.2} s of it to read, on {}", analysis.device()));
        Ok(study)
    }

    fn command(&self, scene: &Scene) -> String {
        let (measures, world) = (&scene.measures, &scene.world);
        let mut command =
            format!("stormo analyze {}{}", quoted_path(&self.file), self.reading.options(self.fps).words("--fps"));
        command.extend(self.by_species.then_some(" --by-species"));
        command += &format!(" --set measures.group_distance={}", measures.group_distance);
        command += &format!(" --set measures.group_min={}", measures.group_min);
        if world.wraps() {
            command += &format!(" --set world.edges=wrap --set {}", quoted(format!("world.size={}", world.extent())));
        }
        command
    }
}

fn columns(species: Option<&str>, measured: &[Measured]) -> Rows<'static> {
    let species = species.map(|name| ("species", Cells::Text(vec![name.into(); measured.len()])));
    species.into_iter().chain(rows::measures(Tallies::default(), measured)).collect()
}

fn species_of(frames: &Frames, file: &TrackFile) -> Result<Vec<String>> {
    let names = &frames.names.species.names;
    if names.iter().all(|name| name.is_empty()) {
        Err(file.refuse("it names no species; name their column with --column species=NAME".into()))
    } else if names.len() > MOST_SPECIES {
        Err(file.refuse(format!("it has over {MOST_SPECIES} species; choose one of {} with --species", listed(names))))
    } else if file.is_pipe() {
        Err(file.refuse("--by-species reads it once for each, so save it as a file".into()))
    } else {
        Ok(names.iter().map(ToString::to_string).collect())
    }
}

/// Why some measures will be empty, and how to get them.
fn advice(frames: &Frames) -> Option<&'static str> {
    if frames.has_velocities() {
        None
    } else if frames.count == 1 {
        Some("one frame gives no velocities; if it has more, name their column with --column frame=NAME")
    } else if !frames.has_ids {
        Some("with no ids there are no velocities; name their column with --column id=NAME")
    } else {
        (!frames.has_times() && frames.about.fps.is_none())
            .then_some("with no times, `time` and `speed` are left empty; give --fps")
    }
}
