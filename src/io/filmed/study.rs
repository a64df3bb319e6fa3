//! All that `analyze` finds in one file, or in one species of it.

use serde::Serialize;
use serde::ser::Serializer;

use super::analysis::Analysis;
use super::figures::Figures;
use super::film::Film;
use super::recorder::Recorder;
use super::summary::{Statistics, Summary};
use crate::error::Result;
use crate::io::read::{Gaps, TrackOptions, shown};
use crate::io::rows::Measured;

/// In seconds, and in frames. The first suits starlings and most fish, and is used unless it is too few frames.
const USUAL_TURN_SPAN: (f64, f64) = (0.5, 15.0);
const FEWEST_FRAMES_IN_A_SPAN: f64 = 2.0;
/// For the picture of the paths.
const ANIMALS_DRAWN: u64 = 60;
const POINTS_DRAWN: u64 = 12_000;

#[derive(Serialize)]
pub(crate) struct Study {
    pub(super) file: String,
    pub(super) species: Option<String>,
    pub(super) layout: &'static str,
    pub(super) assumed: Vec<String>,
    pub(super) dimensions: u32,
    pub(super) length_unit: &'static str,
    pub(super) time_unit: &'static str,
    pub(super) frames: u64,
    /// Of the first frame and the last.
    pub(super) times: [f64; 2],
    /// `None` with no ids.
    pub(super) animals: Option<usize>,
    pub(super) gaps: Gaps,
    pub(super) velocities: &'static str,
    pub(super) groups: String,
    pub(super) frames_per_point: u64,
    #[serde(serialize_with = "as_map")]
    pub(super) measures: Vec<(&'static str, Statistics)>,
    /// `None` unless they were asked for.
    pub(super) figures: Option<Figures>,
    #[serde(skip)]
    pub(super) paths: Vec<Vec<[f64; 2]>>,
    #[serde(skip)]
    pub(super) is_y_down: bool,
}

fn as_map<S: Serializer>(pairs: &[(&str, Statistics)], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, statistics)| (name, statistics)))
}

impl Study {
    /// Measures every frame, and hands each one's row to `on_row`. `check_interrupt` is asked often.
    pub fn new(
        analysis: &mut Analysis,
        options: &TrackOptions,
        has_figures: bool,
        mut on_row: impl FnMut(Measured) -> Result<()>,
        check_interrupt: &dyn Fn() -> Result<()>,
    ) -> Result<Self> {
        analysis.recorder = has_figures.then(|| Recorder::new(&analysis.tracks.tracker.frames));
        let mut summary = Summary::new(analysis.tracks.tracker.frames.count);
        while let Some(row) = analysis.next_row()? {
            summary.add(&row);
            on_row(row)?;
            check_interrupt()?;
        }
        let mut study = Self::of_summary(analysis, options, &summary);
        if let Some(recorder) = analysis.recorder.take() {
            let ((recording, extent, changed_ids), tracks) = (recorder.finish()?, &analysis.tracks);
            let name_of = |id: u32| match changed_ids.get(&id) {
                Some(own) => tracks.tracker.frames.names.of_id(*own).map_or(own.to_string(), ToString::to_string),
                None => id.to_string(),
            };
            let usual_span = if study.time_unit == "s" { USUAL_TURN_SPAN.0 } else { USUAL_TURN_SPAN.1 };
            let film = Film {
                recording: &recording,
                space: analysis.space(),
                group_distance: tracks.has_group_distance.then_some(tracks.scene.measures.group_distance.into()),
                turn_span: options.turn_span.unwrap_or(usual_span).max(FEWEST_FRAMES_IN_A_SPAN * recording.interval()),
                mean_speed: extent.mean_speed(),
                name_of: &name_of,
                check_interrupt,
            };
            (study.figures, study.paths) = (Some(film.figures()?), film.paths_from_above(ANIMALS_DRAWN, POINTS_DRAWN)?);
        }
        Ok(study)
    }

    fn of_summary(analysis: &Analysis, options: &TrackOptions, summary: &Summary) -> Self {
        let (tracker, scene) = (&analysis.tracks.tracker, &analysis.tracks.scene);
        let (frames, length_unit) = (&tracker.frames, tracker.frames.about.unit.symbol());
        let (least, distance) = (scene.measures.group_min, scene.measures.group_distance);
        let mut groups = format!("at least {least} within {distance} {length_unit}");
        groups += if scene.world.wraps() { ", in a world that wraps" } else { "" };
        groups += if analysis.tracks.has_own_scene {
            " (the run's scene was found; --set changes it)"
        } else {
            " (--set changes it)"
        };
        Self {
            file: frames.path().display().to_string(),
            species: options.species.clone(),
            layout: frames.about.layout,
            assumed: frames.about.notes.clone(),
            dimensions: if frames.is_flat { 2 } else { 3 },
            length_unit,
            time_unit: if frames.has_times() || frames.about.fps.is_some() { "s" } else { "frames" },
            frames: summary.frames,
            times: summary.times,
            animals: tracker.animals(),
            gaps: tracker.gaps.clone(),
            velocities: if frames.has_velocities() { "the file's own" } else { "taken from the positions" },
            groups,
            frames_per_point: summary.frames_per_point,
            measures: summary.statistics().collect(),
            figures: None,
            paths: Vec::new(),
            is_y_down: frames.about.is_y_down,
        }
    }

    /// The file's name, and the species if it is of just one.
    pub fn title(&self) -> String {
        let name = std::path::Path::new(&self.file)
            .file_name()
            .map_or(self.file.as_str().into(), |name| name.to_string_lossy());
        self.species.as_ref().map_or(name.to_string(), |species| format!("{name}: {}", shown(species)))
    }

    /// The summary that the command prints.
    pub fn text(&self) -> String {
        let mut text = format!("{} frames", self.frames);
        if self.time_unit == "s" && self.frames > 0 {
            text += &format!(" from {:.3} to {:.3} s", self.times[0], self.times[1]);
        }
        text.extend(self.animals.map(|animals| format!(", {animals} animals")));
        let Gaps { absences, frames_away, skipped_frames, unplaced_rows, without_velocity } = &self.gaps;
        text += &match self.animals {
            Some(_) => format!("\ngaps: {absences}, in which {frames_away} positions are missing"),
            None => "\ngaps: not known, with no ids".into(),
        };
        text += &format!("\nleft out: {skipped_frames} frames with no rows, {unplaced_rows} rows with no position,");
        text += &format!(" and from order, milling and speed {without_velocity} with no velocity");
        text += &format!("\nread as {}, in {}D; velocities are {}", self.layout, self.dimensions, self.velocities);
        text.extend(self.assumed.iter().map(|note| format!("\n  {note}")));
        text +=
            &format!("\ngroups: {}\n{:18}{:>12}{:>12}{:>12}", self.groups, "over the frames", "mean", "least", "most");
        for (name, Statistics { mean, least, most, .. }) in &self.measures {
            // Four decimals would show a microscope's lengths as 0, and make a migration's too wide.
            let cell = |number: &f64| {
                if *most > 0.0 && !(0.01..1e6).contains(most) {
                    format!("{number:12.3e}")
                } else {
                    format!("{number:12.4}")
                }
            };
            text += &format!("\n  {name:16}{}", [mean, least, most].map(cell).concat());
        }
        text
    }
}
