//! Looks for the column that tells one animal from another, in a file where `id` is missing or does not.

use std::collections::HashSet;
use std::path::Path;

use super::columns::Columns;
use super::{Reading, Row, Source};

/// From the top of the file.
const CELLS_LOOKED_AT: usize = 400_000;

/// What a column has held so far.
struct Candidate {
    index: usize,
    values: HashSet<String>,
    /// Each value, with the bits of each moment that it is in.
    sightings: HashSet<(String, u64)>,
}

impl Candidate {
    /// Returns whether it could still be the ids: names or whole numbers, each in a frame at most once.
    fn add(&mut self, row: &Row, moment: f64) -> bool {
        let stored = row.numbers.get(self.index).filter(|number| !number.is_nan());
        let value = stored.map_or_else(|| row.cell(self.index).trim().to_owned(), f64::to_string);
        let has_fraction = value.replace(',', ".").parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
        self.values.insert(value.clone());
        !value.is_empty() && !has_fraction && self.sightings.insert((value, moment.to_bits()))
    }
}

/// The name of an unread column whose values each come once a frame, and mostly come again.
pub(super) fn likely_id_column(path: &Path, renames: &[(String, String)]) -> Reading<Option<String>> {
    let (columns, mut source) = Columns::open(path, renames)?;
    let mut unread: Vec<usize> = columns.unread(source.headings()).collect();
    if let Source::Parquet(parquet) = &mut source {
        let plain = parquet.plain_columns();
        unread.retain(|index| plain.contains(index));
        parquet.select(unread.iter().copied().chain(columns.clock_index()));
    }
    let candidate = |&index: &usize| Candidate { index, values: HashSet::new(), sightings: HashSet::new() };
    let (mut candidates, mut row): (Vec<Candidate>, Row) = (unread.iter().map(candidate).collect(), Row::default());
    let mut cells = 0;
    while cells < CELLS_LOOKED_AT && !candidates.is_empty() && source.next_row(&mut row)? {
        let moment = columns.moment(&row)?;
        cells += candidates.len();
        candidates.retain_mut(|candidate| candidate.add(&row, moment));
    }
    candidates.retain(|candidate| 2 * candidate.values.len() <= candidate.sightings.len());
    let best = candidates.iter().min_by_key(|candidate| candidate.values.len());
    Ok(best.map(|candidate| source.headings()[candidate.index].name.clone()).filter(|name| !name.is_empty()))
}
