//! Short, stable names for long texts.

use ring::digest::{SHA256, digest};

/// The first bytes of the text's SHA-256, in hex.
pub fn short_hash(text: impl AsRef<[u8]>, bytes: usize) -> String {
    let hash = digest(&SHA256, text.as_ref());
    let first = hash.as_ref().iter().take(bytes);
    first.map(|byte| format!("{byte:02x}")).collect()
}
