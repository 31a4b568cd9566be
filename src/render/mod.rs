//! Renders a repository as it would be applied, with the user's own kustomize and Helm.
//!
//! Each root of the repository is a job. What a job renders may point to more, as a HelmRelease
//! does. A root and all that it leads to are a tree.

mod argo;
mod cache;
mod capabilities;
mod chart;
mod dependencies;
mod flux;
mod index;
mod job;
mod kustomize;
mod layers;
mod programs;
mod repository;
mod roots;
mod runner;
mod scratch;
mod session;
pub mod substitution;
mod values;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    catalog::Catalog,
    helm::CrdPolicy,
    report::{
        Gap,
        coverage::{Skipped, Sort},
    },
    sources::Source,
};
pub use capabilities::Capabilities;
pub use index::unrendered_releases;
pub use repository::Repository;
use roots::Roots;
use runner::JobRunner;
use session::Session;

/// What rendering may do.
pub struct Settings {
    pub may_use_network: bool,
    /// None for the user's usual place.
    pub cache: Option<PathBuf>,
    /// For one run of a program.
    pub time_limit: Duration,
}

/// What sends a unit to the cluster, which decides what becomes of its CRDs.
#[derive(Clone, Debug, PartialEq)]
pub enum Applier {
    /// Every object is applied, whatever its size.
    Server,
    ArgoCdOnTheClient,
    /// Plain Helm, for the chart of that name.
    Helm(String),
    /// A HelmRelease, with the policies that it sets.
    Flux {
        release: String,
        install: Option<CrdPolicy>,
        upgrade: Option<CrdPolicy>,
    },
}

/// What a folder or a pointer is called.
#[derive(Clone, Debug)]
pub struct Name {
    sort: Sort,
    /// In a report, such as `HelmRelease shop/web`.
    pub label: String,
    /// In the config file.
    keys: Vec<String>,
}

impl Name {
    /// Whether a key of the config file means this.
    pub fn answers_to(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key.trim_end_matches('/'))
    }

    fn skipped(&self, cause: &str) -> Skipped {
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
    /// The same for all units that one root leads to.
    pub tree: usize,
    /// An object of Flux or Argo CD has given it its name.
    pub is_pointed_to: bool,
    pub sources: Vec<Source>,
    pub applier: Applier,
    /// Of the objects that name none.
    pub namespace: Option<String>,
    /// Group versions that `helm template` told the chart are served, although they are not.
    pub assumed_api_versions: BTreeSet<String>,
}

/// What came of a repository.
#[derive(Default)]
pub struct Rendered {
    pub units: Vec<Unit>,
    pub skipped: Vec<Skipped>,
    pub gaps: Vec<Gap>,
    pub notes: Vec<String>,
    /// All that was not rendered, for either reason.
    pub missing: Vec<Name>,
}

impl Rendered {
    /// The pairs of trees that cannot be for one cluster, because both have a pointer of one name.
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
pub struct Progress(HashSet<PathBuf>);

/// Renders one repository, for any number of clusters.
pub struct Renderer<'a> {
    roots: Roots,
    runner: JobRunner<'a>,
}

impl<'a> Renderer<'a> {
    /// Finds the roots, and runs nothing yet.
    pub fn new(repository: &'a Repository, settings: Settings) -> anyhow::Result<Self> {
        Ok(Self {
            roots: Roots::of(repository),
            runner: JobRunner::new(repository, settings)?,
        })
    }

    /// Whether a root in one of these folders is still to be rendered.
    pub fn has_work(&self, is_meant: &dyn Fn(&Path) -> bool, progress: &Progress) -> bool {
        !self
            .roots
            .next_jobs(is_meant, &mut progress.clone())
            .is_empty()
    }

    /// Renders the roots in these folders, and all that they lead to, for a cluster. Fails if a
    /// program is missing.
    pub fn render(
        &self,
        is_meant: &dyn Fn(&Path) -> bool,
        cluster: &Catalog,
        progress: &mut Progress,
    ) -> anyhow::Result<Rendered> {
        let mut session = Session::new(&self.runner, self.roots.index.clone(), cluster);
        loop {
            let jobs = self.roots.next_jobs(is_meant, progress);
            if jobs.is_empty() {
                return session.finish(progress);
            }
            session.run(jobs, progress)?;
        }
    }
}
