//! A table with a row for each animal in each frame, under Stormo's names for its columns or under other usual ones.

use std::collections::HashSet;

use super::pedestrians;
use super::sheet::Sheet;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit, listed, shown};
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{Heading, LongTable, find_key};

pub(super) const NAME: &str = "a long table";

/// Other names for columns, as `Heading::key` gives them, with the surest first.
pub(super) const IDS: [&str; 24] = [
    "trackid",
    "individuallocalidentifier",
    "individualid",
    "animalid",
    "fishid",
    "birdid",
    "agentid",
    "objectid",
    "personid",
    "persid",
    "pedid",
    "pedestrianid",
    "particleid",
    "trajectoryid",
    "identity",
    "track",
    "individual",
    "animal",
    "fish",
    "bird",
    "agent",
    "object",
    "particle",
    "trajectory",
];
pub(super) const FRAMES: [&str; 9] =
    ["frame", "frameidx", "frameindex", "frameid", "framenumber", "framenum", "frameno", "frames", "fr"];
pub(super) const TIMES: [&str; 7] = ["time", "timestamp", "datetime", "times", "timesec", "seconds", "t"];
/// A name's last word may be one of these units.
const UNITS: [&str; 8] = ["m", "cm", "mm", "um", "km", "px", "pixels", "pixel"];
/// A pair of columns with one of these words, or that begins with one of these letters, is no position.
const OTHER_VECTORS: [&str; 10] = ["vel", "speed", "acc", "head", "dir", "flow", "err", "std", "size", "force"];
const OTHER_PREFIXES: [&str; 6] = ["vx", "v_x", "ax", "a_x", "dx", "d_x"];

fn has(headings: &[Heading], name: &str) -> bool {
    headings.iter().any(|heading| heading.name == name)
}

/// Whether it has `x` and `y`, and every column that the user named.
pub(super) fn has_plain_axes(headings: &[Heading], options: &TrackOptions) -> bool {
    let axes = ["x", "y"].into_iter().filter(|axis| options.name_of(axis).is_none());
    axes.chain(options.columns.iter().map(|(_, name)| name.as_str()))
        .all(|name| has(headings, &Heading::new(name).name))
}

/// The names of an x, a y and perhaps a z column, which differ only in that letter.
pub(super) struct Axes {
    pub names: [Option<String>; 3],
    /// What is before the letter, and what is after it.
    pub around: (String, String),
}

/// Each set of columns that could hold positions.
pub(super) fn axes_in(headings: &[Heading]) -> Vec<Axes> {
    let names: HashSet<&str> = headings.iter().map(|heading| heading.name.as_str()).collect();
    let is_other = |name: &str| {
        OTHER_VECTORS.iter().any(|word| name.contains(word))
            || OTHER_PREFIXES.iter().any(|start| name.starts_with(start))
    };
    let axes = |name: &str| {
        name.match_indices('x').find_map(|(place, _)| {
            let (before, after) = (&name[..place], &name[place + 1..]);
            let names = ["x", "y", "z"]
                .map(|axis| Some(format!("{before}{axis}{after}")).filter(|own| names.contains(own.as_str())));
            names[1].is_some().then(|| Axes { names, around: (before.into(), after.into()) })
        })
    };
    headings
        .iter()
        .map(|heading| heading.name.as_str())
        .filter(|name| name.len() <= 100 && !is_other(name))
        .filter_map(axes)
        .collect()
}

/// Those that the user's `--column x=` names, or else all.
fn wanted_axes(headings: &[Heading], options: &TrackOptions) -> Vec<Axes> {
    let wanted = options.name_of("x").map(|name| Heading::new(name).name);
    axes_in(headings).into_iter().filter(|axes| wanted.is_none() || axes.names[0] == wanted).collect()
}

pub(super) fn has_any_axes(headings: &[Heading], options: &TrackOptions) -> bool {
    let has_named = options.columns.iter().all(|(_, name)| has(headings, &Heading::new(name).name));
    has_named && !wanted_axes(headings, options).is_empty()
}

pub(super) fn read(sheet: Sheet, options: &TrackOptions) -> Reading<LongTable> {
    let Sheet { source, headings, top_lines, .. } = sheet;
    let mut table = LongTable { source, headings, renames: Vec::new(), about: About::new(NAME, Unit::Meters) };
    if !has_plain_axes(&table.headings, options) {
        choose_axes(&mut table, options)?;
    }
    choose_clock_and_id(&mut table, options);
    let taken = table.renames.iter().filter(|(column, _)| options.name_of(column).is_none());
    let taken: Vec<String> = taken.map(|(column, name)| format!("`{}` as {column}", shown(name))).collect();
    if !taken.is_empty() {
        table.about.note(format!("with {} (--column chooses others)", taken.join(", ")));
    }
    pedestrians::adapt(&mut table, &top_lines, options);
    Ok(table)
}

fn choose_axes(table: &mut LongTable, options: &TrackOptions) -> Reading<()> {
    let candidates = wanted_axes(&table.headings, options);
    let [Axes { names, around: (_, after) }] = &candidates[..] else {
        let names = listed(candidates.iter().filter_map(|axes| axes.names[0].as_ref()));
        return Err(format!("its positions could be in any of {names}; choose one with --column x=NAME"));
    };
    let last_word = after.rsplit(['_', '.', ' ', '-']).next().filter(|word| UNITS.contains(word));
    for (column, name) in ["x", "y", "z"].into_iter().zip(names) {
        let Some(name) = name else { continue };
        for heading in table.headings.iter_mut().filter(|heading| heading.name == *name && heading.unit.is_empty()) {
            heading.unit = last_word.unwrap_or_default().into();
        }
        table.renames.push((column, name.clone()));
    }
    Ok(())
}

/// Other names count only where Stormo's own are missing, so that a further column never changes how a file is read.
fn choose_clock_and_id(table: &mut LongTable, options: &TrackOptions) {
    let headings = &table.headings;
    let is_given = |column: &str| has(headings, column) || options.name_of(column).is_some();
    let is_named =
        |index: &usize| options.columns.iter().any(|(_, name)| Heading::new(name).name == headings[*index].name);
    let name = |keys: &[&str]| {
        find_key(headings, keys).filter(|index| !is_named(index)).map(|index| headings[index].name.clone())
    };
    let mut has_clock = ["frame", "step", "time"].into_iter().any(is_given);
    if !has_clock
        && let Some(clock) = name(&FRAMES).map(|name| ("frame", name)).or_else(|| Some(("time", name(&TIMES)?)))
    {
        table.renames.push(clock);
        has_clock = true;
    }
    // In a single frame, a column such as `animal` is as likely to hold the species.
    if has_clock && !is_given("id") {
        table.renames.extend(name(&IDS).map(|name| ("id", name)));
    }
}
