//! Tells apart the layouts that have only numbers, by how the numbers in their first rows behave.

use std::collections::HashMap;

use glam::DVec2;

use super::pedestrians::{self, JUELICH, Order, eth_order, frame_rate_in};
use super::{mot, wide};
use crate::io::read::Reading;
use crate::io::read::csv::{BLANKS, Head, SEPARATORS, split};
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{LongTable, number_in};

/// The first rows of a text, if they are all numbers.
struct Grid {
    first_line: usize,
    separator: u8,
    width: usize,
    rows: Vec<Vec<f64>>,
}

impl Grid {
    fn find(head: &Head) -> Option<Self> {
        let numbers = |line: &str, separator: u8| -> Option<Vec<f64>> {
            let cells: Vec<f64> = split(line, separator).iter().map(number_in).collect::<Option<_>>()?;
            Some(cells).filter(|cells| cells.iter().filter(|cell| cell.is_finite()).count() > 0 && cells.len() > 2)
        };
        let is_content = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let lines = || head.lines.iter().enumerate().filter(|(_, line)| is_content(line));
        // The comma comes late, since with any other separator it may be a decimal mark.
        let separators = [SEPARATORS[1], SEPARATORS[2], SEPARATORS[3], SEPARATORS[0], BLANKS];
        let (first_line, separator, width) = lines().find_map(|(index, line)| {
            separators.into_iter().find_map(|separator| Some((index, separator, numbers(line, separator)?.len())))
        })?;
        // A line of as many words just above is a header, whose names would be lost.
        let above = lines().rfind(|(index, _)| *index < first_line);
        if above.is_some_and(|(_, line)| {
            split(line, separator).iter().filter(|cell| !cell.trim().is_empty()).count() + 1 >= width
        }) {
            return None;
        }
        let rows = lines().filter(|(index, _)| *index >= first_line).filter_map(|(_, line)| numbers(line, separator));
        Some(Self { first_line, separator, width, rows: rows.filter(|row| row.len() == width).collect() })
    }

    fn all(&self, column: usize, holds: impl Fn(f64) -> bool) -> bool {
        self.rows.iter().all(|row| holds(row[column]))
    }

    fn is_whole(&self, column: usize) -> bool {
        self.all(column, |number| number.fract() == 0.0)
    }

    /// Whether the first column counts up, as that of a table with a row for each frame does.
    fn has_counter(&self) -> bool {
        self.is_whole(0) && self.rows.array_windows().all(|[one, next]| one[0] < next[0])
    }

    /// Whether it begins with a frame and an id, in either order. A wide table has a coordinate second.
    fn has_keys(&self) -> bool {
        let is_mostly_one_id =
            || 2 * self.rows.array_windows().filter(|[one, next]| one[1] == next[1]).count() >= self.rows.len();
        self.is_whole(0) && self.is_whole(1) && (!self.has_counter() || is_mostly_one_id())
    }

    fn looks_like_mot(&self) -> bool {
        let has_boxes = || self.all(4, |width| width >= 0.0) && self.all(5, |height| height >= 0.0);
        let ends_in_blanks = || self.width == 10 && (7..10).all(|column| self.all(column, |number| number == -1.0));
        let has_class = || self.width == 9 && self.is_whole(7) && self.all(8, |seen| (-1.0..=1.0).contains(&seen));
        let has_crowded_frames = || (self.width == 9 || self.width == 10) && !self.has_counter();
        self.width >= 9
            && self.is_whole(0)
            && self.is_whole(1)
            && has_boxes()
            && (ends_in_blanks() || has_class() || has_crowded_frames())
    }

    /// How far an animal usually moves from one of its rows to the next, as a share of the spread of all positions. The
    /// right order of columns gives the shortest moves.
    fn usual_move(&self, Order { id, x, y, .. }: Order) -> f64 {
        let position = |row: &[f64]| DVec2::new(row[x], row[y]);
        let mut last = HashMap::new();
        let moves = self
            .rows
            .iter()
            .filter_map(|row| Some(last.insert(row[id].to_bits(), position(row))?.distance(position(row))));
        let mut moves: Vec<f64> = moves.filter(|length| length.is_finite()).collect();
        moves.sort_by(f64::total_cmp);
        let corners = [DVec2::min, DVec2::max]
            .map(|pick| self.rows.iter().map(|row| position(row)).reduce(pick).unwrap_or_default());
        moves
            .get(moves.len() / 2)
            .map_or(f64::INFINITY, |length| length / corners[0].distance(corners[1]).max(f64::MIN_POSITIVE))
    }

    /// The word of `--layout`, or else the words that it could be.
    fn layout(&self) -> Result<&'static str, &'static str> {
        let is_flat = |column: usize| self.all(column, |number| number == 0.0);
        match self.width {
            _ if self.looks_like_mot() => Ok("mot"),
            8 if self.has_keys() && is_flat(3) && is_flat(6) => Ok("eth"),
            4 | 5 if self.has_keys() && (self.width == 4 || !self.has_counter()) => {
                let (eth, juelich) = (self.usual_move(eth_order(self.width)), self.usual_move(JUELICH));
                match (eth < 0.5 * juelich && eth < 0.3, juelich < 0.5 * eth && juelich < 0.3) {
                    (true, _) => Ok("eth"),
                    (_, true) => Ok("juelich"),
                    _ => Err("--layout eth (frame, id, x, y) or --layout juelich (id, frame, x, y)"),
                }
            }
            width if width % 2 == 1 && self.has_counter() => Ok("wide"),
            6..=10 => Err("--layout mot (frame, id and a box) or --layout wide (x and y for each animal)"),
            _ => Err("--layout wide (x and y for each animal)"),
        }
    }
}

/// `None` if the text is not a table of numbers alone.
pub(super) fn read(head: Head, options: &TrackOptions) -> Option<Reading<LongTable>> {
    let grid = Grid::find(&head).filter(|_| options.columns.is_empty())?;
    let (Grid { first_line, separator, width, .. }, fps) = (&grid, frame_rate_in(&head.lines));
    let rows = head.rows_from(*first_line, *separator, *width);
    let cure = "add a header row, such as `frame,id,x,y`";
    Some(match (options.layout.as_deref().map_or_else(|| grid.layout(), Ok), *width) {
        (Ok("mot"), 6..) => Ok(mot::read(rows)),
        (Ok("eth"), 4..) => Ok(pedestrians::read_eth(rows, *width)),
        (Ok("juelich"), 4..) => Ok(pedestrians::read_juelich(rows, fps)),
        (Ok("wide"), _) if width % 2 == 1 || !grid.has_counter() || grid.rows.len() < 3 => {
            wide::from_numbers(rows, *width)
        }
        (Ok(layout), _) => {
            Err(format!("it has no header, and its {width} columns do not suit the layout {layout}; {cure}"))
        }
        (Err(layouts), _) => Err(format!(
            "it has no header, and its {width} columns could mean several things; give {layouts}, or {cure}"
        )),
    })
}
