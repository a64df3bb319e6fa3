//! Looks for the column that tells one animal from another, for a file that has no usable column `id`.

use std::collections::HashSet;
use std::path::Path;

use super::columns::Columns;
use super::{Reading, Row, Source};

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
        let stored = row.numbers.get(self.index).filter(|number| !number.is_nan());
        let value = stored.map_or_else(|| row.cell(self.index).trim().to_owned(), f64::to_string);
        let has_fraction = value.replace(',', ".").parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
        self.values.insert(value.clone());
        !value.is_empty() && !has_fraction && self.values_by_frame.insert((value, clock.to_bits()))
    }
}

/// The name of an unread column whose values never repeat within a frame, and are in at least two frames on average.
pub(super) fn likely_id_column(path: &Path, renames: &[(String, String)]) -> Reading<Option<String>> {
    let (columns, mut source) = Columns::open(path, renames)?;
    let mut unread: Vec<usize> = columns.unread(source.headings()).collect();
    if let Source::Parquet(parquet) = &mut source {
        let plain = parquet.plain_columns();
        unread.retain(|index| plain.contains(index));
        parquet.select(unread.iter().copied().chain(columns.clock_index()));
    }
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
    Ok(best.map(|candidate| source.headings()[candidate.index].name.clone()).filter(|name| !name.is_empty()))
}
