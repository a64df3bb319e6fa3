//! A CSV file as people save it: any separator, a title above the header, empty rows, units in the header.

use std::io::{self, BufRead, BufReader, Read};

use csv_core::ReadFieldResult;

use super::{Heading, Reading, Row, has_all};

/// The header must be among this many first lines.
const HEAD_LINES: u64 = 100;
const MOST_ROW_BYTES: u64 = 16 << 20;
const MOST_ROW_LINES: u64 = 1000;

pub(super) struct Csv {
    pub headings: Vec<Heading>,
    pub separator: u8,
    /// From a comment above the header.
    pub frame_rate: Option<f64>,
    header: Row,
    text: BufReader<Newlines<Box<dyn Read>>>,
    parser: csv_core::Reader,
    lines_read: u64,
    /// Whether the last line read had no newline.
    pub is_unterminated: bool,
    wanted: usize,
}

pub(super) fn cut_short(line: u64) -> String {
    format!(
        "it ends in the middle of line {line}, so it was cut short; write or copy it again, or remove its last frame"
    )
}

fn parser(separator: u8) -> csv_core::Reader {
    csv_core::ReaderBuilder::new().delimiter(separator).build()
}

/// Finds the ends of a line's cells, or of at least the first `wanted`.
fn split(separator: u8, wanted: usize, Row { text, ends, .. }: &mut Row) {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    let (words, rest) = text.as_bytes().as_chunks::<8>();
    ends.clear();
    for (word, start) in words.iter().zip((0..).step_by(8)) {
        // Eight bytes at a time: this leaves the top bit of each that is a separator.
        let others = u64::from_le_bytes(*word) ^ u64::from_ne_bytes([separator; 8]);
        let mut found = !(((others & LOW_BITS) + LOW_BITS) | others | LOW_BITS);
        while found != 0 {
            ends.push(start + found.trailing_zeros() as usize / 8);
            found &= found - 1;
        }
        if ends.len() >= wanted {
            return;
        }
    }
    ends.extend((text.len() - rest.len()..text.len()).filter(|index| text.as_bytes()[*index] == separator));
    ends.push(text.len() - 1);
}

/// Makes `row` the record that `lines` hold. Returns false if they end inside quotes.
fn parse(parser: &mut csv_core::Reader, lines: &str, row: &mut Row) -> bool {
    let (mut rest, mut cell) = (lines.as_bytes(), [0; 256]);
    let mut bytes = std::mem::take(&mut row.text).into_bytes();
    parser.reset();
    bytes.clear();
    row.ends.clear();
    let is_whole = loop {
        let (result, read, written) = parser.read_field(rest, &mut cell);
        rest = &rest[read..];
        bytes.extend(&cell[..written]);
        match result {
            ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end } => {
                row.ends.push(bytes.len());
                bytes.push(b',');
                if record_end || rest.is_empty() {
                    break record_end;
                }
            }
            ReadFieldResult::InputEmpty | ReadFieldResult::End => break false,
        }
    };
    row.text = String::from_utf8(bytes).expect("only quotes were taken out");
    is_whole
}

/// Of a line such as `# framerate: 25 fps`.
fn frame_rate_in(line: &str) -> Option<f64> {
    let (key, value) = line.strip_prefix('#')?.split_once(':')?;
    let rate: f64 = value.split_whitespace().next()?.parse().ok()?;
    (key.trim().eq_ignore_ascii_case("framerate") && rate > 0.0 && rate.is_finite()).then_some(rate)
}

impl Csv {
    /// The header is the first line that, split by some separator, has all the `needed` names.
    pub fn open(text: impl Read + 'static, needed: &[String]) -> Reading<Self> {
        let text: Box<dyn Read> = Box::new(text);
        let text = BufReader::with_capacity(1 << 16, Newlines { text, after_return: false });
        let (headings, header) = Default::default();
        let mut csv = Self {
            headings,
            separator: 0,
            frame_rate: None,
            header,
            text,
            parser: parser(b','),
            lines_read: 0,
            is_unterminated: false,
            wanted: usize::MAX,
        };
        let (mut line, mut first_line) = (String::new(), None);
        while csv.lines_read < HEAD_LINES && csv.read_line(&mut line)? {
            for separator in [b',', b';', b'\t', b'|'] {
                (csv.separator, csv.parser) = (separator, parser(separator));
                parse(&mut csv.parser, &line, &mut csv.header);
                csv.headings = csv.header.cells().map(Heading::new).collect();
                if has_all(&csv.headings, needed) {
                    return Ok(csv);
                }
            }
            csv.frame_rate = csv.frame_rate.or_else(|| frame_rate_in(&line));
            let shown: String = std::mem::take(&mut line).trim().chars().take(80).collect();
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

    /// From now on, the cells after this one may be left out.
    pub fn skim(&mut self, last_column: usize) {
        self.wanted = last_column + 1;
    }

    /// Adds a line, with its newline. Returns whether there was one.
    fn read_line(&mut self, lines: &mut String) -> Reading<bool> {
        let room = MOST_ROW_BYTES - lines.len() as u64;
        let read = self.text.by_ref().take(room).read_line(lines);
        self.lines_read += 1;
        match read {
            Err(error) if error.kind() != io::ErrorKind::InvalidData => Err(error.to_string()),
            Ok(read) if (read as u64) < room => {
                self.is_unterminated = read > 0 && !lines.ends_with('\n');
                lines.extend(self.is_unterminated.then_some('\n'));
                Ok(read > 0)
            }
            // The text is sound, unless the limit cut a letter in two.
            _ => Err(format!("the row at line {} is over 16 MiB long; is this CSV?", self.lines_read)),
        }
    }

    fn read_record(&mut self, row: &mut Row) -> Reading<bool> {
        row.text.clear();
        if !self.read_line(&mut row.text)? {
            return Ok(false);
        }
        row.line = self.lines_read;
        // Nearly all rows of tracks have no quotes, and splitting those is much quicker than parsing them.
        if memchr::memchr(b'"', row.text.as_bytes()).is_none() {
            split(self.separator, self.wanted, row);
            return Ok(true);
        }
        let mut lines = row.text.clone();
        while !parse(&mut self.parser, &lines, row) {
            if self.lines_read == row.line + MOST_ROW_LINES || !self.read_line(&mut lines)? {
                return Err(format!("line {}: a quote is opened and not closed; close or remove it", row.line));
            }
        }
        Ok(true)
    }

    /// The next row that holds data: not an empty one, a comment, or the header again.
    pub fn next_row(&mut self, row: &mut Row) -> Reading<bool> {
        while self.read_record(row)? {
            let (first, width) = (row.cell(0).trim(), self.headings.len());
            let is_blank = |cell: &str| cell.trim().is_empty();
            let is_header = || {
                let names = self.header.cells().take(self.wanted).map(str::trim);
                first == self.header.cell(0).trim() && row.cells().take(self.wanted).map(str::trim).eq(names)
            };
            if first.is_empty() && row.cells().all(is_blank) || first.starts_with("# ") || is_header() {
                continue;
            }
            if row.ends.len() > width && !row.cells().skip(width).all(is_blank) {
                return Err(format!(
                    "line {} has {} cells but the header has {width}; with decimal commas, separate cells by semicolons",
                    row.line,
                    row.ends.len(),
                ));
            }
            if self.is_unterminated && row.ends.len() < width.min(self.wanted) {
                return Err(cut_short(row.line));
            }
            return Ok(true);
        }
        Ok(false)
    }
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
            if !self.after_return && memchr::memchr(b'\r', &buffer[..read]).is_none() {
                return Ok(read);
            }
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
