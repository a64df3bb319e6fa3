//! What the whole numbers of a Parquet column stand for.

use base64::Engine;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::schema::types::ColumnDescriptor;
use polars_arrow_format::ipc::planus::{self, ReadAsRoot};
use polars_arrow_format::ipc::{self as arrow, MessageHeaderRef, MessageRef, TypeRef};

pub(super) const SECONDS_PER_DAY: f64 = 86_400.0;

/// Parquet has no type for a duration. pandas, polars and R's arrow write bare counts, and give their unit in the Arrow
/// schema that they add to the file. Returns each such column's name, and how many of its units make a second.
pub(super) fn durations(arrow_schema: &str) -> Result<Vec<(String, f64)>, String> {
    let read = |message: &[u8]| -> planus::Result<Vec<(String, f64)>> {
        let Some(MessageHeaderRef::Schema(schema)) = MessageRef::read_as_root(message)?.header()? else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for field in schema.fields()?.into_iter().flatten() {
            let field = field?;
            if let Some(TypeRef::Duration(duration)) = field.type_()? {
                let per_second = match duration.unit()? {
                    arrow::TimeUnit::Second => 1.0,
                    arrow::TimeUnit::Millisecond => 1e3,
                    arrow::TimeUnit::Microsecond => 1e6,
                    arrow::TimeUnit::Nanosecond => 1e9,
                };
                found.push((field.name()?.unwrap_or_default().to_owned(), per_second));
            }
        }
        Ok(found)
    };
    let bytes = base64::prelude::BASE64_STANDARD.decode(arrow_schema).map_err(|error| error.to_string())?;
    // The message follows a marker and its length.
    let start = if bytes.starts_with(&[0xff; 4]) { 8 } else { 4 };
    read(bytes.get(start..).unwrap_or_default()).map_err(|error| error.to_string())
}

/// For a column of times, how many of its numbers make a second.
pub(super) fn per_second(column: &ColumnDescriptor, durations: &[(String, f64)]) -> Option<f64> {
    let of_unit = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1e3,
        TimeUnit::MICROS => 1e6,
        TimeUnit::NANOS => 1e9,
    };
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Time(time)), _) => Some(of_unit(&time.unit)),
        (Some(LogicalType::Timestamp(time)), _) => Some(of_unit(&time.unit)),
        (_, ConvertedType::TIME_MILLIS | ConvertedType::TIMESTAMP_MILLIS | ConvertedType::INTERVAL) => Some(1e3),
        (_, ConvertedType::TIME_MICROS | ConvertedType::TIMESTAMP_MICROS) => Some(1e6),
        (_, ConvertedType::DATE) => Some(1.0 / SECONDS_PER_DAY),
        _ if column.physical_type() == Physical::INT96 => Some(1e6),
        _ => durations.iter().find(|(name, _)| *name == column.path().string()).map(|(_, per_second)| *per_second),
    }
}

/// An interval is stored as months, days and milliseconds. `None` if it has months, since they differ in length.
pub(super) fn interval_milliseconds(bytes: &[u8]) -> Option<f64> {
    match bytes.as_chunks().0 {
        [[0, 0, 0, 0], days, milliseconds] => Some(
            1e3 * SECONDS_PER_DAY * f64::from(u32::from_le_bytes(*days)) + f64::from(u32::from_le_bytes(*milliseconds)),
        ),
        _ => None,
    }
}

/// A decimal before it is scaled, which is stored as a signed big-endian integer.
pub(super) fn decimal_digits(bytes: &[u8]) -> f64 {
    let sign = if bytes.first().is_some_and(|first| *first >= 0x80) { -1.0 } else { 0.0 };
    bytes.iter().fold(sign, |number, byte| 256.0 * number + f64::from(*byte))
}
