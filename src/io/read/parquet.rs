//! Reads the flat columns of a Parquet file, a few thousand rows at a time.

use std::sync::Arc;

use parquet::basic::{ConvertedType, Type as Physical};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use super::Reading;
use super::file::TrackFile;
use super::logical::{decimal_digits, durations, interval_milliseconds, per_second};
use super::pages::{CheckedPages, Chunks};
use super::source::{Heading, Row, Source};
use crate::guard::guarded;

const BATCH_ROWS: usize = 8192;

#[derive(Clone)]
enum Value {
    Number(f64),
    Text(ByteArray),
}

pub(super) struct Parquet {
    pub headings: Vec<Heading>,
    file: SerializedFileReader<Chunks>,
    bytes: Arc<Chunks>,
    /// For each column, what its stored whole numbers are divided by: a power of ten for decimals, and for times the
    /// number in one second.
    per_unit: Vec<f64>,
    selected: Vec<usize>,
    /// The index of the next row group.
    group: usize,
    /// A reader for each selected column of the present row group.
    readers: Vec<ColumnReader>,
    /// The rows that were last decoded, by column. A column that is not selected is empty.
    batch: Vec<Vec<Value>>,
    rows_in_batch: std::ops::Range<usize>,
    rows_read: u64,
}

/// Turns the `parquet` crate's errors into messages, and its panics too, which some damaged files cause.
fn decoded<T>(decode: impl FnOnce() -> Result<T>) -> Reading<T> {
    let damaged = |why: String| format!("it is not a whole Parquet file ({why}); write or copy it again");
    let result = guarded(decode).map_err(|_| damaged("it is damaged".into()))?;
    result.map_err(|error| match error {
        ParquetError::NYI(why) => why,
        other => damaged(other.to_string()),
    })
}

fn open(file: &TrackFile) -> Reading<(SerializedFileReader<Chunks>, Chunks)> {
    let chunks = match &file.contents {
        Some(bytes) => Chunks::InMemory(bytes.clone()),
        None if file.is_pipe() => return Err("Parquet is read from its end, so save it as a file first".into()),
        None => Chunks::OnDisk(std::fs::File::open(&file.path).map_err(|error| error.to_string())?.into()),
    };
    decoded(|| Ok((SerializedFileReader::new(chunks.clone())?, chunks)))
}

/// The value for a key in the file's metadata.
pub(super) fn entry(file: &TrackFile, key: &str) -> Reading<Option<String>> {
    Ok(metadata_value(open(file)?.0.metadata().file_metadata(), key).map(str::to_owned))
}

fn metadata_value<'a>(file: &'a FileMetaData, key: &str) -> Option<&'a str> {
    file.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}

impl Parquet {
    pub fn open(file: &TrackFile) -> Reading<Self> {
        let (file, bytes) = open(file)?;
        let columns = file.metadata().file_metadata().schema_descr().columns();
        let mut headings: Vec<Heading> = columns.iter().map(|column| Heading::new(&column.path().string())).collect();
        let batch = vec![Vec::new(); headings.len()];
        let schema = metadata_value(file.metadata().file_metadata(), "ARROW:schema");
        let durations = decoded(|| schema.map_or(Ok(Vec::new()), durations).map_err(ParquetError::General))?;
        let mut per_unit = Vec::new();
        for (column, heading) in columns.iter().zip(&mut headings) {
            let per_second = per_second(column, &durations);
            if per_second.is_some() {
                // The column's type gives the unit, so a unit in its name is ignored.
                heading.unit = "s".into();
            }
            let places = if column.converted_type() == ConvertedType::DECIMAL { column.type_scale() } else { 0 };
            per_unit.push(per_second.unwrap_or(10_f64.powi(places)));
        }
        let (selected, readers) = Default::default();
        Ok(Self {
            headings,
            file,
            bytes: bytes.into(),
            per_unit,
            selected,
            group: 0,
            readers,
            batch,
            rows_in_batch: 0..0,
            rows_read: 0,
        })
    }

    /// Decodes more rows. Returns how many, which is 0 only at the end of the file.
    fn next_batch(&mut self) -> Result<usize> {
        loop {
            let (schema, mut rows) = (self.file.metadata().file_metadata().schema_descr(), None);
            for (reader, &column) in self.readers.iter_mut().zip(&self.selected) {
                self.batch[column] = read_batch(reader, &schema.column(column), self.per_unit[column])?;
                if *rows.get_or_insert(self.batch[column].len()) != self.batch[column].len() {
                    return Err(ParquetError::General("its columns differ in length".into()));
                }
            }
            if rows.is_some_and(|rows| rows > 0) || self.group == self.file.num_row_groups() {
                return Ok(rows.unwrap_or(0));
            }
            let group = self.file.metadata().row_group(self.group);
            let reader = |&column: &usize| {
                let pages = CheckedPages::new(self.bytes.clone(), group.column(column), group.num_rows().try_into()?)?;
                Ok(get_column_reader(schema.column(column), Box::new(pages)))
            };
            self.readers = self.selected.iter().map(reader).collect::<Result<_>>()?;
            self.group += 1;
        }
    }
}

impl Source for Parquet {
    fn next_row(&mut self, row: &mut Row) -> Reading<bool> {
        if self.rows_in_batch.is_empty() {
            self.rows_in_batch = 0..decoded(|| self.next_batch())?;
        }
        let Some(index) = self.rows_in_batch.next() else { return Ok(false) };
        self.rows_read += 1;
        row.line = self.rows_read;
        row.cells.clear();
        row.numbers.clear();
        for (column, values) in self.batch.iter().enumerate() {
            let value = values.get(index);
            row.numbers.push(if let Some(Value::Number(number)) = value { *number } else { f64::NAN });
            if let Some(Value::Text(text)) = value {
                // Empty cells are added only where text follows them, since adding one for every number is slow.
                while row.cells.len() < column {
                    row.cells.push_field("");
                }
                row.cells.push_field(&String::from_utf8_lossy(text.data()));
            }
        }
        Ok(true)
    }

    fn select(&mut self, columns: &[usize]) {
        self.selected = columns.into();
    }

    fn is_plain(&self, column: usize) -> bool {
        let column = self.file.metadata().file_metadata().schema_descr().column(column);
        let kinds = [Physical::INT32, Physical::INT64, Physical::FLOAT, Physical::DOUBLE, Physical::BYTE_ARRAY];
        column.max_rep_level() == 0 && kinds.contains(&column.physical_type())
    }
}

fn read_batch(reader: &mut ColumnReader, column: &ColumnDescriptor, per_unit: f64) -> Result<Vec<Value>> {
    let kind = column.converted_type();
    let number = |count: f64| Value::Number(count / per_unit);
    let is_unsigned = matches!(kind, ConvertedType::UINT_32 | ConvertedType::UINT_64);
    let whole = |signed: f64, unsigned: f64| number(if is_unsigned { unsigned } else { signed });
    let unusable = || {
        let name = column.path().string();
        Err(ParquetError::NYI(format!("column `{name}` does not hold plain numbers or text; convert it to them")))
    };
    match reader {
        _ if column.max_rep_level() > 0 => unusable(),
        ColumnReader::Int32ColumnReader(reader) => read(reader, column, |own| whole(own.into(), (own as u32).into())),
        ColumnReader::Int64ColumnReader(reader) => read(reader, column, |own| whole(own as f64, own as u64 as f64)),
        ColumnReader::Int96ColumnReader(reader) => read(reader, column, |own| number(own.to_micros() as f64)),
        ColumnReader::FixedLenByteArrayColumnReader(reader) if kind == ConvertedType::INTERVAL => {
            let in_months = || Value::Text("an interval in months".into());
            read(reader, column, |own| interval_milliseconds(own.data()).map_or_else(in_months, number))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) if kind == ConvertedType::DECIMAL => {
            read(reader, column, |own| number(decimal_digits(own.data())))
        }
        ColumnReader::ByteArrayColumnReader(reader) if kind == ConvertedType::DECIMAL => {
            read(reader, column, |own| number(decimal_digits(own.data())))
        }
        ColumnReader::FloatColumnReader(reader) => read(reader, column, |own| Value::Number(own.into())),
        ColumnReader::DoubleColumnReader(reader) => read(reader, column, Value::Number),
        ColumnReader::ByteArrayColumnReader(reader) => read(reader, column, Value::Text),
        _ => unusable(),
    }
}

fn read<D: DataType>(
    reader: &mut ColumnReaderImpl<D>,
    column: &ColumnDescriptor,
    convert: impl Fn(D::T) -> Value,
) -> Result<Vec<Value>> {
    let (mut levels, mut given) = (Vec::new(), Vec::new());
    let (rows, ..) = reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut given)?;
    let mut given = given.into_iter().map(convert);
    let is_given = |row: usize| levels.get(row).is_none_or(|level| *level == column.max_def_level());
    Ok((0..rows).map(|row| is_given(row).then(|| given.next()).flatten().unwrap_or(Value::Number(f64::NAN))).collect())
}
