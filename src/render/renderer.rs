//! The entry point of rendering.

use std::path::Path;

use super::{
    repository::Repository,
    roots::Roots,
    runner::JobRunner,
    session::Session,
    unit::{Progress, Rendered},
    workspace::Workspace,
};
use crate::{catalog::Catalog, judge::ArgoCluster};

/// Renders one repository, for any number of clusters.
pub struct Renderer<'a> {
    roots: Roots,
    runner: JobRunner<'a>,
}

impl<'a> Renderer<'a> {
    pub fn new(repository: &'a Repository, workspace: &'a Workspace<'a>) -> Self {
        Self {
            roots: Roots::of(repository),
            runner: JobRunner::new(repository, workspace),
        }
    }

    /// Whether a root in one of these folders is still to be rendered.
    pub fn has_work(&self, is_meant: &dyn Fn(&Path) -> bool, progress: &Progress) -> bool {
        !self
            .roots
            .next_jobs(is_meant, &mut progress.clone())
            .is_empty()
    }

    /// Renders the roots in these folders, and all that they lead to, for a cluster. `registered` has the clusters
    /// that Argo CD knows, besides those in the repository. Fails if a program is missing.
    pub fn render(
        &self,
        is_meant: &dyn Fn(&Path) -> bool,
        cluster: &Catalog,
        registered: &[ArgoCluster],
        progress: &mut Progress,
    ) -> anyhow::Result<Rendered> {
        let index = self.roots.index.clone();
        let mut session = Session::new(&self.runner, index, cluster, registered);
        loop {
            let jobs = self.roots.next_jobs(is_meant, progress);
            if jobs.is_empty() {
                return session.finish(progress);
            }
            session.start(jobs, progress)?;
        }
    }
}
