//! Reads a table of text as people save it: any separator, a title above the header, empty rows.
//!
//! The `csv` crate splits the rows. This module keeps the first lines for a layout to look at, limits a row's size and
//! numbers the lines.

use std::io::{self, BufRead, BufReader, Cursor, Read, Take};

use csv::StringRecord;

use super::Reading;
use super::source::{Row, Source};

/// Stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';
pub(super) const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header must be within this many lines of the top.
const HEAD_LINES: usize = 100;
const MOST_ROW_BYTES: u64 = 16 << 20;
/// A quoted cell may hold line breaks. A row with more than this many is taken to have a quote that is not closed.
const MOST_LINE_BREAKS_IN_ROW: u64 = 1000;
const BUFFER_BYTES: usize = 1 << 16;

/// A text whose first lines have been read.
pub(super) struct Head {
    /// Each with its newline, if it has one.
    pub lines: Vec<String>,
    rest: Box<dyn BufRead>,
}

pub(super) struct Csv {
    separator: u8,
    header: Option<StringRecord>,
    width: usize,
    lines_skipped: u64,
    /// The limit of the `Take` is set again for each row.
    reader: csv::Reader<Take<ExtraNewline<Box<dyn Read>>>>,
}

/// The message for a file that ends in the middle of a row.
pub(super) fn cut_short(line: u64) -> String {
    format!(
        "it ends in the middle of line {line}, so it was cut short; write or copy it again, or remove its last frame"
    )
}

fn too_long(line: u64) -> String {
    format!("the row at line {line} is over {} MiB long; is this CSV?", MOST_ROW_BYTES >> 20)
}

/// A reader that gives every row as it is, whatever its number of cells.
fn reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(BUFFER_BYTES)
        .from_reader(text)
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// The cells of one line. Each line is split alone, so that a stray quote in a title cannot swallow the header.
pub(super) fn split(line: &str, separator: u8) -> StringRecord {
    if separator == BLANKS {
        return line.trim_start().trim_start_matches('#').split_ascii_whitespace().collect();
    }
    let mut cells = StringRecord::new();
    // Text in memory that is UTF-8 gives no error.
    _ = reader(line.as_bytes(), separator).read_record(&mut cells);
    cells
}

impl Head {
    pub fn read(text: impl Read + 'static) -> Reading<Self> {
        let mut rest = BufReader::new(PlainNewlines { text, is_after_return: false });
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while lines.len() < HEAD_LINES && bytes < MOST_ROW_BYTES {
            let mut line = Vec::new();
            match rest.by_ref().take(MOST_ROW_BYTES).read_until(b'\n', &mut line).map_err(|error| error.to_string())? {
                0 => break,
                length if length as u64 == MOST_ROW_BYTES => return Err(too_long(lines.len() as u64 + 1)),
                length => bytes += length as u64,
            }
            lines.push(String::from_utf8_lossy(&line).into_owned());
        }
        Ok(Self { lines, rest: Box::new(rest) })
    }

    /// The rows under the line at an index, which is their header.
    pub fn rows_under(self, index: usize, separator: u8) -> Csv {
        let header = split(&self.lines[index], separator);
        let rows = self.rows_from(index + 1, separator, header.len());
        Csv { header: Some(header), ..rows }
    }

    /// The rows from the line at an index on, which have up to `width` cells.
    pub fn rows_from(self, index: usize, separator: u8, width: usize) -> Csv {
        let text = Cursor::new(self.lines[index..].concat()).chain(self.rest);
        let text: Box<dyn Read> =
            if separator == BLANKS { Box::new(SingleSpaces { text, is_after_blank: true }) } else { Box::new(text) };
        let reader = reader(ExtraNewline { text, position: Position::InText }.take(MOST_ROW_BYTES), separator);
        Csv { separator, header: None, width, lines_skipped: index as u64, reader }
    }
}

impl Csv {
    fn position(&self) -> Position {
        self.reader.get_ref().get_ref().position
    }

    /// The number of the line that the reader has come to.
    fn line(&self) -> u64 {
        self.lines_skipped + self.reader.position().line()
    }

    /// Reads the next row of any kind. Returns whether there was one.
    fn read_record(&mut self, row: &mut Row) -> Reading<bool> {
        let line_before = self.line();
        self.reader.get_mut().set_limit(MOST_ROW_BYTES);
        let result = self.reader.read_record(&mut row.cells);
        let is_too_long = self.reader.get_ref().limit() == 0;
        let has_open_quote = self.position() == Position::AtEnd;

        // The reader skips empty lines without saying how many, so a row's first line is counted back from its last.
        let has_own_newline = !is_too_long && !has_open_quote;
        let last_line = self.line() - u64::from(has_own_newline && result.is_ok());
        let line_breaks = if last_line == line_before { 0 } else { row.cells.as_slice().matches('\n').count() as u64 };
        row.line = last_line - line_breaks;

        match result {
            Ok(true) if has_open_quote || line_breaks > MOST_LINE_BREAKS_IN_ROW => {
                Err(format!("line {}: a quote is opened and not closed; close or remove it", row.line))
            }
            _ if is_too_long => Err(too_long(row.line)),
            result => result.map_err(|error| error.to_string()),
        }
    }

    /// Whether a row repeats the header, as in files that were joined.
    fn is_header(&self, cells: &StringRecord) -> bool {
        // The second file may begin with a byte-order mark, and the reader takes quotes after that for text.
        let first = cells[0].strip_prefix("\u{feff}").map_or(&cells[0], |name| name.trim_matches('"'));
        self.header.as_ref().is_some_and(|header| {
            first.trim() == header[0].trim()
                && cells.iter().skip(1).map(str::trim).eq(header.iter().skip(1).map(str::trim))
        })
    }

    fn is_comment(&self, cells: &StringRecord) -> bool {
        cells[0].trim().starts_with(if self.separator == BLANKS || self.header.is_none() { "#" } else { "# " })
    }
}

impl Source for Csv {
    /// Skips what holds no data: an empty row, a comment, or the header again.
    fn next_row(&mut self, row: &mut Row) -> Reading<bool> {
        let width = self.width;
        while self.read_record(row)? {
            let cells = &row.cells;
            if cells.iter().all(is_blank) || self.is_comment(cells) || self.is_header(cells) {
                continue;
            }
            if cells.len() > width && !cells.iter().skip(width).all(is_blank) {
                let first = if self.header.is_some() { "header" } else { "first row" };
                return Err(format!(
                    "line {} has {} cells but the {first} has {width}; with decimal commas, separate cells by semicolons",
                    row.line,
                    cells.len(),
                ));
            }
            if self.is_unterminated() && cells.len() < width {
                return Err(cut_short(row.line));
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn separator(&self) -> Option<u8> {
        Some(self.separator)
    }

    fn is_unterminated(&self) -> bool {
        self.position() == Position::AtExtraNewline
    }
}

/// Turns each run of spaces and tabs into one space, and drops those at the start of a line.
struct SingleSpaces<R> {
    text: R,
    is_after_blank: bool,
}

impl<R: Read> Read for SingleSpaces<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (read, mut kept) = (self.text.read(buffer)?, 0);
            for index in 0..read {
                let byte = if buffer[index] == b'\t' { b' ' } else { buffer[index] };
                if !(self.is_after_blank && byte == b' ') {
                    buffer[kept] = byte;
                    kept += 1;
                }
                self.is_after_blank = byte == b' ' || byte == b'\n';
            }
            // If all that was read is dropped, returning 0 would mean the end of the file.
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

/// Turns `\r\n` and `\r` into `\n`. The `csv` crate counts only `\n`, and our line numbers must be an editor's.
struct PlainNewlines<R> {
    text: R,
    is_after_return: bool,
}

impl<R: Read> Read for PlainNewlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.text.read(buffer)?;
            if !self.is_after_return && memchr::memchr(b'\r', &buffer[..read]).is_none() {
                return Ok(read);
            }
            let mut kept = 0;
            for index in 0..read {
                let byte = buffer[index];
                if !(self.is_after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.is_after_return = byte == b'\r';
            }
            // If the one byte that was read is dropped, returning 0 would mean the end of the file.
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

/// Adds a newline after the text, to show how the last row ends, which the `csv` crate does not tell.
///
/// The crate reads no further than it must to end a row. So a row that needs this newline had none of its own, and a
/// row that goes on past it has a quote that is still open.
struct ExtraNewline<R> {
    text: R,
    position: Position,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    InText,
    AtExtraNewline,
    AtEnd,
}

impl<R: Read> Read for ExtraNewline<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position != Position::InText {
            self.position = Position::AtEnd;
            return Ok(0);
        }
        let read = self.text.read(buffer)?;
        if read > 0 || buffer.is_empty() {
            return Ok(read);
        }
        self.position = Position::AtExtraNewline;
        buffer[0] = b'\n';
        Ok(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row as its line number and its cells, such as `2:a|b`.
    fn rows(text: impl Read + 'static) -> Reading<Vec<String>> {
        let head = Head::read(text)?;
        let header = head.lines.iter().position(|line| line == "x,y\n").unwrap();
        let mut csv = head.rows_under(header, b',');
        let mut row = Row::default();
        let mut rows = Vec::new();
        while csv.next_row(&mut row)? {
            rows.push(format!("{}:{}", row.line, row.cells.iter().collect::<Vec<_>>().join("|")));
        }
        Ok(rows)
    }

    #[test]
    fn rows_have_the_line_numbers_of_an_editor() {
        let text = "\"A title\n\nx,y\n\n\n1,\"a\nb\"\n\n# note\n\u{feff}\"x\",y\n2,\"c\"\"\"\n3,\"d\"";
        for ending in ["\n", "\r\n", "\r"] {
            let found = rows(io::Cursor::new(text.replace('\n', ending)));
            assert_eq!(found.unwrap(), ["6:1|a\nb", "11:2|c\"", "12:3|d"], "{ending:?}");
        }
    }

    #[test]
    fn a_row_that_does_not_end_is_refused_with_its_line() {
        let top = "x,y\n1,2\n\n";
        let text = |rest: &str| io::Cursor::new(format!("{top}{rest}"));
        for (result, words) in [
            (rows(text("3")), "middle of line 4"),
            (rows(text("3,\"4")), "line 4: a quote"),
            (rows(text("3,\"4\n5,6\n")), "line 4: a quote"),
            (rows(text(&format!("3,\"{}\"\n", "\n".repeat(1001)))), "line 4: a quote"),
            (rows(text("3,\"").chain(io::repeat(b'\n'))), "line 4: a quote"),
            (rows(text("3,").chain(io::repeat(b'4'))), "line 4 is over 16 MiB"),
            (rows(text(&"€".repeat(6 << 20))), "line 4 is over 16 MiB"),
            (rows(io::repeat(b'x')), "line 1 is over 16 MiB"),
        ] {
            let message = result.unwrap_err();
            assert!(message.contains(words), "{words}: {message}");
        }
    }
}
