//! Names of APIs: group, version and kind, their grammar and their order.

mod glob;
mod reason;
pub mod release;
pub mod version;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

pub use glob::Glob;
pub use reason::Reason;

/// Stands for every group. The empty string cannot: it names the core group.
pub const ANY_GROUP: &str = "*";

/// How annotations, exemptions and commands name an API.
pub const GRAMMAR: &str =
    "group/version/Kind, group/version or group/Kind (v1/Kind for the core group)";

/// An API, or several: an empty version or kind means any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Api<S = String> {
    pub group: S,
    pub version: S,
    pub kind: S,
}

/// Group and version of an `apiVersion`. Without a slash it is a version of the core group.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    // On texts this short, `split_once` takes several times as long.
    match api_version.bytes().position(|byte| byte == b'/') {
        Some(slash) => (&api_version[..slash], &api_version[slash + 1..]),
        None => ("", api_version),
    }
}

/// The items of an annotation that lists APIs.
pub fn list_items(annotation: &str) -> impl Iterator<Item = &str> {
    annotation
        .split(|c: char| c == ',' || c.is_whitespace())
        .filter(|item| !item.is_empty())
}

fn is_kind(piece: &str) -> bool {
    piece.starts_with(|c: char| c.is_ascii_uppercase())
        && piece.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

fn is_label(piece: &str) -> bool {
    !piece.is_empty()
        && piece
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}

/// Whether a resource is that of the kind, by the usual ways to form a plural.
pub fn is_plural_of(plural: &str, kind: &str) -> bool {
    let ending = plural.strip_prefix(kind.to_lowercase().trim_end_matches('y'));
    matches!(ending, Some("" | "s" | "es" | "ys" | "ies"))
}

pub fn is_group(text: &str) -> bool {
    text.split('.').all(is_label)
}

impl<'a> Api<&'a str> {
    /// Whether both name the same kind, at whichever versions.
    pub fn is_same_kind(self, other: Api<&str>) -> bool {
        self.group == other.group && self.kind == other.kind
    }

    pub fn new(api_version: &'a str, kind: &'a str) -> Self {
        let (group, version) = split_api_version(api_version);
        Self {
            group,
            version,
            kind,
        }
    }

    /// Reads one item of [`GRAMMAR`].
    pub fn parse(item: &'a str) -> Option<Self> {
        let mut pieces = item.splitn(3, '/');
        let (group, version, kind) = match (pieces.next()?, pieces.next()?, pieces.next()) {
            (version, kind, None) if is_kind(kind) && version::is_version(version) => {
                return Some(Self {
                    group: "",
                    version,
                    kind,
                });
            }
            (group, kind, None) if is_kind(kind) => (group, "", kind),
            (group, version, None) if is_label(version) && !version::is_version(group) => {
                (group, version, "")
            }
            (group, version, Some(kind)) if is_label(version) && is_kind(kind) => {
                (group, version, kind)
            }
            _ => return None,
        };
        is_group(group).then_some(Self {
            group,
            version,
            kind,
        })
    }

    pub fn owned(self) -> Api {
        self.map(String::from)
    }

    pub fn api_version(self) -> String {
        match (self.group, self.version) {
            ("", version) => version.into(),
            (group, "") => group.into(),
            (group, version) => format!("{group}/{version}"),
        }
    }

    /// This API as an item of [`GRAMMAR`].
    pub fn item(self) -> String {
        let version = if self.group.is_empty() && self.version.is_empty() {
            "v1"
        } else {
            self.version
        };
        let pieces = [self.group, version, self.kind];
        pieces
            .into_iter()
            .filter(|piece| !piece.is_empty())
            .collect::<Vec<_>>()
            .join("/")
    }

    /// Whether this API, as a pattern, covers a reference. A reference without a version is at every version.
    pub fn covers(self, reference: Api<&str>) -> bool {
        let reference = reference.with_version_outside_group();
        (self.group == reference.group || reference.group == ANY_GROUP)
            && (self.version.is_empty()
                || reference.version.is_empty()
                || self.version == reference.version)
            && (self.kind.is_empty() || self.kind.eq_ignore_ascii_case(reference.kind))
    }

    /// The narrowest item that covers this reference, however badly that is spelled.
    pub fn narrowest_pattern(self) -> Option<String> {
        let mut api = self.with_version_outside_group();
        if api.group == ANY_GROUP {
            api.group = "";
        }
        let mut kind = api.kind.to_owned();
        if let Some(first) = kind.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        let candidates = [
            Api {
                kind: kind.as_str(),
                ..api
            },
            Api {
                kind: &kind,
                version: "",
                ..api
            },
            Api { kind: "", ..api },
        ];
        candidates
            .into_iter()
            .map(Api::item)
            .find(|item| Api::parse(item).is_some_and(|pattern| pattern.covers(self)))
    }

    /// Fixes a group that includes a version, such as `cert-manager.io/v1`.
    pub fn with_version_outside_group(self) -> Self {
        match self.group.split_once('/') {
            Some((group, version)) => Self {
                group,
                version,
                ..self
            },
            None => self,
        }
    }
}

impl<S: AsRef<str>> Api<S> {
    pub fn map<T>(self, convert: impl Fn(S) -> T) -> Api<T> {
        Api {
            group: convert(self.group),
            version: convert(self.version),
            kind: convert(self.kind),
        }
    }

    pub fn borrowed(&self) -> Api<&str> {
        Api {
            group: self.group.as_ref(),
            version: self.version.as_ref(),
            kind: self.kind.as_ref(),
        }
    }
}

impl FromStr for Api {
    type Err = String;

    fn from_str(item: &str) -> Result<Self, String> {
        Api::parse(item)
            .map(Api::owned)
            .ok_or_else(|| format!("{item:?} is not {GRAMMAR}"))
    }
}

impl<'de> Deserialize<'de> for Api {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Api<&str> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.group == ANY_GROUP {
            self.version.into()
        } else {
            self.api_version()
        };
        let gap = if prefix.is_empty() || self.kind.is_empty() {
            ""
        } else {
            " "
        };
        write!(f, "{prefix}{gap}{}", self.kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_the_grammar_parses_and_prints_back() {
        for (item, group, version, kind) in [
            ("a.example/v1/Thing", "a.example", "v1", "Thing"),
            ("a.example/v1beta1", "a.example", "v1beta1", ""),
            ("apps/Deployment", "apps", "", "Deployment"),
            ("v1/Secret", "", "v1", "Secret"),
        ] {
            assert_eq!(
                Api::parse(item),
                Some(Api {
                    group,
                    version,
                    kind
                })
            );
            assert_eq!(
                Api {
                    group,
                    version,
                    kind
                }
                .item(),
                item
            );
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for item in [
            "a/b/c/d",
            "Secret",
            "v1",
            "v1/secret",
            "a.example",
            "/v1/X",
            "a//X",
            "a/v1/x",
            "A/v1",
            "a/${V}",
            "a..b/v1",
        ] {
            assert_eq!(Api::parse(item), None, "{item}");
        }
    }

    #[test]
    fn a_badly_spelled_reference_still_has_a_pattern() {
        let pattern = |group, version, kind| {
            Api {
                group,
                version,
                kind,
            }
            .narrowest_pattern()
        };
        assert_eq!(
            pattern("a.example/v1", "", "Issuer").unwrap(),
            "a.example/v1/Issuer"
        );
        assert_eq!(
            pattern("batch", "v1beta1", "cronjobs").unwrap(),
            "batch/v1beta1/Cronjobs"
        );
        assert_eq!(pattern("", "", "Thing").unwrap(), "v1/Thing");
        assert_eq!(pattern("Not A Group", "", "Thing"), None);
    }
}
