//! What one run of `check` reads, and what it checks that against.

use std::path::PathBuf;

use indicatif::ProgressBar;

use super::{folders::Folders, target::HelmCommand};
use crate::{cluster::Connection, helm::Operation, judge::Config, render::Settings};

/// How far a run goes with the edits that have one safe answer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Editing {
    Off,
    Suggested,
    InMemory,
    OnDisk,
}

pub struct Options<'a> {
    pub paths: &'a [PathBuf],
    pub config: &'a Config,
    pub connection: Connection,
    pub folders: Folders,
    pub snapshots: &'a [PathBuf],
    pub kube_version: Option<u32>,
    pub crds: &'a [PathBuf],
    pub helm: Option<Operation>,
    pub helm_version: u8,
    pub release: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub skips_non_manifests: bool,
    pub lists_skipped: bool,
    pub editing: Editing,
    pub render: Option<Settings>,
    /// The revision that a pull request is compared with.
    pub base: Option<&'a str>,
    pub progress_bar: fn() -> ProgressBar,
}

impl Options<'_> {
    pub(super) fn helm_command(&self, operation: Operation) -> HelmCommand<'_> {
        HelmCommand {
            operation,
            major_version: self.helm_version,
            release: self.release,
            by_flux: None,
        }
    }
}
