//! Parquet's decoders allocate whatever a page says that it holds, so a damaged count must not reach them.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

/// Snappy's longest copy makes 64 bytes of 3.
const MOST_EXPANSION: usize = 22;

pub(super) struct SoundPages {
    /// As they are in the file.
    pages: SerializedPageReader<File>,
    is_compressed: bool,
}

fn overclaimed() -> ParquetError {
    ParquetError::General("a page holds less than it claims".into())
}

/// The first `plain` bytes are not compressed.
fn expanded(page: &[u8], plain: usize) -> Result<Vec<u8>> {
    let (levels, packed) = page.split_at_checked(plain).ok_or_else(overclaimed)?;
    let length = snap::raw::decompress_len(packed)?;
    if length > MOST_EXPANSION * packed.len() {
        return Err(overclaimed());
    }
    let mut whole = levels.to_vec();
    whole.resize(plain + length, 0);
    if length > 0 {
        snap::raw::Decoder::new().decompress(packed, &mut whole[plain..])?;
    }
    Ok(whole)
}

impl SoundPages {
    pub fn new(file: Arc<File>, chunk: &ColumnChunkMetaData, rows: usize) -> Result<Self> {
        let is_compressed = match chunk.compression() {
            Compression::UNCOMPRESSED => false,
            Compression::SNAPPY => true,
            other => {
                return Err(ParquetError::NYI(format!(
                    "it is compressed with {}; save it with compression=\"snappy\", or with none",
                    other.to_string().split('(').next().unwrap_or_default()
                )));
            }
        };
        let chunk = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        Ok(Self { pages: SerializedPageReader::new(file, &chunk, rows, None)?, is_compressed })
    }
}

impl PageReader for SoundPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.pages.get_next_page()? else { return Ok(None) };
        match &mut page {
            _ if !self.is_compressed => {}
            Page::DataPageV2 { is_compressed: false, .. } => {}
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                *buf = expanded(buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)?.into();
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => *buf = expanded(buf, 0)?.into(),
        }
        if page.is_dictionary_page() && page.num_values() as usize > page.buffer().len() {
            return Err(overclaimed());
        }
        // Their counts lie too deep in the page to be checked.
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

impl Iterator for SoundPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

#[test]
fn a_page_is_expanded_however_well_it_packs_but_not_past_what_it_could_hold() {
    let zeros = vec![0; 1 << 20];
    let packed = snap::raw::Encoder::new().compress_vec(&zeros).unwrap();
    assert!(expanded(&[&[0; 3], &packed[..]].concat(), 3).unwrap()[3..] == zeros);
    assert_eq!(expanded(&[7, 7], 2).unwrap(), [7, 7]);
    assert!(expanded(&[0xff, 0xff, 0xff, 0xff, 0x07, 0], 0).unwrap_err().to_string().contains("less than it claims"));
}
