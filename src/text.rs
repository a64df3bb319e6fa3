//! Text as people save it.

use std::io::Read;

/// As UTF-8, whether it was saved as that or, with a byte-order mark, as UTF-16.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)
}
