//! Writes Parquet, a group of rows at a time.

use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::{Cells, Rows};
use crate::io::{Output, Provenance};

/// Rows are held in memory until there are this many. Smaller row groups would make the footer grow faster, since it
/// has an entry for each group and is held in memory too.
const GROUP_ROWS: usize = 1 << 17;

pub(super) struct ParquetWriter {
    file: SerializedFileWriter<Output>,
    held: Vec<Cells>,
}

/// Keeps the system's own error, such as a full disk.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(error) => error.downcast().map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    }
}

fn field(name: &str, cells: &Cells) -> Result<Arc<Type>> {
    let (physical, repetition) = match cells {
        Cells::Flag(_) => (Physical::BOOLEAN, Repetition::REQUIRED),
        Cells::Whole(_) => (Physical::INT64, Repetition::REQUIRED),
        Cells::Single(_) => (Physical::FLOAT, Repetition::OPTIONAL),
        Cells::Double(_) => (Physical::DOUBLE, Repetition::OPTIONAL),
        Cells::Text(_) => (Physical::BYTE_ARRAY, Repetition::REQUIRED),
    };
    let logical = matches!(cells, Cells::Text(_)).then_some(LogicalType::String);
    let field = Type::primitive_type_builder(name, physical).with_repetition(repetition).with_logical_type(logical);
    field.build().map(Arc::new)
}

impl ParquetWriter {
    pub fn new(output: Output, layout: Rows<'_>, provenance: Option<&Provenance>) -> io::Result<Self> {
        let entry = |(key, value): (&str, String)| KeyValue::new(key.into(), value);
        let mut properties = WriterProperties::builder()
            .set_key_value_metadata(provenance.map(|provenance| provenance.entries().map(entry).into()))
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true);
        // These never repeat within a group, so a dictionary would only take time.
        for (name, _) in layout.iter().filter(|(name, cells)| *name == "id" || matches!(cells, Cells::Single(_))) {
            properties = properties.set_column_dictionary_enabled((*name).into(), false);
        }
        let fields = layout.iter().map(|(name, cells)| field(name, cells)).collect::<Result<_>>().map_err(cause)?;
        let schema = Type::group_type_builder("stormo").with_fields(fields).build().map_err(cause)?;
        let file = SerializedFileWriter::new(output, schema.into(), properties.build().into()).map_err(cause)?;
        Ok(Self { file, held: layout.into_iter().map(|(_, cells)| cells).collect() })
    }

    pub fn write(&mut self, columns: Vec<Cells>) -> io::Result<()> {
        self.held.iter_mut().zip(columns).for_each(|(held, more)| held.append(more));
        if self.held[0].len() >= GROUP_ROWS { self.write_group().map_err(cause) } else { Ok(()) }
    }

    pub fn close(mut self) -> io::Result<Output> {
        if self.held[0].len() > 0 {
            self.write_group().map_err(cause)?;
        }
        self.file.into_inner().map_err(cause)
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for cells in &mut self.held {
            let mut column = group.next_column()?.expect("the schema has a column for each");
            match &*cells {
                Cells::Flag(cells) => column.typed::<BoolType>().write_batch(cells, None, None),
                Cells::Whole(cells) => column.typed::<Int64Type>().write_batch(cells, None, None),
                Cells::Single(cells) => write_floats::<FloatType>(&mut column, cells, f32::is_nan),
                Cells::Double(cells) => write_floats::<DoubleType>(&mut column, cells, f64::is_nan),
                Cells::Text(cells) => {
                    let shared = |same: &[Arc<str>]| std::iter::repeat_n(ByteArray::from(&*same[0]), same.len());
                    let texts: Vec<ByteArray> = cells.chunk_by(Arc::ptr_eq).flat_map(shared).collect();
                    column.typed::<ByteArrayType>().write_batch(&texts, None, None)
                }
            }?;
            column.close()?;
            cells.clear();
        }
        group.close().map(drop)
    }
}

fn write_floats<D: DataType<T: Copy>>(
    column: &mut SerializedColumnWriter<'_>,
    cells: &[D::T],
    is_empty: impl Fn(D::T) -> bool,
) -> Result<usize> {
    let are_given: Vec<i16> = cells.iter().map(|cell| i16::from(!is_empty(*cell))).collect();
    let given: Vec<D::T> = cells.iter().copied().filter(|cell| !is_empty(*cell)).collect();
    column.typed::<D>().write_batch(&given, Some(&are_given), None)
}
