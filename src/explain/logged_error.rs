//! The errors that a log can name.

use crate::api::Api;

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
}
