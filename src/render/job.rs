//! One thing to render, as data.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::{
    capabilities::Probes,
    substitution::Variables,
    unit::{Applier, Name, Origin, Pruning},
};
use crate::{judge::ArgoCluster, references::Holder, report::Location, sources::Source};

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
    pub fn cause(&self) -> &str {
        match self {
            Self::PassedOver(cause) | Self::Broken(cause) => cause,
            Self::NoProgram(cause) => cause,
        }
    }

    /// With a doubt, the real applier may have something that we lack, and so may not fail.
    pub fn unless(self, doubt: Option<&str>) -> Self {
        match (self, doubt) {
            (Self::Broken(error), Some(doubt)) => Self::PassedOver(format!("{doubt}, and {error}")),
            (failure, _) => failure,
        }
    }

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
    pub origin: Origin,
    pub plan: Plan,
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub work: Work,
    pub applier: Applier,
    pub pruning: Pruning,
    pub namespace: Option<String>,
    /// Without a destination, it goes where its parent goes.
    pub destination: Option<String>,
    /// These are Flux's variables, if it substitutes at all.
    pub variables: Option<Variables>,
    pub filter: Option<ObjectFilter>,
    /// Why a failure may be no fault of the repository.
    pub doubt: Option<&'static str>,
}

impl Plan {
    pub fn of(work: Work) -> Self {
        Self {
            work,
            applier: Applier::Server,
            pruning: Pruning::default(),
            namespace: None,
            destination: None,
            variables: None,
            filter: None,
            doubt: None,
        }
    }
}

/// Tells the objects that an applier renders and never applies.
#[derive(Clone, Copy, Debug)]
pub(super) struct ObjectFilter {
    /// Only an object with this text in it needs to be parsed.
    pub word: &'static str,
    pub leaves_out: fn(Holder<'_>) -> bool,
}

/// All paths are absolute, with no link in them.
#[derive(Clone, Debug)]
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
    ApplicationSet {
        object: Value,
        namespace: String,
        clusters: Vec<ArgoCluster>,
    },
    Helmfile(PathBuf),
}

impl Work {
    /// Whether it yields more to render, in place of objects.
    pub fn has_children(&self) -> bool {
        matches!(self, Self::ApplicationSet { .. } | Self::Helmfile(_))
    }
}

#[derive(Default)]
pub(super) struct Product {
    pub sources: Vec<Source>,
    pub probes: Probes,
    pub children: Vec<Child>,
    /// There may be more children than these.
    pub is_partial: bool,
    pub notes: Vec<String>,
}

/// A source of a generated Application, or a release of a helmfile.
pub(super) struct Child {
    pub name: Name,
    /// Without a place of its own, it has its parent's.
    pub at: Option<Location>,
    pub plan: Result<Plan, Failure>,
    /// The text that the plan was made from.
    pub inputs: String,
}

/// What kustomize builds.
#[derive(Clone, Debug, Default)]
pub(super) struct Build {
    /// These files and folders are listed in a new kustomization, unless `editor` is set.
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// These are the kustomization's other keys, none of which names a file.
    pub settings: Map<String, Value>,
    /// With an editor, the one resource is a folder whose own kustomization gets the components and the settings.
    pub editor: Option<Editor>,
    /// These flags go to Helm, for each of the `helmCharts`.
    pub chart_flags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Editor {
    Flux,
    ArgoCd,
}

#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub place: ChartPlace,
    /// Without a release name, Helm's default is used.
    pub release: Option<String>,
    pub namespace: Option<String>,
    /// Later values override earlier ones.
    pub values: Vec<Values>,
    /// These are further flags for Helm, such as `--set=a=b`.
    pub flags: Vec<String>,
    /// Each of these values is the text of a file.
    pub file_values: Vec<(String, PathBuf)>,
    /// Whether it is told of the cluster's APIs, besides those in `flags`.
    pub is_told_of_cluster: bool,
    pub includes_crds: bool,
    /// Whether its own values.yaml counts.
    pub has_defaults: bool,
    /// The settings of kustomizations that its output goes through.
    pub post_renderers: Vec<Map<String, Value>>,
    pub post_renders_hooks: bool,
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
            file_values: Vec::new(),
            is_told_of_cluster: true,
            includes_crds: true,
            has_defaults: true,
            post_renderers: Vec::new(),
            post_renders_hooks: true,
            lacks_values: false,
        }
    }
}

#[derive(Clone, Debug)]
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

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Values {
    Yaml(String),
    File(PathBuf),
    /// The file is in a chart that has not been pulled yet.
    InChart {
        path: String,
        is_optional: bool,
    },
}
