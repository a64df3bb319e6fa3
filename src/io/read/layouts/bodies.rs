//! Layouts that have a row of numbers for each frame, in which each animal is one or more body parts.

use glam::DVec3;

use super::points::{self, Has, Id, Point};
use crate::io::read::Reading;
use crate::io::read::about::{About, listed, shown};
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{LongTable, Row, Source};
use crate::message::suggest;

/// Of body parts in one frame.
pub(super) const MOST_PARTS: u64 = 4_000_000;

/// Where a body part's numbers are in a row.
#[derive(Clone)]
pub(super) struct Part {
    pub x: usize,
    pub y: usize,
    pub z: Option<usize>,
    /// Its likelihood's place, and the least that counts as found.
    pub likelihood: Option<(usize, f64)>,
}

impl Part {
    /// With its coordinates side by side.
    pub fn at(x: usize, has_depth: bool) -> Self {
        Self { x, y: x + 1, z: has_depth.then_some(x + 2), likelihood: None }
    }

    /// `None` if it is lost.
    pub fn position(&self, number: impl Fn(usize) -> Reading<f64>) -> Reading<Option<DVec3>> {
        let position = DVec3::new(number(self.x)?, number(self.y)?, self.z.map_or(Ok(0.0), &number)?);
        let is_likely = match self.likelihood {
            Some((index, least)) => number(index)? >= least && position != DVec3::ZERO,
            None => true,
        };
        Ok((is_likely && position.is_finite()).then_some(position))
    }
}

/// Finds the middle of an animal's parts. The mean of just those that are found would jump whenever one was lost, so a
/// lost part is taken to be where it last was, relative to the others.
#[derive(Default)]
pub(super) struct Middle {
    /// From the middle to each part, when that was last found.
    offsets: Vec<Option<DVec3>>,
}

impl Middle {
    /// Takes each part's position in the next frame.
    pub fn of(&mut self, parts: &[Option<DVec3>]) -> Option<DVec3> {
        self.offsets.resize(parts.len(), None);
        let by_offsets =
            || mean(parts.iter().zip(&self.offsets).filter_map(|(part, offset)| Some((*part)? - (*offset)?)));
        let is_whole = parts.iter().all(Option::is_some);
        let Some(middle) = (!is_whole).then(by_offsets).flatten().or_else(|| mean(parts.iter().flatten().copied()))
        else {
            // It may face another way when it is found again.
            self.offsets.clear();
            return None;
        };
        for (offset, part) in self.offsets.iter_mut().zip(parts) {
            *offset = part.map(|part| part - middle).or(*offset);
        }
        Some(middle)
    }
}

fn mean(points: impl Iterator<Item = DVec3>) -> Option<DVec3> {
    let (sum, count) = points.fold((DVec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Which of a file's body parts `--part` chooses. It notes the choice.
pub(super) fn chosen_parts(names: &[&str], options: &TrackOptions, about: &mut About) -> Reading<Vec<bool>> {
    let is_same = |one: &str, other: &str| one.trim().to_lowercase() == other.trim().to_lowercase();
    if let Some(unknown) = options.parts.iter().find(|wanted| !names.iter().any(|name| is_same(name, wanted))) {
        let known: Vec<String> = names.iter().take(50).map(|name| shown(name)).collect();
        let advice = suggest(unknown, &Vec::from_iter(known.iter().map(String::as_str)));
        return Err(format!("--part {unknown}: it has no such body part; {advice}"));
    }
    let is_chosen = |name: &str| options.parts.is_empty() || options.parts.iter().any(|wanted| is_same(name, wanted));
    let chosen: Vec<&&str> = names.iter().filter(|name| is_chosen(name)).collect();
    about.note(match chosen.len() {
        1 => format!("an animal is at its {}", listed(chosen)),
        _ => format!("an animal is at the middle of its {} (--part chooses)", listed(chosen)),
    });
    Ok(names.iter().map(|name| is_chosen(name)).collect())
}

pub(super) struct Animal {
    pub id: Id,
    pub parts: Vec<Part>,
}

/// One frame of a file.
pub(super) struct Numbers {
    pub line: u64,
    pub frame: f64,
    pub time: f64,
    pub values: Vec<f64>,
}

/// Gives a file's frames in turn.
pub(super) struct Rows {
    /// What a `line` counts.
    pub word: &'static str,
    pub next: Box<dyn FnMut() -> Reading<Option<Numbers>>>,
}

impl Rows {
    /// Numbers the frames from 0.
    pub fn counted(mut next: impl FnMut() -> Reading<Option<Vec<f64>>> + 'static) -> Self {
        let mut line = 0;
        let next = move || {
            line += 1;
            Ok(next()?.map(|values| Numbers { line, frame: (line - 1) as f64, time: f64::NAN, values }))
        };
        Self { word: "row", next: Box::new(next) }
    }

    /// Reads the cells that hold some animals. `clock` gives a row's frame and time, from it and its number from 0.
    pub fn of_source(
        mut source: Box<dyn Source>,
        animals: &[Animal],
        clock_columns: &[usize],
        clock: impl Fn(&Row, f64) -> Reading<(f64, f64)> + 'static,
    ) -> Self {
        let of_part = |part: &Part| [Some(part.x), Some(part.y), part.z, part.likelihood.map(|(index, _)| index)];
        let used: Vec<usize> = animals.iter().flat_map(|animal| &animal.parts).flat_map(of_part).flatten().collect();
        source.select(&[&used, clock_columns].concat());
        let (word, width) = (source.row_word(), used.iter().max().map_or(0, |last| last + 1));
        let (mut row, mut rows_read) = (Row::default(), 0.0);
        let next = move || {
            if !source.next_row(&mut row)? {
                return Ok(None);
            }
            let ((frame, time), mut values) = (clock(&row, rows_read)?, vec![f64::NAN; width]);
            for index in &used {
                values[*index] = row.number(*index)?;
            }
            rows_read += 1.0;
            Ok(Some(Numbers { line: row.line, frame, time, values }))
        };
        Self { word, next: Box::new(next) }
    }
}

pub(super) fn table(about: About, has_times: bool, animals: Vec<Animal>, mut rows: Rows) -> Reading<LongTable> {
    if animals.is_empty() {
        return Err("it holds no animals; track some, and save it again".into());
    }
    let has =
        Has { times: has_times, depth: animals.iter().flat_map(|animal| &animal.parts).any(|part| part.z.is_some()) };
    let mut middles: Vec<Middle> = animals.iter().map(|_| Middle::default()).collect();
    let (mut ahead, mut found) = (Vec::new(), Vec::new());
    Ok(points::table(about, has, rows.word, move || {
        if ahead.is_empty()
            && let Some(Numbers { line, frame, time, values }) = (rows.next)()?
        {
            let number = |index: usize| values.get(index).copied().ok_or("its rows are shorter than its header".into());
            for (animal, middle) in animals.iter().zip(&mut middles).rev() {
                found.clear();
                for part in &animal.parts {
                    found.push(part.position(number)?);
                }
                ahead.push(Point { line, frame, time, id: animal.id.clone(), position: middle.of(&found) });
            }
        }
        Ok(ahead.pop())
    }))
}
