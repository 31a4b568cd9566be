//! What a rendering yields: units of objects that are applied together.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

use crate::{
    helm::CrdPolicy,
    report::{
        Gap, Location,
        coverage::{Skipped, Sort},
        text,
    },
    sources::Source,
};

/// What sends a unit to the cluster, which decides what becomes of its CRDs.
#[derive(Clone, Debug, PartialEq)]
pub enum Applier {
    /// Every object is applied, whatever its size.
    Server,
    ArgoCdOnTheClient,
    /// Nothing names this chart, so plain Helm is taken to install it. The name is its folder's.
    Helm(String),
    /// helmfile installs the release of that name.
    Helmfile(String),
    Flux(FluxRelease),
}

/// What a HelmRelease says of its CRDs.
#[derive(Clone, Debug, PartialEq)]
pub struct FluxRelease {
    pub name: String,
    pub install: FluxAction,
    pub upgrade: FluxAction,
}

/// The settings of a HelmRelease's `install` or `upgrade`. What it does not set is None.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FluxAction {
    pub crds: Option<CrdPolicy>,
    pub is_server_side: Option<bool>,
}

/// When the applier deletes a unit's objects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pruning {
    /// An object is deleted when it leaves the unit.
    pub when_left_out: bool,
    /// All objects are deleted with the Kustomization or the HelmRelease.
    pub with_pointer: bool,
}

/// What a folder or a pointer is called.
#[derive(Clone, Debug)]
pub struct Name {
    pub(super) sort: Sort,
    /// The label is for reports, such as `HelmRelease shop/web`.
    pub label: String,
    /// The config file may use any of these keys.
    pub(super) keys: Vec<String>,
}

impl Name {
    /// Names an object or a release, which the config file may give with its namespace or without.
    pub(super) fn of(sort: Sort, kind: &str, namespace: &str, name: &str) -> Self {
        let whole = if namespace.is_empty() {
            name.into()
        } else {
            format!("{namespace}/{name}")
        };
        Self {
            sort,
            label: format!("{kind} {whole}"),
            keys: vec![name.into(), whole],
        }
    }

    pub(super) fn within(mut self, place: &str) -> Self {
        self.label += &format!(" in {place}");
        self
    }

    pub fn answers_to(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key.trim_end_matches('/'))
    }

    pub fn skipped(&self, cause: &str) -> Skipped {
        Skipped {
            sort: self.sort,
            what: self.label.clone(),
            cause: cause.into(),
        }
    }
}

/// The units that are surely applied to one cluster. It is the same in each revision of a repository.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    /// The label of the root that leads to them.
    pub root: String,
    /// The cluster of an Application, or the environment of a helmfile. It is empty for the root's own cluster.
    pub destination: String,
}

/// What something to render is called, and what led to it.
#[derive(Clone, Debug)]
pub struct Origin {
    pub name: Name,
    pub at: Location,
    /// All that one root leads to has the same tree.
    pub tree: usize,
    pub scope: Scope,
    /// The label of what points to it. A root has none.
    pub parent: Option<String>,
    /// How many pointers lead from the root to here.
    pub(super) depth: usize,
}

impl Origin {
    pub(super) fn child(&self, name: Name, at: Location) -> Self {
        Self {
            name,
            at,
            tree: self.tree,
            scope: self.scope.clone(),
            parent: Some(self.name.label.clone()),
            depth: self.depth + 1,
        }
    }
}

/// Objects that are applied together.
pub struct Unit {
    pub origin: Origin,
    pub sources: Vec<Source>,
    pub applier: Applier,
    pub pruning: Pruning,
    /// Objects that name no namespace get this one.
    pub namespace: Option<String>,
    /// Group versions that `helm template` told the chart are served, although they are not.
    pub assumed_api_versions: BTreeSet<String>,
}

/// Something that was passed over, or failed to render.
pub struct Missing {
    pub origin: Origin,
    pub cause: String,
    /// It would fail for its real applier too.
    pub is_broken: bool,
    /// A digest of its settings and files, which tells whether two revisions differ in it.
    pub inputs: String,
}

impl Missing {
    pub fn skipped(&self) -> Skipped {
        self.origin.name.skipped(&text::cut(&self.cause, 300))
    }

    pub fn gap(&self) -> Gap {
        Gap {
            location: Some(self.origin.at.clone()),
            ..Gap::failed(self.origin.name.label.clone(), &self.cause)
        }
    }
}

#[derive(Default)]
pub struct Rendered {
    pub units: Vec<Unit>,
    pub missing: Vec<Missing>,
    /// The files that an Application leaves out.
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
    /// Something that was not rendered may name the charts that nothing else names.
    pub may_name_charts: bool,
}

impl Rendered {
    /// Returns the pairs of trees that cannot be for one cluster, because both have a pointer of one name.
    pub fn rival_trees(&self) -> HashSet<(usize, usize)> {
        let mut trees_by_name: HashMap<&str, BTreeSet<usize>> = HashMap::new();
        let origins = self.units.iter().map(|unit| &unit.origin);
        for origin in origins.filter(|origin| origin.parent.is_some()) {
            trees_by_name
                .entry(&origin.name.label)
                .or_default()
                .insert(origin.tree);
        }
        let mut rivals = HashSet::new();
        for trees in HashSet::<_>::from_iter(trees_by_name.into_values()) {
            for own in &trees {
                rivals.extend(
                    trees
                        .iter()
                        .filter(|other| *other != own)
                        .map(|other| (*own, *other)),
                );
            }
        }
        rivals
    }
}

/// The files that some rendering has taken care of.
#[derive(Clone, Default)]
pub struct Progress(pub(super) HashSet<PathBuf>);
