//! Turns bytes into text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The same text in UTF-8, as kubectl reads it: UTF-16 needs a byte order mark, and bytes that are
/// not valid are replaced.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes)
}
