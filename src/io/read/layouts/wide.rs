//! A table with a row for each frame, and columns such as `x1`, `y1`, `x2` and `y2` for the animals.

use std::collections::HashMap;

use super::bodies::{self, Animal, Part, Rows};
use super::long::{Axes, FRAMES, IDS, TIMES, axes_in};
use super::points::Id;
use super::sheet::Sheet;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit, listed, shown};
use crate::io::read::csv::Csv;
use crate::io::read::dates;
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{Heading, LongTable, Row, find_key};
use crate::io::read::units::{per_meter, per_second};

const NAME: &str = "a wide table";

/// Several sets of columns that differ only in a number are animals. With other names, they could be body parts.
fn are_numbered(all: &[Axes]) -> bool {
    let pattern = |axes: &Axes| {
        format!("{} {}", axes.around.0, axes.around.1).replace(|letter: char| letter.is_ascii_digit(), "")
    };
    all.len() > 1 && all.iter().all(|axes| pattern(axes) == pattern(&all[0]))
}

pub(super) fn fits(headings: &[Heading], options: &TrackOptions) -> bool {
    let has_ids = find_key(headings, &["id"]).or_else(|| find_key(headings, &IDS)).is_some();
    match options.has_layout("wide") {
        true => !axes_in(headings).is_empty(),
        false => options.columns.is_empty() && !has_ids && are_numbered(&axes_in(headings)),
    }
}

pub(super) fn from_sheet(Sheet { source, headings, .. }: Sheet, options: &TrackOptions) -> Reading<LongTable> {
    let mut indices = HashMap::new();
    for (index, Heading { name, .. }) in headings.iter().enumerate().filter(|(_, heading)| !heading.name.is_empty()) {
        if indices.insert(name.as_str(), index).is_some() {
            return Err(format!(
                "several of its columns have the same name, `{}`; give each animal's a number, as in `x1,y1,x2,y2`",
                shown(name)
            ));
        }
    }
    let animal = |Axes { names, around: (before, after) }: Axes| {
        let [x, y, z] = names.map(|name| Some(indices[name?.as_str()]));
        let name = format!("{before}{after}").trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned();
        Some(Animal { id: Id::Name(name.into()), parts: vec![Part { x: x?, y: y?, z, likelihood: None }] })
    };
    let animals: Vec<Animal> = axes_in(&headings).into_iter().filter_map(animal).collect();
    let first = &headings[animals[0].parts[0].x];
    let mut about = About::new(NAME, if animals[0].parts[0].z.is_some() { Unit::Unknown } else { Unit::Pixels });
    about
        .note(format!("its animals are in {}", listed(animals.iter().map(|animal| &headings[animal.parts[0].x].name))));

    let frame = find_key(&headings, &FRAMES).or_else(|| find_key(&headings, &["step"]));
    let time = find_key(&headings, &TIMES).filter(|_| options.fps.is_none());
    let unit_of_time = time.map_or("", |index| &headings[index].unit);
    let per_second = per_second(unit_of_time)
        .ok_or_else(|| format!("its times are in the unknown unit `{}`; give --fps", shown(unit_of_time)))?;
    let clock = move |row: &Row, count: f64| {
        let seconds = |index: usize| {
            row.number(index).map(|time| time / per_second).or_else(|why| dates::seconds(&row.text(index)).ok_or(why))
        };
        Ok((frame.map_or(Ok(count), |index| row.number(index))?, time.map_or(Ok(f64::NAN), seconds)?))
    };
    let rows = Rows::of_source(source, &animals, &Vec::from_iter(frame.into_iter().chain(time)), clock);
    let mut table = bodies::table(about, time.is_some(), animals, rows)?;
    if !first.unit.is_empty() {
        table.headings[2..5].iter_mut().for_each(|heading| heading.unit.clone_from(&first.unit));
        if per_meter(&first.unit).is_some() {
            (table.about.unit, table.about.is_y_down) = (Unit::Meters, false);
        }
    }
    Ok(table)
}

/// With no header, an odd first column is the frame.
pub(super) fn from_numbers(rows: Csv, width: usize) -> Reading<LongTable> {
    let (mut about, first) = (About::new(NAME, Unit::Pixels), width % 2);
    about.note(format!(
        "its columns are {}x and y for each of {} animals",
        ["", "the frame, and then "][first],
        width / 2
    ));
    let animal =
        |index: usize| Animal { id: Id::Number(index as i64), parts: vec![Part::at(first + 2 * index, false)] };
    let animals: Vec<Animal> = (0..width / 2).map(animal).collect();
    let clock = move |row: &Row, count: f64| Ok((if first == 1 { row.number(0)? } else { count }, f64::NAN));
    let rows = Rows::of_source(Box::new(rows), &animals, &[], clock);
    bodies::table(about, false, animals, rows)
}
