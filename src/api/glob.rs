//! A pattern in rules and in the config file, where `*` is any text and `?` any one character.

use serde::Deserialize;
use wildmatch::WildMatch;

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Glob(WildMatch);

impl From<String> for Glob {
    fn from(pattern: String) -> Self {
        Self(WildMatch::new(&pattern))
    }
}

impl Glob {
    /// The pattern must match the whole of `text`.
    pub fn matches(&self, text: &str) -> bool {
        self.0.matches(text)
    }
}

impl std::fmt::Display for Glob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
