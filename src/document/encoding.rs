//! Turns bytes into text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Decodes to UTF-8 as kubectl does: UTF-16 needs a byte order mark, and invalid bytes are replaced.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes)
}
