//! The entry point of rendering.

use std::path::Path;

use super::{
    repository::Repository,
    roots::Roots,
    runner::{JobRunner, Settings},
    session::Session,
    unit::{Progress, Rendered},
};
use crate::catalog::Catalog;

/// Renders one repository, for any number of clusters.
pub struct Renderer<'a> {
    roots: Roots,
    runner: JobRunner<'a>,
}

impl<'a> Renderer<'a> {
    pub fn new(repository: &'a Repository, settings: &'a Settings) -> anyhow::Result<Self> {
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
