//! Reads JSON into a [`Document`] in one pass, with no recursion.
//!
//! This is most of what a review costs, and no crate was much faster at it than serde_json, which
//! still reads escapes and fractions here. What nobody reads is skipped by its quotes and brackets.

mod reader;
mod scan;
mod transcript;

#[cfg(test)]
mod tests;

use super::{Builder, Document};
pub use reader::{Error, Reader};

/// The bulk of an entry of `managedFields`, where it is not read.
pub const UNREAD_KEY: &str = "fieldsV1";

/// Reads JSON that the API server wrote.
pub fn parse(json: &str) -> Result<Document, Error> {
    parse_into(json, Builder::for_object(json.len()))
}

/// Also reads which fields each field manager owns.
pub fn parse_with_field_sets(json: &str) -> Result<Document, Error> {
    transcript::read(
        &mut Reader::new(json),
        Builder::for_object(json.len()),
        true,
    )
}

/// Reads one value, which must be all there is.
pub(super) fn parse_into(json: &str, builder: Builder) -> Result<Document, Error> {
    let mut reader = Reader::new(json);
    let document = transcript::read(&mut reader, builder, false)?;
    reader.end()?;
    Ok(document)
}

/// Reads the next value as an object from the API server.
pub fn read_object(reader: &mut Reader<'_>) -> Result<Document, Error> {
    let builder = Builder::for_object(reader.bytes_left());
    transcript::read(reader, builder, false)
}
