//! DeepLabCut: a row for each frame, under labels for the individual, the body part and the coordinate. It comes as
//! text, or as a table that pandas saved in HDF5.

use std::collections::{BTreeMap, BTreeSet};

use super::bodies::{self, Animal, Numbers, Part, Rows, chosen_parts};
use super::points::Id;
use super::sheet::Header;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit, listed, shown};
use crate::io::read::csv::{Head, split};
use crate::io::read::hdf5::Hdf5;
use crate::io::read::options::TrackOptions;
use crate::io::read::pickle::Pickle;
use crate::io::read::source::LongTable;

pub(super) const NAME: &str = "DeepLabCut";
/// DeepLabCut's own default, which it calls `pcutoff`.
const LEAST_LIKELIHOOD: f64 = 0.6;
/// The individual that holds landmarks, such as the corners of the arena.
const LANDMARKS: &str = "single";
/// Prefixes that tell one animal's parts apart, and not animals.
const SIDES: [&str; 14] =
    ["left", "right", "l", "r", "front", "back", "hind", "fore", "rear", "top", "bottom", "upper", "lower", "mid"];
const NOT_ITS_TABLE: &str = "it is a pandas table, but not DeepLabCut's; save it as CSV or Parquet";

/// What one column holds.
struct Label {
    /// Empty in a file that names none.
    individual: String,
    part: String,
    coordinate: String,
}

pub(super) fn is_last_header_row(header: &Header) -> bool {
    header.headings[0].name == "coords" && header.headings.iter().any(|heading| heading.name == "x")
}

pub(super) fn from_text(head: Head, header: &Header, options: &TrackOptions) -> Reading<LongTable> {
    let row_named = |name: &str| {
        let mut above = head.lines[..header.index].iter().rev().map(|line| split(line, header.separator));
        above.find(|cells| cells.get(0).is_some_and(|first| first.trim().eq_ignore_ascii_case(name)))
    };
    let parts = row_named("bodyparts").ok_or("it has DeepLabCut's row `coords` but not `bodyparts`; save it again")?;
    let individuals = row_named("individuals").unwrap_or_default();
    let label = |index: usize| {
        let [individual, part] = [&individuals, &parts].map(|row| row.get(index).unwrap_or_default().trim().into());
        Label { individual, part, coordinate: header.headings[index].name.clone() }
    };
    let (about, animals) = recognize((0..header.headings.len()).map(label).collect(), options)?;
    let source = Box::new(head.rows_under(header.index, header.separator));
    let rows = Rows::of_source(source, &animals, &[0], |row, _| Ok((row.number(0)?, f64::NAN)));
    bodies::table(about, false, animals, rows)
}

/// pandas has two formats: a table of records, and plain arrays.
pub(super) fn from_hdf5(file: &Hdf5, group: &str, options: &TrackOptions) -> Reading<LongTable> {
    let path = |array: &str| format!("{group}/{array}");
    let is_table = file.has(&path("table"));
    let columns = if is_table { levels_of_table(file, group) } else { levels_of_arrays(file, group) };
    let label = |levels: Vec<String>| match &levels[..] {
        [_, part, coordinate] => Ok(["", part.as_str(), coordinate].map(String::from)),
        [_, individual, part, coordinate] => Ok([individual, part, coordinate].map(String::from)),
        _ => Err(NOT_ITS_TABLE.to_owned()),
    };
    // In both formats a row is read as its frame's number, and then its values.
    let labels = [Ok(Default::default())].into_iter().chain(columns.ok_or(NOT_ITS_TABLE)?.into_iter().map(label));
    let labels = labels.map(|label| label.map(|[individual, part, coordinate]| Label { individual, part, coordinate }));
    let (about, animals) = recognize(labels.collect::<Reading<_>>()?, options)?;

    let mut values = file.frames(&path(if is_table { "table" } else { "block0_values" }), false)?;
    let mut index = (!is_table).then(|| file.frames(&path("axis1"), false)).transpose()?;
    let mut line = 0;
    let next = move || {
        let Some(values) = values.next_frame()? else { return Ok(None) };
        let frame = index.as_mut().map(|index| index.next_frame()).transpose()?.flatten();
        let values = [frame.unwrap_or_default(), values].concat();
        line += 1;
        Ok(Some(Numbers { line, frame: *values.first().ok_or(NOT_ITS_TABLE)?, time: f64::NAN, values }))
    };
    bodies::table(about, false, animals, Rows { word: "row", next: Box::new(next) })
}

/// Each column's labels. They are in a pickled list that pairs an axis with its labels.
fn levels_of_table(file: &Hdf5, group: &str) -> Option<Vec<Vec<String>>> {
    let (bytes, blocks) = (file.attribute(group, "non_index_axes")?, file.attribute(group, "values_cols")?);
    let (pickle, blocks) = (Pickle::parse(&bytes).ok()?, Pickle::parse(&blocks).ok()?);
    let columns = *pickle.items(*pickle.items(pickle.root).first()?).get(1)?;
    let levels =
        |column: &usize| pickle.items(*column).iter().take(5).map(|level| short(pickle.text(*level)?)).collect();
    (blocks.items(blocks.root).len() == 1).then(|| pickle.items(columns).iter().map(levels).collect())?
}

/// Each column's labels. Each level has an array of its names, and one of every column's index among those.
fn levels_of_arrays(file: &Hdf5, group: &str) -> Option<Vec<Vec<String>>> {
    let path = |kind: &str, level: u32| format!("{group}/block0_items_{kind}{level}");
    let mut columns: Vec<Vec<String>> = Vec::new();
    for level in (0..5).take_while(|level| file.has(&path("level", *level))) {
        let (names, mut indices) =
            (file.strings(&path("level", level)).ok()?, file.frames(&path("label", level), false).ok()?);
        let mut column = 0;
        while let Some(index) = indices.next_frame().ok()? {
            columns.resize(columns.len().max(column + 1), Vec::new());
            columns[column].push(short(names.get(*index.first()? as usize)?.clone())?);
            column += 1;
        }
    }
    Some(columns).filter(|columns| !columns.is_empty() && !file.has(&format!("{group}/block1_values")))
}

/// Every column may repeat a name, so a very long one could fill the memory.
fn short(name: String) -> Option<String> {
    (name.len() <= 500).then_some(name)
}

fn recognize(mut labels: Vec<Label>, options: &TrackOptions) -> Reading<(About, Vec<Animal>)> {
    let has_depth = labels.iter().any(|label| label.coordinate == "z");
    let mut about = About::new(NAME, if has_depth { Unit::Unknown } else { Unit::Pixels });
    tell_animals_apart(&mut labels, options, &mut about);

    let mut columns: BTreeMap<(&str, &str), BTreeMap<&str, usize>> = BTreeMap::new();
    for (index, Label { individual, part, coordinate }) in labels.iter().enumerate() {
        if columns.entry((individual, part)).or_default().insert(coordinate, index).is_some() && coordinate == "x" {
            let cure = "name each animal in a header row that begins `individuals`";
            return Err(format!("one animal has the part `{}` twice; {cure}", shown(part)));
        }
    }
    columns.retain(|_, own| own.contains_key("x") && own.contains_key("y"));
    if columns.keys().any(|(name, _)| *name != LANDMARKS) && columns.keys().any(|(name, _)| *name == LANDMARKS) {
        columns.retain(|(name, _), _| *name != LANDMARKS);
        about.note(format!("the landmarks under `{LANDMARKS}` are left out"));
    }
    let names = Vec::from_iter(BTreeSet::from_iter(columns.keys().map(|(_, part)| *part)));
    let is_chosen = chosen_parts(&names, options, &mut about)?;
    let least = options.likelihood.unwrap_or(LEAST_LIKELIHOOD);
    if columns.values().any(|own| own.contains_key("likelihood")) {
        about.note(format!("a part is lost at a likelihood under {least} (--likelihood)"));
    }

    let mut animals: BTreeMap<&str, Vec<Part>> = BTreeMap::new();
    for ((individual, part), own) in &columns {
        if names.binary_search(part).is_ok_and(|index| is_chosen[index]) {
            let likelihood = own.get("likelihood").map(|index| (*index, least));
            let part = Part { x: own["x"], y: own["y"], z: own.get("z").copied(), likelihood };
            animals.entry(individual).or_default().push(part);
        }
    }
    let id = |name: &str| if name.is_empty() { Id::Number(0) } else { Id::Name(name.into()) };
    Ok((about, animals.into_iter().map(|(name, parts)| Animal { id: id(name), parts }).collect()))
}

/// A project for a single animal is often used for several, with each one's name in those of its parts.
fn tell_animals_apart(labels: &mut [Label], options: &TrackOptions, about: &mut About) {
    let mut placed: Vec<&mut Label> = labels.iter_mut().skip(1).filter(|label| !label.part.is_empty()).collect();
    if options.has_layout("dlc-points") {
        for label in placed {
            label.individual = format!("{} {}", label.individual, label.part).trim().into();
            label.part = "point".into();
        }
        return;
    } else if options.has_layout("dlc-single") {
        placed.into_iter().for_each(|label| {
            label.part = format!("{} {}", std::mem::take(&mut label.individual), label.part).trim().into()
        });
        return;
    } else if placed.iter().any(|label| !label.individual.is_empty()) {
        return;
    }
    type Split = fn(&str) -> Option<(&str, &str)>;
    let by_prefix: Split = |name| name.split_once(['_', '-', ' ']);
    let by_number: Split = |name| {
        let (part, number) = name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        (!number.is_empty() && !part.is_empty()).then_some((number, part))
    };
    let Some(split) = [by_prefix, by_number].into_iter().find(|split| are_animals(&placed, *split)) else {
        about.note("all its parts are one animal's (with --layout dlc-points, each is an animal)");
        return;
    };
    for label in &mut placed {
        let (individual, part) = split(&label.part).unwrap_or_default();
        (label.individual, label.part) = (individual.into(), part.into());
    }
    let names = listed(BTreeSet::from_iter(placed.iter().map(|label| &label.individual)));
    about.note(format!("the parts' names tell the animals {names} apart (with --layout dlc-single they are one)"));
}

/// Whether a way of splitting the parts' names gives several animals that all have the same parts.
fn are_animals(labels: &[&mut Label], split: fn(&str) -> Option<(&str, &str)>) -> bool {
    let mut parts: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for label in labels {
        match split(&label.part) {
            Some((name, part)) if !SIDES.contains(&name.to_lowercase().as_str()) => {
                parts.entry(name).or_default().insert(part)
            }
            _ => return false,
        };
    }
    parts.len() > 1 && parts.values().all(|own| Some(own) == parts.values().next())
}
