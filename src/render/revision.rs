//! Writes another revision of the repository to the scratch folder. The checkout is only read.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::{job::Failure, programs::Network, repository::Repository, workspace::Workspace};
use crate::report::text;

impl Workspace<'_> {
    /// Returns what `paths` held at the revision that `reference` names.
    pub fn check_out(
        &self,
        reference: &str,
        repository: &Repository,
        paths: &[PathBuf],
    ) -> anyhow::Result<Repository> {
        let root = repository.root().context("--base needs a Git checkout")?;
        let folder = self.scratch.run(|| self.write_revision(reference, root));
        let folder = folder.map_err(|failure| {
            anyhow!(
                "cannot read --base {}: {}",
                text::escape(reference),
                text::escape(failure.cause())
            )
        })?;
        repository.revision_at(&folder, paths)
    }

    fn write_revision(&self, reference: &str, root: &Path) -> Result<PathBuf, Failure> {
        let ask = |arguments: &[&str]| {
            let mut command = self.programs.git()?;
            command.current_dir(root).arg("rev-parse").args(arguments);
            let answer = self.programs.run(command, "git", Network::Closed)?;
            Ok::<_, Failure>(answer.trim_end().to_owned())
        };
        let objects = root.join(ask(&["--git-path", "objects"])?);
        let commit = format!("{reference}^{{commit}}");
        let commit = ask(&["--verify", "--end-of-options", &commit]).map_err(|_| {
            Failure::Broken("the checkout has no such commit; fetch it first".into())
        })?;
        let format = format!("--object-format={}", ask(&["--show-object-format"])?);

        // A new repository that borrows the objects has no hook and no filter to run.
        let (guard, folder) = self.temporary_folder()?;
        for arguments in [
            ["init", "--quiet", "--template=", &format],
            ["read-tree", "--reset", "-u", &commit],
        ] {
            let mut command = self.programs.git()?;
            command
                .current_dir(&folder)
                .env_clear()
                .env("GIT_CONFIG_NOSYSTEM", "1")
                .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", &objects)
                .args(arguments);
            self.programs.run(command, "git", Network::Closed)?;
        }
        // It goes with the scratch folder.
        let _ = guard.keep();
        Ok(folder)
    }
}
