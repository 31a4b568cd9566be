//! What a rendering yields: units of objects that are applied together.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

use crate::{
    helm::CrdPolicy,
    report::{
        Gap,
        coverage::{Skipped, Sort},
    },
    sources::Source,
};

/// What sends a unit to the cluster, which decides what becomes of its CRDs.
#[derive(Clone, Debug, PartialEq)]
pub enum Applier {
    /// Every object is applied, whatever its size.
    Server,
    ArgoCdOnTheClient,
    /// Plain Helm installs the chart of that name.
    Helm(String),
    /// Flux installs a HelmRelease, with the CRD policies that it sets.
    Flux {
        release: String,
        install: Option<CrdPolicy>,
        upgrade: Option<CrdPolicy>,
    },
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
    pub fn answers_to(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key.trim_end_matches('/'))
    }

    pub(super) fn skipped(&self, cause: &str) -> Skipped {
        Skipped {
            sort: self.sort,
            what: self.label.clone(),
            cause: cause.into(),
        }
    }
}

/// Objects that are applied together.
pub struct Unit {
    pub name: Name,
    /// All units that one root leads to have the same tree.
    pub tree: usize,
    /// An object of Flux or Argo CD has given it its name.
    pub is_pointed_to: bool,
    pub sources: Vec<Source>,
    pub applier: Applier,
    /// Objects that name no namespace get this one.
    pub namespace: Option<String>,
    /// Group versions that `helm template` told the chart are served, although they are not.
    pub assumed_api_versions: BTreeSet<String>,
}

#[derive(Default)]
pub struct Rendered {
    pub units: Vec<Unit>,
    pub skipped: Vec<Skipped>,
    pub gaps: Vec<Gap>,
    pub notes: Vec<String>,
    /// This names all that was skipped or failed.
    pub missing: Vec<Name>,
}

impl Rendered {
    /// Returns the pairs of trees that cannot be for one cluster, because both have a pointer of one name.
    pub fn rival_trees(&self) -> HashSet<(usize, usize)> {
        let mut trees_by_name: HashMap<&str, BTreeSet<usize>> = HashMap::new();
        for unit in self.units.iter().filter(|unit| unit.is_pointed_to) {
            trees_by_name
                .entry(&unit.name.label)
                .or_default()
                .insert(unit.tree);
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
