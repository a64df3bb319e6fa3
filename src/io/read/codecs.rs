//! Expands the pages of a Parquet file, without trusting the sizes that they claim.

use std::io::Read;

use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};

/// Writers aim for 1 MiB, and DuckDB for up to 100.
const MOST_PAGE_BYTES: usize = 256 << 20;
/// Snappy's longest copy makes 64 bytes of 3, and LZ4's makes 255 of each.
const SNAPPY_EXPANSION: usize = 22;
const LZ4_EXPANSION: usize = 255;

pub(super) fn overclaimed() -> ParquetError {
    ParquetError::General("a page holds less than it claims".into())
}

fn damaged(error: impl std::fmt::Display) -> ParquetError {
    ParquetError::General(error.to_string())
}

pub(super) fn expanded(codec: Compression, packed: &[u8]) -> Result<Vec<u8>> {
    match codec {
        _ if packed.is_empty() => Ok(Vec::new()),
        Compression::UNCOMPRESSED => Ok(packed.to_vec()),
        Compression::SNAPPY if snap::raw::decompress_len(packed)? > SNAPPY_EXPANSION * packed.len() => {
            Err(overclaimed())
        }
        Compression::SNAPPY => Ok(snap::raw::Decoder::new().decompress_vec(packed)?),
        Compression::GZIP(_) => read_whole(flate2::read::MultiGzDecoder::new(packed)),
        Compression::ZSTD(_) => read_whole(ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged)?),
        Compression::BROTLI(_) => read_whole(brotli_decompressor::Decompressor::new(packed, 1 << 12)),
        Compression::LZ4_RAW => lz4_block(packed),
        // Under this name Spark writes Hadoop's frames, and fastparquet a bare block.
        Compression::LZ4 => hadoop_frames(packed).or_else(|_| lz4_block(packed)),
        Compression::LZO => Err(ParquetError::NYI("it is compressed with LZO; save it with Snappy or zstd".into())),
    }
}

fn too_large() -> ParquetError {
    ParquetError::NYI(format!("it has a page of over {} MiB; save it in smaller row groups", MOST_PAGE_BYTES >> 20))
}

fn read_whole(decoder: impl Read) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    decoder.take(MOST_PAGE_BYTES as u64 + 1).read_to_end(&mut page)?;
    if page.len() > MOST_PAGE_BYTES { Err(too_large()) } else { Ok(page) }
}

fn lz4_block(packed: &[u8]) -> Result<Vec<u8>> {
    lz4_flex::block::decompress(packed, MOST_PAGE_BYTES.min(LZ4_EXPANSION.saturating_mul(packed.len())))
        .map_err(damaged)
}

/// Each is its expanded size, its packed size, and a block.
fn hadoop_frames(mut rest: &[u8]) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    while !rest.is_empty() {
        let (sizes, after) = rest.split_first_chunk::<8>().ok_or_else(overclaimed)?;
        let (block, after) =
            after.split_at_checked(u64::from_be_bytes(*sizes) as u32 as usize).ok_or_else(overclaimed)?;
        page.extend(lz4_block(block)?);
        if page.len() > MOST_PAGE_BYTES {
            return Err(too_large());
        }
        rest = after;
    }
    Ok(page)
}

#[test]
fn a_page_is_expanded_however_well_it_packs_but_not_past_what_it_could_hold() {
    let zeros = vec![0; 1 << 20];
    let (snappy, lz4) = (snap::raw::Encoder::new().compress_vec(&zeros).unwrap(), lz4_flex::block::compress(&zeros));
    let frame = [&(1_u32 << 20).to_be_bytes()[..], &(lz4.len() as u32).to_be_bytes(), &lz4].concat();
    for (codec, packed) in [(Compression::SNAPPY, snappy), (Compression::LZ4, lz4), (Compression::LZ4, frame)] {
        assert!(expanded(codec, &packed).unwrap() == zeros, "{codec}");
    }
    let overclaiming = expanded(Compression::SNAPPY, &[0xff, 0xff, 0xff, 0xff, 0x07, 0]);
    assert!(overclaiming.unwrap_err().to_string().contains("less than it claims"));
}
