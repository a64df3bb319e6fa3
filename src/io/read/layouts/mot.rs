//! MOTChallenge: frame, id, and a box's left, top, width and height, and then a flag, with no header.

use glam::DVec3;

use super::points::{self, Has, Id, Point};
use crate::io::read::about::{About, Unit};
use crate::io::read::csv::Csv;
use crate::io::read::source::{LongTable, Row, Source};

/// The id of a detection that belongs to no track.
const NO_TRACK: f64 = -1.0;

pub(super) fn read(mut rows: Csv) -> LongTable {
    let mut about = About::new("MOT", Unit::Pixels);
    about.note("an animal is at the middle of its box, and a box whose flag is 0 is left out");
    let mut row = Row::default();
    points::table(about, Has::default(), "line", move || {
        if !rows.next_row(&mut row)? {
            return Ok(None);
        }
        let [frame, id, left, top, width, height, flag] = std::array::from_fn(|index| row.number(index));
        let (middle, flag) = (DVec3::new(left? + 0.5 * width?, top? + 0.5 * height?, 0.0), flag?);
        let id = if id? == NO_TRACK { Id::None } else { Id::in_cell(&row.text(1)) };
        let position = (flag != 0.0 && middle.is_finite()).then_some(middle);
        Ok(Some(Point { line: row.line, frame: frame?, time: f64::NAN, id, position }))
    })
}
