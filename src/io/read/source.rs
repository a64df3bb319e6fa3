//! A long table's headings and rows, whatever they come from.

use csv::StringRecord;

use super::Reading;
use super::about::About;

/// How trackers, spreadsheets, R and pandas write a missing value.
const GAPS: [&str; 12] =
    ["", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "inf", "-inf", "infinity", "-infinity"];

pub(super) fn is_gap(text: &str) -> bool {
    GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(text))
}

/// A cell that holds a number with either decimal mark, or a gap, which gives NaN.
pub(super) fn number_in(cell: &str) -> Option<f64> {
    cell.parse().ok().or_else(|| match cell.trim() {
        cell if is_gap(cell) => Some(f64::NAN),
        cell => cell.replace(',', ".").replace('\u{2212}', "-").parse().ok(),
    })
}

/// A header's cell: `X (mm)` and `x/mm` have the name `x` and the unit `mm`.
#[derive(Clone)]
pub(super) struct Heading {
    pub name: String,
    pub unit: String,
}

impl Heading {
    pub fn new(cell: &str) -> Self {
        // NumPy and others write the header as a comment.
        let cell = cell.trim_start().strip_prefix('#').unwrap_or(cell);
        let after_axis = || cell.split_once('/').filter(|(name, _)| name.trim().len() == 1);
        let (name, unit) = cell.split_once(['(', '[']).or_else(after_axis).unwrap_or((cell, ""));
        let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let name = match tidy(name).replace([' ', '-', '.'], "").as_str() {
            // Accept `Flow X` and the like. If they were ignored, `--init` would add the flow to velocities that
            // already include it.
            spelled @ ("flowx" | "flowy" | "flowz") => spelled.replace("flow", "flow_"),
            _ => tidy(name),
        };
        Self { name, unit: tidy(unit.trim_end().trim_end_matches([')', ']'])) }
    }

    /// Its name with only letters and digits, so that `Track ID` and `track_id` are the same.
    pub fn key(&self) -> String {
        self.name.chars().filter(|letter| letter.is_alphanumeric()).collect()
    }
}

/// The index of the heading that has the first of some keys that any has.
pub(super) fn find_key(headings: &[Heading], keys: &[&str]) -> Option<usize> {
    let own: Vec<String> = headings.iter().map(Heading::key).collect();
    keys.iter().find_map(|key| own.iter().position(|own| own == key))
}

#[derive(Default)]
pub(super) struct Row {
    /// Its first line in a text file, or its number in any other. Both count from 1.
    pub line: u64,
    /// Unless it comes from text, only the cells up to the last that holds text.
    pub cells: StringRecord,
    /// The cells that are stored as numbers, with NaN for the others. Text leaves this empty.
    pub numbers: Vec<f64>,
}

impl Row {
    /// Gives empty text if the row ends before this cell.
    #[inline]
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default()
    }

    /// The cell, if it is stored as a number.
    #[inline]
    pub fn stored(&self, index: usize) -> Option<f64> {
        self.numbers.get(index).copied().filter(|number| !number.is_nan())
    }

    /// The cell as trimmed text, however it is stored.
    pub fn text(&self, index: usize) -> String {
        self.stored(index).map_or_else(|| self.cell(index).trim().into(), |number| number.to_string())
    }

    /// The cell as a number, which is not finite for a gap.
    pub fn number(&self, index: usize) -> Reading<f64> {
        self.stored(index).or_else(|| number_in(self.cell(index))).ok_or_else(|| {
            let cell: String = self.cell(index).chars().take(40).collect();
            format!("line {}, column {}: expected a number, but found {cell:?}", self.line, index + 1)
        })
    }

    /// A copy to keep. Cloning a `StringRecord` would copy its whole buffer, which fits the longest row so far.
    pub fn compact_copy(&self) -> Self {
        let mut cells = StringRecord::with_capacity(self.cells.as_slice().len(), self.cells.len());
        cells.extend(&self.cells);
        Self { line: self.line, cells, numbers: self.numbers.clone() }
    }
}

/// Gives rows in order.
pub(super) trait Source {
    /// Reads the next row into `row`. Returns whether there was one.
    fn next_row(&mut self, row: &mut Row) -> Reading<bool>;

    /// Says which columns will be asked for. The cells of the others may be left empty. Call it before the first row.
    fn select(&mut self, _columns: &[usize]) {}

    /// Whether each of a column's cells is one number or text.
    fn is_plain(&self, _column: usize) -> bool {
        true
    }

    /// What is between its cells, if it is text.
    fn separator(&self) -> Option<u8> {
        None
    }

    /// Whether the row that was just read ends a text with no newline after it.
    fn is_unterminated(&self) -> bool {
        false
    }

    /// What messages call a row.
    fn row_word(&self) -> &'static str {
        if self.separator().is_some() { "line" } else { "row" }
    }
}

/// A file as its layout gives it: a row for each animal in each frame.
pub(super) struct LongTable {
    pub source: Box<dyn Source>,
    pub headings: Vec<Heading>,
    /// Pairs columns with the headings that hold them, where their names differ. An empty name leaves a column unread.
    /// The user's own pairs come before these.
    pub renames: Vec<(&'static str, String)>,
    pub about: About,
}
