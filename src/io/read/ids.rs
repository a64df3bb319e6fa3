//! Looks for the column that tells one animal from another, for a file that has no usable column `id`.

use std::collections::HashSet;

use super::Reading;
use super::columns::Columns;
use super::file::TrackFile;
use super::options::TrackOptions;
use super::source::Row;

/// The search stops after this many cells from the top of the file.
const CELLS_LOOKED_AT: usize = 400_000;

/// What a column has held so far.
struct Candidate {
    index: usize,
    values: HashSet<String>,
    /// Each pair of a value and a frame that it is in. The frame is the bits of its clock's value, which can be hashed.
    values_by_frame: HashSet<(String, u64)>,
}

impl Candidate {
    /// Returns whether the column could still hold ids: names or whole numbers, each at most once in a frame.
    fn add(&mut self, row: &Row, clock: f64) -> bool {
        let value = row.text(self.index);
        let has_fraction = value.replace(',', ".").parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
        self.values.insert(value.clone());
        !value.is_empty() && !has_fraction && self.values_by_frame.insert((value, clock.to_bits()))
    }
}

/// The name of an unread column whose values never repeat within a frame, and are in at least two frames on average.
pub(super) fn likely_id_column(file: &TrackFile, options: &TrackOptions) -> Reading<Option<String>> {
    let (columns, mut source) = Columns::open(file, options)?;
    let unread: Vec<usize> = columns.unread().filter(|index| source.is_plain(*index)).collect();
    source.select(&Vec::from_iter(unread.iter().copied().chain(columns.clock_index())));
    let candidate = |&index: &usize| Candidate { index, values: HashSet::new(), values_by_frame: HashSet::new() };
    let (mut candidates, mut row): (Vec<Candidate>, Row) = (unread.iter().map(candidate).collect(), Row::default());
    let mut cells = 0;
    while cells < CELLS_LOOKED_AT && !candidates.is_empty() && source.next_row(&mut row)? {
        let clock = columns.clock_value(&row)?;
        cells += candidates.len();
        candidates.retain_mut(|candidate| candidate.add(&row, clock));
    }
    candidates.retain(|candidate| 2 * candidate.values.len() <= candidate.values_by_frame.len());
    let best = candidates.iter().min_by_key(|candidate| candidate.values.len());
    Ok(best.map(|candidate| columns.headings[candidate.index].name.clone()).filter(|name| !name.is_empty()))
}
