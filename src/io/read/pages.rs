//! Limits the memory that a page of a Parquet file can take.
//!
//! The `parquet` crate finds and decodes the pages, but is not left to decompress them. For Snappy and LZ4 it fills as
//! much memory as a page's header claims, up to 2 GiB, and gives no way to see that claim first. For gzip and Brotli it
//! sets no limit at all, and for zstd it needs a C compiler.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

/// Most writers aim for pages of 1 MiB, and DuckDB for up to 100 MiB.
const MOST_PAGE_BYTES: usize = 256 << 20;
/// At best, Snappy stores 64 bytes in 3, and LZ4 stores 255 bytes in 1.
const MOST_SNAPPY_RATIO: usize = 22;
const MOST_LZ4_RATIO: usize = 255;

/// A file's bytes, as the `parquet` crate asks for them.
#[derive(Clone)]
pub(super) enum Chunks {
    OnDisk(Arc<File>),
    InMemory(Bytes),
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        match self {
            Self::OnDisk(file) => Length::len(&**file),
            Self::InMemory(bytes) => Length::len(bytes),
        }
    }
}

impl ChunkReader for Chunks {
    type T = Box<dyn Read>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(match self {
            Self::OnDisk(file) => Box::new(file.get_read(start)?),
            Self::InMemory(bytes) => Box::new(bytes.get_read(start)?),
        })
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        match self {
            Self::OnDisk(file) => file.get_bytes(start, length),
            Self::InMemory(bytes) => bytes.get_bytes(start, length),
        }
    }
}

/// The pages of one column in one row group, decompressed and checked.
pub(super) struct CheckedPages {
    /// Has been told that the pages are not compressed, so that it gives them as they are in the file.
    pages: SerializedPageReader<Chunks>,
    codec: Compression,
}

impl CheckedPages {
    pub fn new(file: Arc<Chunks>, chunk: &ColumnChunkMetaData, rows: usize) -> Result<Self> {
        let codec = chunk.compression();
        let chunk = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        Ok(Self { pages: SerializedPageReader::new(file, &chunk, rows, None)?, codec })
    }
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.pages.get_next_page()? else { return Ok(None) };
        match &mut page {
            _ if self.codec == Compression::UNCOMPRESSED => {}
            Page::DataPageV2 { is_compressed: false, .. } => {}
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                // This version of page compresses only the values, which come after the levels.
                let level_bytes = *def_levels_byte_len as usize + *rep_levels_byte_len as usize;
                let (levels, values) = buf.split_at_checked(level_bytes).ok_or_else(too_short)?;
                *buf = [levels, &decompress(self.codec, values)?].concat().into();
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => *buf = decompress(self.codec, buf)?.into(),
        }
        // The decoders allocate for as many values as a page claims, so a damaged count must not reach them.
        if page.is_dictionary_page() && page.num_values() as usize > page.buffer().len() {
            return Err(too_short());
        }
        // In these encodings the count is inside the encoded data, where it cannot be checked first.
        if matches!(page.encoding(), Encoding::DELTA_LENGTH_BYTE_ARRAY | Encoding::DELTA_BYTE_ARRAY) {
            return Err(ParquetError::NYI(
                "its text is delta-encoded; save it with a dictionary, as pandas does".into(),
            ));
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

fn too_short() -> ParquetError {
    ParquetError::General("a page holds less than it claims".into())
}

fn too_large() -> ParquetError {
    ParquetError::NYI(format!("it has a page of over {} MiB; save it in smaller row groups", MOST_PAGE_BYTES >> 20))
}

fn damaged(error: impl std::fmt::Display) -> ParquetError {
    ParquetError::General(error.to_string())
}

fn decompress(codec: Compression, bytes: &[u8]) -> Result<Vec<u8>> {
    match codec {
        _ if bytes.is_empty() => Ok(Vec::new()),
        Compression::UNCOMPRESSED => Ok(bytes.to_vec()),
        Compression::SNAPPY if snap::raw::decompress_len(bytes)? > MOST_SNAPPY_RATIO * bytes.len() => Err(too_short()),
        Compression::SNAPPY => Ok(snap::raw::Decoder::new().decompress_vec(bytes)?),
        Compression::GZIP(_) => read_to_limit(flate2::read::MultiGzDecoder::new(bytes)),
        Compression::ZSTD(_) => read_to_limit(ruzstd::decoding::StreamingDecoder::new(bytes).map_err(damaged)?),
        Compression::BROTLI(_) => read_to_limit(brotli_decompressor::Decompressor::new(bytes, 1 << 12)),
        Compression::LZ4_RAW => lz4_block(bytes),
        // This name has two meanings: Spark writes Hadoop's frames, and fastparquet writes one bare block.
        Compression::LZ4 => lz4_hadoop_frames(bytes).or_else(|_| lz4_block(bytes)),
        Compression::LZO => Err(ParquetError::NYI("it is compressed with LZO; save it with Snappy or zstd".into())),
    }
}

fn read_to_limit(decoder: impl Read) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    decoder.take(MOST_PAGE_BYTES as u64 + 1).read_to_end(&mut page)?;
    if page.len() > MOST_PAGE_BYTES { Err(too_large()) } else { Ok(page) }
}

fn lz4_block(bytes: &[u8]) -> Result<Vec<u8>> {
    let most_bytes = MOST_PAGE_BYTES.min(MOST_LZ4_RATIO.saturating_mul(bytes.len()));
    lz4_flex::block::decompress(bytes, most_bytes).map_err(damaged)
}

/// A frame is its decompressed size and its compressed size, in 4 big-endian bytes each, and then an LZ4 block.
fn lz4_hadoop_frames(mut rest: &[u8]) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    while !rest.is_empty() {
        let (&[_, _, _, _, size @ ..], after_sizes) = rest.split_first_chunk::<8>().ok_or_else(too_short)?;
        let (block, after_block) =
            after_sizes.split_at_checked(u32::from_be_bytes(size) as usize).ok_or_else(too_short)?;
        page.extend(lz4_block(block)?);
        if page.len() > MOST_PAGE_BYTES {
            return Err(too_large());
        }
        rest = after_block;
    }
    Ok(page)
}

#[test]
fn a_page_is_read_however_well_it_compresses_but_not_if_it_claims_more_than_it_could_hold() {
    let zeros = vec![0; 1 << 20];
    let (snappy, lz4) = (snap::raw::Encoder::new().compress_vec(&zeros).unwrap(), lz4_flex::block::compress(&zeros));
    let frame = [&(1_u32 << 20).to_be_bytes()[..], &(lz4.len() as u32).to_be_bytes(), &lz4].concat();
    for (codec, bytes) in [(Compression::SNAPPY, snappy), (Compression::LZ4, lz4), (Compression::LZ4, frame)] {
        assert!(decompress(codec, &bytes).unwrap() == zeros, "{codec}");
    }
    let claims_2_gib = decompress(Compression::SNAPPY, &[0xff, 0xff, 0xff, 0xff, 0x07, 0]);
    assert!(claims_2_gib.unwrap_err().to_string().contains("less than it claims"));
}

#[test]
fn a_small_page_that_decompresses_to_gigabytes_is_refused() {
    let mut megabyte = Vec::new();
    flate2::read::GzEncoder::new(&vec![0; 1 << 20][..], flate2::Compression::best())
        .read_to_end(&mut megabyte)
        .unwrap();
    let result = decompress(Compression::GZIP(Default::default()), &megabyte.repeat(4096));
    assert!(result.is_err_and(|error| error.to_string().contains("over 256 MiB")));
}
