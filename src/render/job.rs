//! One thing to render, as data.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::{
    substitution::Variables,
    unit::{Applier, Name},
};
use crate::report::Location;

pub(super) const TAKES_A_PLUGIN: &str = "it takes a plugin, and none is run";

#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// It takes something that we do not have or do not do.
    PassedOver(String),
    /// It would fail for its real applier too.
    Broken(String),
    /// Nothing of this sort can be rendered.
    NoProgram(&'static str),
}

impl Failure {
    /// Whether a chart might do better if it were told of more APIs.
    pub fn may_be_for_want_of_an_api(&self) -> bool {
        matches!(self, Self::Broken(error) | Self::PassedOver(error) if is_from_a_template(error))
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Broken(error.to_string())
    }
}

/// Whether Helm's error may be for want of a value or an API, and not for bad syntax or lack of time.
fn is_from_a_template(error: &str) -> bool {
    error.contains("execution error") || error.contains("executing ")
}

pub(super) fn passed_over<T>(cause: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::PassedOver(cause.into()))
}

#[derive(Clone)]
pub(super) struct Job {
    pub name: Name,
    pub at: Location,
    pub tree: usize,
    /// How many pointers lead from the root to here.
    pub depth: usize,
    pub plan: Plan,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub work: Work,
    pub applier: Applier,
    pub namespace: Option<String>,
    /// These are Flux's variables, if it substitutes at all.
    pub variables: Option<Variables>,
}

impl Plan {
    pub fn of(work: Work) -> Self {
        Self {
            work,
            applier: Applier::Server,
            namespace: None,
            variables: None,
        }
    }
}

/// All paths are absolute, with no link in them.
#[derive(Clone)]
pub(super) enum Work {
    /// Some are applied as they are, and the others beside them not at all.
    Files {
        applied: Vec<PathBuf>,
        excluded: Vec<PathBuf>,
    },
    Kustomize(Build),
    Chart(Box<Chart>),
    /// A plugin renders this folder, so its files may not be what they seem.
    Plugin(PathBuf),
}

/// A kustomization that is put around files and folders.
#[derive(Clone, Debug, Default)]
pub(super) struct Build {
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// These are the kustomization's other keys, none of which names a file.
    pub settings: Map<String, Value>,
}

#[derive(Clone)]
pub(super) struct Chart {
    pub place: ChartPlace,
    /// Without a release name, Helm's default is used.
    pub release: Option<String>,
    pub namespace: Option<String>,
    /// Later values override earlier ones.
    pub values: Vec<Values>,
    /// These are further flags for Helm, such as `--set=a=b`.
    pub flags: Vec<String>,
    pub includes_crds: bool,
    /// Whether its own values.yaml counts.
    pub has_defaults: bool,
    /// The settings of kustomizations that its output goes through.
    pub post_renderers: Vec<Map<String, Value>>,
    /// Some of its values are not known, so that it may fail through no fault of its own.
    pub lacks_values: bool,
}

impl Chart {
    pub fn at(place: ChartPlace) -> Self {
        Self {
            place,
            release: None,
            namespace: None,
            values: Vec::new(),
            flags: Vec::new(),
            includes_crds: true,
            has_defaults: true,
            post_renderers: Vec::new(),
            lacks_values: false,
        }
    }
}

#[derive(Clone)]
pub(super) enum ChartPlace {
    Local(PathBuf),
    Remote(RemoteChart),
}

#[derive(Clone, Debug)]
pub(super) struct RemoteChart {
    /// With `oci://`, this is the chart's own address.
    pub url: String,
    /// With `oci://`, the name is empty.
    pub name: String,
    /// It may be a range, or empty for the newest.
    pub version: String,
    pub is_plain_http: bool,
}

impl RemoteChart {
    pub fn in_repository(url: &str, name: &str, version: &str) -> Self {
        let (url, name) = if url.starts_with("oci://") && !name.is_empty() {
            (format!("{}/{name}", url.trim_end_matches('/')), "")
        } else {
            (url.into(), name)
        };
        Self {
            url,
            name: name.into(),
            version: version.into(),
            is_plain_http: false,
        }
    }
}

#[derive(Clone)]
pub(super) enum Values {
    Yaml(String),
    File(PathBuf),
    /// The file is in a chart that has not been pulled yet.
    InChart {
        path: String,
        is_optional: bool,
    },
}
