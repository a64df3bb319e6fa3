//! SLEAP's analysis files: in text a row for each animal in each frame, and in HDF5 one array.

use std::collections::HashMap;

use super::bodies::{self, Animal, MOST_PARTS, Middle, Part, Rows, chosen_parts};
use super::points::{self, Has, Id, Point};
use super::sheet::Sheet;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit};
use crate::io::read::hdf5::Hdf5;
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{Heading, LongTable, Row, find_key};

pub(super) const NAME: &str = "SLEAP";

fn parts_in(headings: &[Heading]) -> Vec<(&str, Part)> {
    let indices: HashMap<&str, usize> = headings.iter().map(|heading| heading.name.as_str()).zip(0..).collect();
    let parts = headings.iter().enumerate().filter_map(|(x, heading)| {
        let name = heading.name.strip_suffix(".x")?;
        Some((name, Part { x, y: *indices.get(format!("{name}.y").as_str())?, z: None, likelihood: None }))
    });
    parts.collect()
}

/// The columns of the track and of the frame.
fn keys_in(headings: &[Heading]) -> Option<(usize, usize)> {
    find_key(headings, &["track"]).zip(find_key(headings, &["frameidx"]))
}

pub(super) fn fits(headings: &[Heading], options: &TrackOptions) -> bool {
    options.name_of("x").is_none() && keys_in(headings).is_some() && !parts_in(headings).is_empty()
}

pub(super) fn from_sheet(Sheet { mut source, headings, .. }: Sheet, options: &TrackOptions) -> Reading<LongTable> {
    let (mut about, (track, frame)) = (About::new(NAME, Unit::Pixels), keys_in(&headings).expect("it fits"));
    let (names, parts): (Vec<&str>, Vec<Part>) = parts_in(&headings).into_iter().unzip();
    let parts = kept(parts, &chosen_parts(&names, options, &mut about)?);
    source.select(&Vec::from_iter(parts.iter().flat_map(|part| [part.x, part.y]).chain([track, frame])));
    let (mut row, mut middles) = (Row::default(), HashMap::<Id, Middle>::new());
    Ok(points::table(about, Has::default(), source.row_word(), move || {
        if !source.next_row(&mut row)? {
            return Ok(None);
        }
        let found = parts.iter().map(|part| part.position(|index| row.number(index))).collect::<Reading<Vec<_>>>()?;
        let id = Id::in_cell(&row.text(track));
        let position = match id {
            Id::None => Middle::default().of(&found),
            _ => middles.entry(id.clone()).or_default().of(&found),
        };
        Ok(Some(Point { line: row.line, frame: row.number(frame)?, time: f64::NAN, id, position }))
    }))
}

fn kept(parts: impl IntoIterator<Item = Part>, is_chosen: &[bool]) -> Vec<Part> {
    parts.into_iter().zip(is_chosen).filter_map(|(part, is_chosen)| is_chosen.then_some(part)).collect()
}

pub(super) fn from_hdf5(file: &Hdf5, options: &TrackOptions) -> Reading<LongTable> {
    let (shape, nodes) = (file.shape("tracks")?, file.strings("node_names")?);
    let tracks = if file.has("track_names") { file.strings("track_names")? } else { Vec::new() };
    let parts = nodes.len();
    // SLEAP can save the axes in the opposite order too. The steps are from one animal, coordinate and part to the next.
    let (animals, are_frames_last, steps) = match shape[..] {
        [animals, 2, own, _] if own == parts as u64 => (animals as usize, true, [2 * parts, parts, 1]),
        [_, own, 2, animals] if own == parts as u64 => {
            (animals as usize, false, [1, animals as usize, 2 * animals as usize])
        }
        _ => return Err(format!("its `tracks` have the shape {shape:?}, which is not SLEAP's; export it again")),
    };
    if parts == 0 || animals as u64 > MOST_PARTS / parts as u64 {
        return Err(format!("a frame must have from 1 to {MOST_PARTS} body parts; export fewer tracks"));
    }
    let mut about = About::new(NAME, Unit::Pixels);
    let is_chosen = chosen_parts(&Vec::from_iter(nodes.iter().map(String::as_str)), options, &mut about)?;
    // Tracks may share a name, and must still be told apart.
    let has_names =
        tracks.len() == animals && std::collections::HashSet::<&String>::from_iter(&tracks).len() == animals;
    let animal = |index: usize| {
        let places = (0..parts).map(|part| index * steps[0] + part * steps[2]);
        let parts = kept(places.map(|x| Part { x, y: x + steps[1], z: None, likelihood: None }), &is_chosen);
        Animal { id: if has_names { Id::Name(tracks[index].as_str().into()) } else { Id::Number(index as i64) }, parts }
    };
    let mut frames = file.frames("tracks", are_frames_last)?;
    bodies::table(about, false, (0..animals).map(animal).collect(), Rows::counted(move || frames.next_frame()))
}
