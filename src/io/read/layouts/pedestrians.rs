//! Text files of people who walk: those of PeTrack and the Jülich archive, and ETH's.

use glam::DVec3;

use super::points::{self, Has, Id, Point};
use crate::io::read::about::{About, Unit};
use crate::io::read::csv::Csv;
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{LongTable, Row, Source, find_key};

pub(super) const NAME: &str = "PeTrack or Jülich text";

/// The rate in a comment such as `# framerate: 25 fps`.
pub(super) fn frame_rate_in(lines: &[String]) -> Option<f64> {
    lines.iter().find_map(|line| {
        let (key, value) = line.trim_start().strip_prefix('#')?.split_once(':')?;
        let rate: f64 = value
            .split(|letter: char| !letter.is_ascii_digit() && letter != '.')
            .find(|word| !word.is_empty())?
            .parse()
            .ok()?;
        (key.trim().eq_ignore_ascii_case("framerate") && rate > 0.0 && rate.is_finite()).then_some(rate)
    })
}

/// Changes how a long table is read, if its comments show that it is PeTrack's.
pub(super) fn adapt(table: &mut LongTable, top_lines: &[String], options: &TrackOptions) {
    let fps = frame_rate_in(top_lines);
    let is_marked =
        |mark: &str| top_lines.iter().any(|line| line.starts_with('#') && line.to_lowercase().contains(mark));
    if fps.is_none() && !is_marked("petrack") && !is_marked("persid") {
        return;
    }
    table.about = About { layout: NAME, fps, has_people: true, ..table.about.clone() };
    if find_key(&table.headings, &["z"]).is_some() && options.name_of("z").is_none() {
        table.renames.push(("z", String::new()));
        table.about.note("`z` is a person's height, and is left out (--column z=z reads it)");
    }
}

/// Which cells of a row with no header hold what.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub id: usize,
    pub frame: usize,
    pub x: usize,
    pub y: usize,
}

pub(super) const JUELICH: Order = Order { id: 0, frame: 1, x: 2, y: 3 };

/// `obsmat.txt` has eight columns, with a height between x and y. Its shorter copies end with x and y.
pub(super) fn eth_order(width: usize) -> Order {
    let (x, y) = if width == 8 { (2, 4) } else { (width - 2, width - 1) };
    Order { frame: 0, id: 1, x, y }
}

pub(super) fn read_juelich(rows: Csv, fps: Option<f64>) -> LongTable {
    let mut about = About { fps, ..About::new("Jülich text with no header", Unit::Unknown) };
    about.note("its columns are id, frame, x and y; most such files are in centimeters");
    read(rows, JUELICH, about)
}

pub(super) fn read_eth(rows: Csv, width: usize) -> LongTable {
    let (mut about, order) = (About::new("ETH text", Unit::Meters), eth_order(width));
    about.note(format!("its columns are frame and id, with x and y in columns {} and {}", order.x + 1, order.y + 1));
    read(rows, order, about)
}

fn read(mut rows: Csv, Order { id, frame, x, y }: Order, about: About) -> LongTable {
    let mut row = Row::default();
    points::table(About { has_people: true, ..about }, Has::default(), "line", move || {
        if !rows.next_row(&mut row)? {
            return Ok(None);
        }
        let position = Some(DVec3::new(row.number(x)?, row.number(y)?, 0.0)).filter(|position| position.is_finite());
        Ok(Some(Point {
            line: row.line,
            frame: row.number(frame)?,
            time: f64::NAN,
            id: Id::in_cell(&row.text(id)),
            position,
        }))
    })
}
