//! The errors that a log can name.

use crate::api::{ANY_GROUP, Api, is_plural_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Requester {
    /// A program asks for the APIs that it was built for.
    Program,
    Manifest,
    /// The stored manifest of a Helm release.
    HelmRecord,
}

/// What stands in the place of an API's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Naming {
    Kind,
    /// A resource name, such as `deployments`, is no kind.
    Resource,
}

/// One thing that went wrong. In an API, an empty version or kind is not known, nor is the group `*`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LoggedError {
    Absent(Api, Requester, Naming),
    /// The API did not have the field at this path, in which `[]` is any item of a list.
    UnknownField(Api, String),
    /// A change to this CRD was refused, because it left out this stored version.
    StoredVersion {
        crd: String,
        version: String,
    },
    /// A watch of this API has not begun. The log does not say why.
    Stalled(Api),
    /// The conversion webhook of this kind has failed.
    Conversion(Api),
    /// An object of the group is stored in this version, or names it in `managedFields`, and its CRD lacks it.
    DroppedVersion(Api),
    /// A client-side apply of this CRD has failed for its size.
    TooLarge(String),
    /// A client's own copy of a schema lacks the field at this path.
    OldClient(String),
    /// Some API is missing, and the log does not name it.
    Unnamed,
}

impl LoggedError {
    pub fn api(&self) -> Option<&Api> {
        match self {
            Self::Absent(api, ..)
            | Self::UnknownField(api, _)
            | Self::Stalled(api)
            | Self::Conversion(api)
            | Self::DroppedVersion(api) => Some(api),
            Self::StoredVersion { .. } | Self::TooLarge(_) | Self::OldClient(_) | Self::Unnamed => {
                None
            }
        }
    }

    pub fn needs_schemas(&self) -> bool {
        matches!(self, Self::UnknownField(..))
    }
}

/// An error, and how a log tells it.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub error: LoggedError,
    /// How many lines have it.
    pub count: usize,
    /// Whether all of them are logged at the level info or below.
    pub is_quiet: bool,
    /// Whether any says that a watch has failed.
    pub is_watch: bool,
}

/// Whether two lines of a log may mean the same API, though each names only some of its parts.
pub fn may_be_same(a: Api<&str>, b: Api<&str>) -> bool {
    let fits = |a: &str, b: &str, any: &str| a == b || a == any || b == any;
    fits(a.group, b.group, ANY_GROUP)
        && fits(a.version, b.version, "")
        && (fits(a.kind, b.kind, "")
            || is_plural_of(a.kind, b.kind)
            || is_plural_of(b.kind, a.kind))
}
