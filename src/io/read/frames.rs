//! Reads a track file frame by frame.
//!
//! A file whose rows are in order is read twice, first to survey it, and is never held in memory. Any other file is read
//! into memory and sorted.

use super::Reading;
use super::about::{About, Unit, listed};
use super::columns::{COLUMNS, Columns, Field};
use super::entries::{Entries, Entry, Names, Sample};
use super::file::TrackFile;
use super::ids::likely_id_column;
use super::options::{LAYOUTS, TrackOptions};
use super::source::Source;
use super::survey::Survey;
use super::zeros::{LostAtZero, is_zero};
use crate::error::{Error, Result};
use crate::io::quoted;
use crate::message::suggest;

pub(crate) struct Frame {
    /// The value of the column `step`, or else of `frame`. In a file with neither, this is `index`.
    pub step: i64,
    pub time: Option<f64>,
    /// Counts frames from 0, including those that the file skips.
    pub index: i64,
    /// Whether only `time` tells frames apart, and the next frame comes after less than a fifth of the usual interval.
    pub is_close_to_next: bool,
    /// The boids that have a position, in order of id.
    pub samples: Vec<Sample>,
    pub predators: Vec<Sample>,
    /// How many rows of boids have no position.
    pub rows_without_position: u64,
}

pub(crate) struct Frames {
    pub rows: u64,
    pub count: u64,
    pub most_rows: u64,
    /// Whether all its animals have one z.
    pub is_flat: bool,
    /// Whether any animal has an id.
    pub has_ids: bool,
    /// The highest id that is a number of up to 31 bits.
    pub highest_id: Option<u32>,
    pub about: About,
    pub names: Names,
    file: TrackFile,
    options: TrackOptions,
    entries: Entries,
    /// All the rows, if they had to be sorted.
    held: Option<std::vec::IntoIter<Entry>>,
    lost: LostAtZero,
    /// The index of the only species that is read.
    species: Option<u32>,
    /// The first row of the next frame.
    ahead: Option<Entry>,
    /// The usual difference of the clock from one frame to the next.
    interval: f64,
    index: i64,
}

/// Refuses values that no file could be read with.
pub(super) fn check_options(options: &TrackOptions) -> Result<()> {
    let refuse = |why: String| Err(Error::option(why));
    if let Some((column, _)) = options.columns.iter().find(|(column, _)| !COLUMNS.contains(&column.as_str())) {
        return refuse(format!("no column `{column}` is read; {}", suggest(column, COLUMNS)));
    } else if let Some(layout) = options.layout.as_ref().filter(|layout| !LAYOUTS.contains(&layout.as_str())) {
        return refuse(format!("no layout is named `{layout}`; {}", suggest(layout, &LAYOUTS)));
    }
    let numbers = [
        ("fps", options.fps, 1e-6..=1e6),
        ("scale", options.scale, 1e-12..=1e6),
        ("likelihood", options.likelihood, 0.0..=1.0),
        ("turn-span", options.turn_span, 1e-6..=1e9),
    ];
    for (name, number, range) in numbers {
        if let Some(number) = number.filter(|number| !range.contains(number)) {
            return refuse(format!("--{name} must be from {} to {}, not {number}", range.start(), range.end()));
        }
    }
    Ok(())
}

/// `None` if the rows are not in order.
fn survey_in_order(entries: &mut Entries) -> Reading<Option<Survey>> {
    let mut survey = Survey::default();
    while let Some(entry) = entries.next()? {
        if !survey.add(&entry) {
            return Ok(None);
        }
    }
    Ok(Some(survey))
}

impl Frames {
    pub fn open(file: &TrackFile, options: &TrackOptions) -> Result<Self> {
        check_options(options)?;
        Columns::open(file, options)
            .and_then(|opened| Self::start(opened, file, options))
            .map_err(|why| file.refuse(why))
    }

    pub(super) fn start(opened: (Columns, Box<dyn Source>), file: &TrackFile, options: &TrackOptions) -> Reading<Self> {
        let (mut entries, mut surveyed, mut held) = (Entries::new(opened)?, None, None);
        if !file.is_pipe() {
            surveyed = survey_in_order(&mut entries)?;
            let names = std::mem::take(&mut entries.names);
            // Some layouts hold all their points, and should not do so twice over.
            drop(entries);
            entries = Entries::new(Columns::open(file, options)?)?;
            entries.names = names;
        }
        let survey = match surveyed {
            Some(survey) => survey,
            None => {
                let mut all = std::iter::from_fn(|| entries.next().transpose()).collect::<Reading<Vec<Entry>>>()?;
                all.sort_by(|one, other| one.clock.total_cmp(&other.clock));
                let mut survey = Survey::default();
                all.iter().for_each(|entry| _ = survey.add(entry));
                held = Some(all.into_iter());
                survey
            }
        };
        let columns = &entries.columns;
        let is_simulated = columns.has(Field::Role) && columns.has(Field::Vx);
        let is_assumed_meters = columns.lacks_unit() && columns.about.unit == Unit::Meters && options.scale.is_none();
        if is_assumed_meters && !is_simulated && survey.looks_like_degrees() && !columns.has(Field::Vx) {
            return Err(
                "its x and y look like a longitude and a latitude; give --layout gps if so, or else --scale 1".into()
            );
        }
        let mut frames = Self {
            rows: survey.counts.rows,
            count: survey.counts.frames,
            most_rows: survey.counts.most_rows,
            is_flat: survey.is_flat(),
            has_ids: survey.tracked > 0 || columns.has(Field::Id) && survey.untracked == 0,
            highest_id: survey.highest_id,
            about: columns.about.clone(),
            names: entries.names.clone(),
            interval: survey.counts.usual_interval(columns.clock() == Some(Field::Step)),
            lost: if is_simulated { LostAtZero::default() } else { survey.zeros.finish() },
            species: options.species.as_ref().map(|name| species_named(&entries.names, name)).transpose()?,
            file: file.clone(),
            options: options.clone(),
            entries,
            held,
            ahead: None,
            index: 0,
        };
        frames.note_assumptions(survey.untracked);
        frames.ahead = frames.next_entry()?;
        Ok(frames)
    }

    fn note_assumptions(&mut self, untracked: u64) {
        let (has_times, about) = (self.has_times(), &mut self.about);
        let fps = self.options.fps.or(self.options.output_fps.filter(|_| about.fps.is_none()));
        match (fps, about.fps) {
            _ if has_times => {}
            (Some(given), Some(own)) if given != own => {
                about.note(format!("{given} frames a second, in place of its own {own}"))
            }
            (Some(given), _) => about.note(format!("{given} frames a second")),
            (None, Some(own)) => about.note(format!("it gives {own} frames a second")),
            (None, None) => {}
        }
        if !has_times {
            about.fps = fps.or(about.fps);
        }
        if !self.is_flat && !self.entries.columns.has(Field::Role) {
            about.note(if self.options.is_z_up { "its z is up" } else { "its y is taken to be up (--up z)" });
        }
        if !self.lost.is_empty() {
            about.note("an animal that jumps to 0, 0 and back is lost there");
        }
        if untracked > 0 && self.has_ids {
            about.note(format!("{untracked} points have no track, and so no velocity"));
        }
    }

    /// Whether `--fps` was given to a file whose own times leave it no effect.
    fn ignores_fps(&self) -> bool {
        self.has_times() && self.options.fps.is_some() && self.about.fps.is_none()
    }

    pub fn check_fps_is_used(&self) -> Result<()> {
        match self.ignores_fps() {
            true => Err(self.refuse(
                "it has times of its own, so the rate that --fps gives it would have no effect; leave that out".into(),
            )),
            false => Ok(()),
        }
    }

    /// How much a frame's `step` usually differs from the next one's, in a file with no times.
    pub fn usual_step(&self) -> f64 {
        self.interval
    }

    pub fn has_times(&self) -> bool {
        self.entries.columns.has(Field::Time)
    }

    /// Whether only `time` tells its frames apart.
    pub fn is_timed(&self) -> bool {
        self.entries.columns.clock() == Some(Field::Time)
    }

    /// If a column with another name seems to hold the ids, the `--column` option that would read it.
    pub fn likely_id_option(&self) -> Option<String> {
        // Errors are dropped here, since the main reading reports them.
        let name = (!self.file.is_pipe()).then(|| likely_id_column(&self.file, &self.options))?.ok()??;
        Some(format!("--column {}", quoted(format!("id={name}"))))
    }

    pub fn has_id_column(&self) -> bool {
        self.entries.columns.has(Field::Id)
    }

    pub fn has_velocities(&self) -> bool {
        self.entries.columns.has(Field::Vx)
    }

    pub fn has_neighbors(&self) -> bool {
        self.entries.columns.has(Field::Neighbors)
    }

    pub fn path(&self) -> &std::path::Path {
        &self.file.path
    }

    pub fn refuse(&self, why: String) -> Error {
        self.file.refuse(why)
    }

    fn next_entry(&mut self) -> Reading<Option<Entry>> {
        match &mut self.held {
            Some(held) => Ok(held.next()),
            None => self.entries.next(),
        }
    }

    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        self.ahead.map(|first| self.frame_from(first).map_err(|why| self.refuse(why))).transpose()
    }

    fn frame_from(&mut self, first: Entry) -> Reading<Frame> {
        let (step, index) = (first.step.unwrap_or(self.index), self.index);
        let mut frame = Frame {
            step,
            time: None,
            index,
            is_close_to_next: false,
            samples: Vec::with_capacity(self.most_rows.min(1 << 24) as usize),
            predators: Vec::new(),
            rows_without_position: 0,
        };
        while let Some(entry) = self.ahead.filter(|entry| entry.clock == first.clock) {
            frame.time = frame.time.or(entry.time);
            let is_lost = |sample: &Sample| is_zero(sample.position) && self.lost.has(sample.id, entry.clock);
            match entry.sample {
                sample if !entry.is_boid => frame.predators.extend(sample),
                _ if self.species.is_some_and(|species| species != entry.species) => {}
                Some(sample) if !is_lost(&sample) => frame.samples.push(sample),
                _ => frame.rows_without_position += 1,
            }
            self.ahead = self.next_entry()?;
        }
        let passed = self.ahead.map_or(0.0, |next| (next.clock - first.clock) / self.interval);
        frame.is_close_to_next = self.is_timed() && self.ahead.is_some() && passed < 0.2;
        self.index += (passed.round() as i64).clamp(1, u32::MAX.into());

        frame.samples.sort_by_key(|sample| sample.id);
        if let Some([one, other]) = frame.samples.array_windows().find(|[one, other]| one.id == other.id) {
            return Err(format!(
                "{}s {} and {} have the same id in the same frame; name the right columns with --column id=NAME and \
                 --column frame=NAME",
                self.entries.columns.row_word, one.line, other.line
            ));
        }
        let has_new_names = self.entries.names.species.names.len() > self.names.species.names.len();
        if frame.samples.len() as u64 > self.most_rows || has_new_names {
            return Err("it changed while it was read; wait until it is whole".into());
        }
        Ok(frame)
    }
}

/// Whether a name in a file is the one that the user gave. Stormo writes a `'` before a name that looks like a formula.
pub(super) fn is_species(name: &str, wanted: &str) -> bool {
    name == wanted || name.trim_start_matches('\'').eq_ignore_ascii_case(wanted.trim())
}

fn species_named(names: &Names, wanted: &str) -> Reading<u32> {
    let names = &names.species.names;
    let found = names.iter().position(|name| **name == *wanted);
    let found = found.or_else(|| names.iter().position(|name| is_species(name, wanted)));
    found.map(|index| index as u32).ok_or_else(|| match &names[..] {
        [only] if only.is_empty() => "it names no species; name their column with --column species=NAME".into(),
        _ => format!("it has no species `{wanted}`; choose from {}", listed(names)),
    })
}
