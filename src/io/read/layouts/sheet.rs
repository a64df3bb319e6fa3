//! A table with a header, in text or in Parquet, before its layout is known.

use csv::StringRecord;

use crate::io::read::csv::{BLANKS, Head, SEPARATORS, split};
use crate::io::read::parquet::Parquet;
use crate::io::read::source::{Heading, Source, number_in};

/// TrackMate's header has this many more rows.
const ROWS_LOOKED_AHEAD: usize = 3;

/// A line that could be a header, as one separator splits it.
pub(super) struct Header {
    /// Among the first lines.
    pub index: usize,
    pub separator: u8,
    pub headings: Vec<Heading>,
}

impl Header {
    /// The likeliest first. Any title has blanks between its words, so those come last, and from the bottom up.
    pub fn candidates(head: &Head) -> Vec<Self> {
        let lines = || head.lines.iter().enumerate();
        let separated = lines().flat_map(|line| SEPARATORS.map(|separator| (line, separator)));
        let splits = separated.filter(|((_, line), separator)| line.as_bytes().contains(separator));
        let header = |((index, line), separator): ((usize, &String), u8)| {
            let cells = split(line, separator);
            let has_names = cells.iter().filter(|cell| number_in(cell).is_none()).nth(1).is_some();
            has_names.then(|| Self { index, separator, headings: cells.iter().map(Heading::new).collect() })
        };
        splits.chain(lines().rev().map(|line| (line, BLANKS))).filter_map(header).collect()
    }
}

pub(super) struct Sheet {
    pub source: Box<dyn Source>,
    pub headings: Vec<Heading>,
    /// The lines down to the header's own.
    pub top_lines: Vec<String>,
    /// The first rows that are not empty. `source` still gives them.
    pub first_rows: Vec<StringRecord>,
}

impl Sheet {
    pub fn under(head: Head, Header { index, separator, headings }: &Header) -> Self {
        let below = head.lines[index + 1..].iter().map(|line| split(line, *separator));
        let below = below.filter(|cells| cells.iter().any(|cell| !cell.trim().is_empty()));
        Self {
            first_rows: below.take(ROWS_LOOKED_AHEAD).collect(),
            top_lines: head.lines[..=*index].into(),
            headings: headings.clone(),
            source: Box::new(head.rows_under(*index, *separator)),
        }
    }

    pub fn of_parquet(parquet: Parquet) -> Self {
        let headings = parquet.headings.clone();
        Self { headings, source: Box::new(parquet), top_lines: Vec::new(), first_rows: Vec::new() }
    }
}
