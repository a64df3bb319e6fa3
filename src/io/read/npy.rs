//! Reads NumPy's arrays of numbers.
//!
//! The crates for this parse the header with a Python grammar, which needs a C compiler. It is only one line, and with
//! its brackets and quotes changed it is JSON.

use std::io::Read;

use super::Reading;

const MAGIC: &[u8] = b"\x93NUMPY";
const MOST_HEADER_BYTES: u32 = 1 << 16;
/// Of an array that must be read whole.
pub(super) const MOST_BYTES: u64 = 1 << 30;
const CUT_SHORT: &str = "it is cut short; write or copy it again";

/// How a number is stored.
#[derive(Clone, Copy)]
pub(super) struct NumberType {
    /// NumPy's letter: `f` for a float, `i` for a signed integer, and `u` or `b` for an unsigned one.
    pub kind: char,
    pub bytes: usize,
    pub is_big_endian: bool,
}

impl NumberType {
    /// From a description such as `<f8`.
    pub fn parse(description: &str) -> Option<Self> {
        let mut letters = description.trim_start_matches(['<', '>', '|', '=']).chars();
        let (kind, bytes) = (letters.next()?, letters.as_str().parse().ok()?);
        Self { kind, bytes, is_big_endian: description.starts_with('>') }.checked()
    }

    /// `None` for a type that cannot be decoded.
    pub fn checked(self) -> Option<Self> {
        matches!((self.kind, self.bytes), ('f', 4 | 8) | ('i' | 'u' | 'b', 1 | 2 | 4 | 8)).then_some(self)
    }

    /// There must be `self.bytes` of them.
    pub fn decode(self, bytes: &[u8]) -> f64 {
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        let unused_bits = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            ('f', 4) => f32::from_bits(bits as u32).into(),
            ('f', _) => f64::from_bits(bits),
            ('i', _) => ((bits as i64) << unused_bits >> unused_bits) as f64,
            _ => bits as f64,
        }
    }
}

#[derive(serde::Deserialize)]
pub(super) struct Header {
    descr: String,
    fortran_order: bool,
    pub shape: Vec<u64>,
}

impl Header {
    /// Leaves the file at the array's first number.
    pub fn read(file: &mut impl Read) -> Reading<Self> {
        let mut start = [0; 10];
        if file.read_exact(&mut start).is_err() || !start.starts_with(MAGIC) {
            return Err("it is not a NumPy file; save it with numpy.save, or give it its true extension".into());
        }
        let mut length = [start[8], start[9], 0, 0];
        if start[6] > 1 {
            file.read_exact(&mut length[2..]).map_err(|_| CUT_SHORT)?;
        }
        let mut text = vec![0; u32::from_le_bytes(length).min(MOST_HEADER_BYTES) as usize];
        file.read_exact(&mut text).map_err(|_| CUT_SHORT)?;
        let json = String::from_utf8_lossy(&text).replace(' ', "").replace('\'', "\"").replace("L,", ",");
        let json = json.replace("L)", ")").replace(",)", ")").replace(",}", "}").replace('(', "[").replace(')', "]");
        serde_json::from_str(&json.replace("True", "true").replace("False", "false"))
            .map_err(|_| "its header is not that of a plain array of numbers; save one with numpy.save".into())
    }

    /// Whether a pickle follows, in place of numbers.
    pub fn is_pickled(&self) -> bool {
        self.descr == "|O"
    }

    /// The array in the file, which has at most `bytes_left` after the header.
    pub fn array<'a>(self, file: impl Read + 'a, bytes_left: u64) -> Reading<Array<'a>> {
        let Some(number) = NumberType::parse(&self.descr) else {
            return Err(format!("it holds the type {:?}; convert it to float64", self.descr));
        };
        Array::new(self.shape, number, self.fortran_order, file, bytes_left)
    }
}

/// An array whose numbers are read in order, with the last axis changing fastest.
pub(super) struct Array<'a> {
    pub shape: Vec<u64>,
    number: NumberType,
    bytes: Box<dyn Read + 'a>,
}

impl<'a> Array<'a> {
    /// In Fortran's order the first axis changes fastest, so such an array is read whole and rearranged.
    pub fn new(
        shape: Vec<u64>,
        number: NumberType,
        is_fortran: bool,
        mut bytes: impl Read + 'a,
        bytes_left: u64,
    ) -> Reading<Self> {
        let size = shape.iter().try_fold(number.bytes as u64, |size, side| size.checked_mul(*side));
        let size = size.filter(|size| *size <= bytes_left).ok_or(CUT_SHORT)?;
        if !is_fortran || size == 0 {
            return Ok(Self { shape, number, bytes: Box::new(bytes) });
        } else if size > MOST_BYTES {
            return Err("it is in Fortran's order and over 1 GiB; save numpy.ascontiguousarray of it".into());
        }
        let mut stored = vec![0; size as usize];
        bytes.read_exact(&mut stored).map_err(|_| CUT_SHORT)?;
        let sides: Vec<usize> = shape.iter().map(|side| *side as usize).filter(|side| *side > 1).collect();
        let mut ordered = Vec::with_capacity(stored.len());
        for index in 0..stored.len() / number.bytes {
            let (_, place) =
                sides.iter().rfold((index, 0), |(rest, place), side| (rest / side, place * side + rest % side));
            ordered.extend(&stored[place * number.bytes..][..number.bytes]);
        }
        Ok(Self { shape, number, bytes: Box::new(std::io::Cursor::new(ordered)) })
    }

    /// The next so many numbers.
    pub fn read(&mut self, count: u64) -> Reading<Vec<f64>> {
        let (size, mut bytes) = (count * self.number.bytes as u64, Vec::new());
        self.bytes.by_ref().take(size).read_to_end(&mut bytes).map_err(|error| format!("it is damaged: {error}"))?;
        if (bytes.len() as u64) < size {
            return Err(CUT_SHORT.into());
        }
        Ok(bytes.chunks_exact(self.number.bytes).map(|bytes| self.number.decode(bytes)).collect())
    }
}
