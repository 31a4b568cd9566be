//! How Helm packs a release into a Secret or a ConfigMap: base64 of gzip of JSON, and in a Secret
//! base64 once more.

use std::io::{Read, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};

use super::Store;

/// These errors never quote the record, which holds secrets.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("it is not base64 of gzip")]
    Packing,
    #[error("it expands past the limit of 16 MiB, 2000 workloads or 500000 values to judge")]
    TooLarge,
    #[error("it expands past the limit of 64 MiB, or is nested too deeply")]
    TooLargeToOpen,
    #[error("it is not the JSON that Helm writes")]
    Json,
    #[error("a manifest in it is not valid YAML")]
    Yaml,
}

fn decode(text: &[u8]) -> Result<Vec<u8>, RecordError> {
    BASE64_STANDARD
        .decode(text)
        .map_err(|_| RecordError::Packing)
}

/// The JSON in the value of a record's `data.release`. None if it is longer than `max_bytes`.
pub(super) fn unpack(
    packed: &str,
    store: Store,
    max_bytes: usize,
) -> Result<Option<Vec<u8>>, RecordError> {
    let mut bytes = decode(packed.as_bytes())?;
    if store == Store::Secret {
        bytes = decode(&bytes)?;
    }
    // Helm too reads a record that is not compressed.
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(Some(bytes));
    }
    let mut json = Vec::new();
    GzDecoder::new(bytes.as_slice())
        .take(max_bytes as u64 + 1)
        .read_to_end(&mut json)
        .map_err(|_| RecordError::Packing)?;
    Ok((json.len() <= max_bytes).then_some(json))
}

/// The value for a record's `data.release`.
pub(super) fn pack(json: &[u8], store: Store) -> Result<String, RecordError> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    let bytes = encoder
        .write_all(json)
        .and_then(|()| encoder.finish())
        .map_err(|_| RecordError::Packing)?;
    let packed = BASE64_STANDARD.encode(bytes);
    Ok(match store {
        Store::Secret => BASE64_STANDARD.encode(packed),
        Store::ConfigMap => packed,
    })
}
