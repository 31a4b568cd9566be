//! Where a finding is: in which object, file or Helm release. All of it is raw text, cut to a length.

use std::{fmt, ops::Range};

use super::text::{self, clean};
use crate::{
    api::Api,
    catalog::ApiService,
    finding::{UsageSource, VersionUsage},
    references::Holder,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HolderName {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    #[serde(skip)]
    pub uid: String,
}

impl HolderName {
    pub fn new(api: Api<&str>, namespace: &str, name: &str) -> Self {
        Self {
            api_version: text::bounded(&api.api_version()),
            kind: text::bounded(api.kind),
            namespace: text::bounded(namespace),
            name: text::bounded(name),
            uid: String::new(),
        }
    }

    pub fn of_api_service(api_service: &ApiService) -> Self {
        let api = Api::new("apiregistration.k8s.io/v1", "APIService");
        Self::new(api, "", &api_service.name())
    }

    /// An object that has no name yet goes by its `generateName`.
    pub fn of(holder: Holder<'_>) -> Self {
        let name = match holder.metadata("name") {
            "" => holder.metadata("generateName"),
            name => name,
        };
        Self {
            uid: text::bounded(holder.metadata("uid")),
            ..Self::new(holder.api, holder.metadata("namespace"), name)
        }
    }
}

impl fmt::Display for HolderName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        let text = format!(
            "{} {}{slash}{}",
            clean(&self.kind),
            clean(&self.namespace),
            clean(&self.name)
        );
        f.write_str(text.trim_end())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub file: String,
    /// Lines count from 1, and 0 means the whole file.
    pub line: usize,
    /// Columns count characters, from 1.
    pub column: usize,
    /// The line, or the part of a long line around the place.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub marked: (usize, usize),
    /// The value was rendered from somewhere that is not known, and this is what rendered it.
    pub is_stand_in: bool,
}

/// Some characters of one line, and what `check --fix` puts in their place. Both are ASCII.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    /// The range is in the decoded text of the file.
    pub bytes: Range<usize>,
    pub line: usize,
    pub column: usize,
    pub text: String,
}

/// Where a version is used, as raw text.
#[derive(Clone, Debug, PartialEq)]
pub enum UsageName {
    Record {
        release: ReleaseKey,
        revision: u64,
    },
    Writer {
        manager: String,
        /// The time is empty if it is not known.
        time: String,
        /// The object's release is set if Helm is the writer.
        release: Option<ReleaseKey>,
    },
    Client,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct ReleaseKey {
    pub namespace: String,
    pub name: String,
}

impl ReleaseKey {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self {
            namespace: text::bounded(namespace),
            name: text::bounded(name),
        }
    }
}

impl UsageName {
    pub(super) fn of(usage: &VersionUsage<'_>) -> Self {
        let holder = usage.held.holder;
        match usage.source {
            UsageSource::Record(revision) => Self::Record {
                release: ReleaseKey::new(&revision.namespace, &revision.release),
                revision: revision.number,
            },
            UsageSource::Writer(writer) => Self::Writer {
                manager: text::bounded(writer.manager),
                time: text::bounded(writer.time),
                release: (writer.is_helm() && !holder.helm_release().is_empty()).then(|| {
                    ReleaseKey::new(holder.helm_release_namespace(), holder.helm_release())
                }),
            },
            UsageSource::Client => Self::Client,
        }
    }
}
