//! The long table of a layout that works out its own positions.

use std::rc::Rc;

use glam::DVec3;

use crate::io::read::Reading;
use crate::io::read::about::About;
use crate::io::read::source::{Heading, LongTable, Row, Source, is_gap};

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Id {
    Number(i64),
    Name(Rc<str>),
    /// The point belongs to no track.
    None,
}

impl Id {
    pub fn in_cell(cell: &str) -> Self {
        if is_gap(cell) { Self::None } else { Self::Name(cell.into()) }
    }
}

/// One animal in one frame.
#[derive(Clone)]
pub(super) struct Point {
    /// Where it is in the file, for messages.
    pub line: u64,
    pub frame: f64,
    /// In seconds. It is ignored unless the table has times.
    pub time: f64,
    pub id: Id,
    /// `None` for a gap.
    pub position: Option<DVec3>,
}

/// Which of the optional columns the points fill.
#[derive(Clone, Copy, Default)]
pub(super) struct Has {
    pub times: bool,
    pub depth: bool,
}

struct Points<F> {
    next: F,
    row_word: &'static str,
}

impl<F: FnMut() -> Reading<Option<Point>>> Source for Points<F> {
    fn next_row(&mut self, row: &mut Row) -> Reading<bool> {
        let Some(Point { line, frame, time, id, position }) = (self.next)()? else { return Ok(false) };
        row.line = line;
        row.cells.clear();
        if let Id::Name(name) = &id {
            row.cells.push_field(name);
        }
        let id = if let Id::Number(number) = id { number as f64 } else { f64::NAN };
        let [x, y, z] = position.unwrap_or(DVec3::NAN).to_array();
        row.numbers.clear();
        row.numbers.extend([id, frame, x, y, z, time]);
        Ok(true)
    }

    fn row_word(&self) -> &'static str {
        self.row_word
    }
}

/// `next` gives the points in turn, and `row_word` says what their `line` counts.
pub(super) fn table(
    about: About,
    has: Has,
    row_word: &'static str,
    next: impl FnMut() -> Reading<Option<Point>> + 'static,
) -> LongTable {
    let headings = ["id", "frame", "x", "y", "z", "time"].map(Heading::new).into();
    let unread = [("z", has.depth), ("time", has.times)].into_iter().filter(|(_, is_filled)| !is_filled);
    let renames = unread.map(|(column, _)| (column, String::new())).collect();
    LongTable { source: Box::new(Points { next, row_word }), headings, renames, about }
}

/// For a layout that has had to read all its points.
pub(super) fn table_of_all(about: About, has: Has, row_word: &'static str, mut points: Vec<Point>) -> LongTable {
    points.sort_by(|one, other| one.frame.total_cmp(&other.frame));
    let mut points = points.into_iter();
    table(about, has, row_word, move || Ok(points.next()))
}
