//! A CSV file as people save it: any separator, a title above the header, empty rows, units in the header.

use std::io::{BufRead, BufReader, Read};

use csv::StringRecord;

/// The header must be among this many first lines, and bytes.
const HEAD_LINES: u64 = 100;
const HEAD_BYTES: u64 = 1 << 20;

pub(super) type Reading<T> = Result<T, String>;

/// A header's cell: `X (mm)` has the name `x` and the unit `mm`.
#[derive(Clone)]
pub(super) struct Heading {
    pub name: String,
    pub unit: String,
}

impl Heading {
    pub fn new(cell: &str) -> Self {
        let (name, unit) = cell.split_once(['(', '[']).unwrap_or((cell, ""));
        let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        Self { name: tidy(name), unit: tidy(unit.trim_end().trim_end_matches([')', ']'])) }
    }
}

pub(super) struct Row {
    pub line: u64,
    pub cells: StringRecord,
}

pub(super) struct Table {
    pub headings: Vec<Heading>,
    pub separator: u8,
    header: StringRecord,
    reader: csv::Reader<Box<dyn Read>>,
    header_line: u64,
}

impl Table {
    /// The header is the first line that, split by some separator, has all the `needed` names.
    pub fn open(text: impl Read + 'static, needed: &[String]) -> Reading<Self> {
        let mut text = BufReader::new(Newlines { text, after_return: false }).take(HEAD_BYTES);
        let mut first_line = None;
        for header_line in 1..=HEAD_LINES {
            let mut line = Vec::new();
            text.read_until(b'\n', &mut line).map_err(|error| error.to_string())?;
            for separator in [b',', b';', b'\t', b'|'] {
                let header =
                    reader(separator, line.as_slice()).records().next().and_then(Result::ok).unwrap_or_default();
                let headings: Vec<Heading> = header.iter().map(Heading::new).collect();
                if needed.iter().all(|name| headings.iter().any(|heading| heading.name == *name)) {
                    let rest: Box<dyn Read> = Box::new(text.into_inner().chain(&b"\n"[..]));
                    return Ok(Self { headings, separator, header, reader: reader(separator, rest), header_line });
                }
            }
            let shown: String = String::from_utf8_lossy(&line).trim().chars().take(80).collect();
            first_line = first_line.or((!shown.is_empty()).then_some(shown));
        }
        Err(match first_line {
            None => "the file is empty; it needs a header row, such as `x,y,z`".into(),
            Some(line) => format!(
                "found no header row with the columns {} (the file begins {line:?}); \
                 save it as CSV, and name its own columns with --column x=NAME",
                needed.join(" and ")
            ),
        })
    }

    /// The next row that holds data: not an empty one, a comment, or the header again.
    pub fn next_row(&mut self) -> Reading<Option<Row>> {
        let mut cells = StringRecord::new();
        while self.reader.read_record(&mut cells).map_err(|error| error.to_string())? {
            if cells.iter().all(str::is_empty) || cells == self.header || cells[0].starts_with("# ") {
                continue;
            }
            // A record's own position is before any blank lines above it, so count back from its end.
            let line = self.header_line + self.reader.position().line() - 1;
            if cells.iter().skip(self.header.len()).any(|cell| !cell.is_empty()) {
                return Err(format!(
                    "line {line} has {} cells but the header has {}; with decimal commas, separate cells by semicolons",
                    cells.len(),
                    self.header.len()
                ));
            }
            return Ok(Some(Row { line, cells }));
        }
        Ok(None)
    }
}

fn reader<R: Read>(separator: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text)
}

/// Makes every kind of line ending a plain newline, so that lines are counted as an editor counts them.
struct Newlines<R> {
    text: R,
    after_return: bool,
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        loop {
            let (read, mut kept) = (self.text.read(buffer)?, 0);
            for index in 0..read {
                let byte = buffer[index];
                if !(std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}
