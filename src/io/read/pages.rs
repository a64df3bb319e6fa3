//! Parquet's decoders allocate whatever a page says that it holds, so a damaged count must not reach them.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

use super::codecs::{expanded, overclaimed};

pub(super) struct SoundPages {
    /// As they are in the file.
    pages: SerializedPageReader<File>,
    codec: Compression,
}

impl SoundPages {
    pub fn new(file: Arc<File>, chunk: &ColumnChunkMetaData, rows: usize) -> Result<Self> {
        let codec = chunk.compression();
        let chunk = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        Ok(Self { pages: SerializedPageReader::new(file, &chunk, rows, None)?, codec })
    }
}

impl PageReader for SoundPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.pages.get_next_page()? else { return Ok(None) };
        match &mut page {
            _ if self.codec == Compression::UNCOMPRESSED => {}
            Page::DataPageV2 { is_compressed: false, .. } => {}
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                let plain = *def_levels_byte_len as usize + *rep_levels_byte_len as usize;
                let (levels, packed) = buf.split_at_checked(plain).ok_or_else(overclaimed)?;
                *buf = [levels, &expanded(self.codec, packed)?].concat().into();
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => *buf = expanded(self.codec, buf)?.into(),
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
