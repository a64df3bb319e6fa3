//! Reads the arrays of an HDF5 file, some frames at a time.

use hdf5_reader::error::{Error, Result};
use hdf5_reader::{ByteOrder, Dataset, Datatype, H5Type, Hdf5File, OpenOptions, SliceInfo, SliceInfoElem};

use super::Reading;
use super::file::TrackFile;
use super::npy::NumberType;
use crate::guard::guarded;

/// In one read. A frame may not be larger.
const MOST_BYTES_AT_ONCE: usize = 128 << 20;
const BYTES_PER_READ: u64 = 4 << 20;
/// Deflate makes data about a thousand times smaller at best. An array that claims more was never written.
const MOST_COMPRESSION: u64 = 1100;

/// Turns the crate's errors into messages, and any panic too.
fn decoded<T>(decode: impl FnOnce() -> Result<T>) -> Reading<T> {
    let result =
        guarded(decode).map_err(|_| "it is damaged".into()).and_then(|result| result.map_err(|why| why.to_string()));
    result.map_err(|why| {
        format!("it cannot be read as HDF5 ({why}); copy it again, or save it with gzip or no compression")
    })
}

/// An element of an array: a number of any type, or the numbers in a record's first two fields, where pandas has
/// its index and its values.
#[derive(Clone)]
enum Element {
    Number(f64),
    Record(Vec<f64>),
}

fn number_type(datatype: &Datatype) -> Result<NumberType> {
    let (kind, bytes, order) = match *datatype {
        Datatype::FloatingPoint { size, byte_order } => ('f', size, byte_order),
        Datatype::FixedPoint { size, signed, byte_order } => (if signed { 'i' } else { 'u' }, size, byte_order),
        _ => ('?', 0, ByteOrder::LittleEndian),
    };
    let number = NumberType { kind, bytes: bytes.into(), is_big_endian: order == ByteOrder::BigEndian };
    number.checked().ok_or_else(|| Error::InvalidData("an array does not hold numbers".into()))
}

/// Reads `count` numbers from the start of some bytes.
fn numbers<'a>(bytes: &'a [u8], datatype: &Datatype, count: usize) -> Result<impl Iterator<Item = f64> + use<'a>> {
    let number = number_type(datatype)?;
    let bytes = bytes.get(..count.saturating_mul(number.bytes));
    let bytes = bytes.ok_or_else(|| Error::InvalidData("a record is too short".into()))?;
    Ok(bytes.chunks_exact(number.bytes).map(move |bytes| number.decode(bytes)))
}

impl H5Type for Element {
    fn hdf5_type() -> Datatype {
        f64::hdf5_type()
    }

    fn from_bytes(bytes: &[u8], datatype: &Datatype) -> Result<Self> {
        let Datatype::Compound { fields, .. } = datatype else {
            return Ok(Self::Number(numbers(bytes, datatype, 1)?.sum()));
        };
        let mut record = Vec::new();
        for field in fields.iter().take(2) {
            let bytes = bytes.get(field.byte_offset as usize..).unwrap_or_default();
            record.extend(match &field.datatype {
                Datatype::Array { base, dims } => numbers(bytes, base, product(dims) as usize)?,
                single => numbers(bytes, single, 1)?,
            });
        }
        Ok(Self::Record(record))
    }

    fn element_size(datatype: &Datatype) -> usize {
        hdf5_reader::dtype_element_size(datatype).unwrap_or(1)
    }
}

fn product(sides: &[u64]) -> u64 {
    sides.iter().fold(1, |product, side| product.saturating_mul(*side))
}

pub(super) struct Hdf5 {
    file: Hdf5File,
    size: u64,
}

impl Hdf5 {
    pub fn open(file: &TrackFile) -> Reading<Self> {
        let options = OpenOptions {
            max_read_bytes: MOST_BYTES_AT_ONCE,
            max_chunk_bytes: MOST_BYTES_AT_ONCE,
            chunk_cache_bytes: 4 * BYTES_PER_READ as usize,
            ..OpenOptions::default()
        };
        let opened = decoded(|| match &file.contents {
            Some(bytes) => Hdf5File::from_owner(bytes.clone(), options),
            None => Hdf5File::open_with_options(&file.path, options),
        });
        let (opened, size) = (opened?, file.size()?);
        let whole = opened.superblock().eof_address;
        if size < whole {
            return Err(format!("it is cut short, at {size} of its {whole} bytes; write or copy it again"));
        }
        Ok(Self { file: opened, size })
    }

    /// The names of the groups, and of the arrays, at the top of the file.
    pub fn members(&self) -> Reading<(Vec<String>, Vec<String>)> {
        decoded(|| self.file.root_group()?.member_names())
    }

    pub fn has(&self, array: &str) -> bool {
        decoded(|| self.file.dataset(array)).is_ok()
    }

    fn dataset(&self, path: &str) -> Reading<Dataset> {
        let dataset = decoded(|| self.file.dataset(path))?;
        let bytes = product(dataset.shape()).saturating_mul(decoded(|| dataset.raw_element_size())? as u64);
        if bytes / MOST_COMPRESSION > self.size {
            return Err(format!("`{path}` claims {bytes} bytes, which the file is too small to hold; write it again"));
        }
        Ok(dataset)
    }

    pub fn shape(&self, path: &str) -> Reading<Vec<u64>> {
        Ok(self.dataset(path)?.shape().into())
    }

    pub fn strings(&self, path: &str) -> Reading<Vec<String>> {
        let dataset = self.dataset(path)?;
        // An empty list is saved as an array of floats.
        if product(dataset.shape()) == 0 { Ok(Vec::new()) } else { decoded(|| dataset.read_strings()) }
    }

    /// The bytes of a group's attribute, if it has one.
    pub fn attribute(&self, group: &str, name: &str) -> Option<Vec<u8>> {
        decoded(|| self.file.group(group)?.attribute(name)).ok().map(|attribute| attribute.raw_data)
    }

    /// An attribute of the whole file, if it has one and that is a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        decoded(|| self.file.root_group()?.attribute(name)?.read_as_f64()).ok()
    }

    /// Reads an array with frames along its first axis, or along its last.
    pub fn frames(&self, path: &str, are_frames_last: bool) -> Reading<ArrayFrames> {
        let dataset = self.dataset(path)?;
        let shape = dataset.shape().to_vec();
        let axis = if are_frames_last { shape.len().saturating_sub(1) } else { 0 };
        let frames = *shape.get(axis).ok_or_else(|| format!("`{path}` is one value, not an array; write it again"))?;
        let width = product(&shape) / frames.max(1);
        let bytes = width.saturating_mul(decoded(|| dataset.raw_element_size())? as u64);
        let at_once = (BYTES_PER_READ / bytes.max(1)).max(1);
        Ok(ArrayFrames {
            dataset,
            axis,
            frames: if bytes == 0 { 0 } else { frames },
            at_once,
            next: 0,
            ahead: Vec::new(),
        })
    }
}

/// Gives each frame's numbers, with the last of the other axes changing fastest.
pub(super) struct ArrayFrames {
    dataset: Dataset,
    axis: usize,
    frames: u64,
    at_once: u64,
    /// The first frame that has not been decoded.
    next: u64,
    /// Decoded frames, the earliest last.
    ahead: Vec<Vec<f64>>,
}

impl ArrayFrames {
    pub fn next_frame(&mut self) -> Reading<Option<Vec<f64>>> {
        if self.ahead.is_empty() && self.next < self.frames {
            self.decode()?;
        }
        Ok(self.ahead.pop())
    }

    fn decode(&mut self) -> Reading<()> {
        let (start, end) = (self.next, self.frames.min(self.next + self.at_once));
        let mut slice = SliceInfo::all(self.dataset.ndim());
        slice.selections[self.axis] = SliceInfoElem::Slice { start, end, step: 1 };
        let elements = decoded(|| self.dataset.read_slice::<Element>(&slice))?;
        let frames = (end - start) as usize;
        let width = (elements.len() / frames).max(1);
        self.ahead = vec![Vec::new(); frames];
        for (index, element) in elements.into_iter().enumerate() {
            let frame = &mut self.ahead[if self.axis == 0 { index / width } else { index % frames }];
            match element {
                Element::Number(number) => frame.push(number),
                Element::Record(numbers) => frame.extend(numbers),
            }
        }
        self.ahead.reverse();
        self.next = end;
        Ok(())
    }
}
