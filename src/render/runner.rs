//! Carries one job out, in a scratch folder. Nothing in the repository is ever written.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Duration,
};

use anyhow::Context;
use parking_lot::Mutex;
use tempfile::TempDir;

use super::{
    capabilities::{Capabilities, Probes},
    job::{ChartPlace, Failure, Job, TAKES_A_PLUGIN, Values, Work, passed_over},
    layers::Layers,
    programs::Programs,
    repository::Repository,
    roots::files_below,
    scratch::Scratch,
};
use crate::sources::{Provenance, Source};

pub struct Settings {
    pub may_use_network: bool,
    /// The default is the user's cache folder.
    pub cache: Option<PathBuf>,
    /// The limit is for one run of a program.
    pub time_limit: Duration,
}

type Slot<T> = Arc<OnceLock<Result<T, Failure>>>;

/// Does each piece of work once, however many threads ask for it.
pub(super) struct Memo<T>(Mutex<HashMap<String, Slot<T>>>);

impl<T: Clone> Memo<T> {
    pub fn get_or_make(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let slot = self.0.lock().entry(key.into()).or_default().clone();
        slot.get_or_init(make).clone()
    }
}

pub(super) struct Product {
    pub sources: Vec<Source>,
    pub probes: Probes,
}

pub(super) struct JobRunner<'a> {
    pub repository: &'a Repository,
    pub settings: &'a Settings,
    pub programs: Programs,
    pub pulls: Memo<PathBuf>,
    /// A build does not depend on the cluster, unless it has a chart in it.
    pub builds: Memo<Arc<str>>,
    scratch: Scratch,
}

impl<'a> JobRunner<'a> {
    pub fn new(repository: &'a Repository, settings: &'a Settings) -> anyhow::Result<Self> {
        let scratch = Scratch::new().context("cannot make a folder to render in")?;
        Ok(Self {
            repository,
            programs: Programs::new(
                settings.time_limit,
                scratch.path().join("no-plugins"),
                scratch.interrupt.clone(),
            ),
            settings,
            pulls: Memo(Mutex::default()),
            builds: Memo(Mutex::default()),
            scratch,
        })
    }

    /// Returns an empty folder, and its path without links.
    pub fn temporary_folder(&self) -> Result<(TempDir, PathBuf), Failure> {
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        let path = folder.path().canonicalize()?;
        Ok((folder, path))
    }

    /// Also returns the files of the repository that the job covers, whether it succeeds or not.
    pub fn carry_out(
        &self,
        job: &Job,
        capabilities: &Capabilities,
    ) -> (Vec<PathBuf>, Result<Product, Failure>) {
        self.scratch.run(|| self.make(job, capabilities))
    }

    fn make(
        &self,
        job: &Job,
        capabilities: &Capabilities,
    ) -> (Vec<PathBuf>, Result<Product, Failure>) {
        let mut provenance = Provenance {
            stand_in: job.at.clone(),
            layers: Vec::new(),
            templates: Vec::new(),
        };
        let mut files = Vec::new();
        let made = match &job.plan.work {
            Work::Files { applied, excluded } => {
                return ([&applied[..], excluded].concat(), self.read(applied));
            }
            Work::Plugin(folder) => {
                return (
                    files_below(self.repository, folder),
                    passed_over(TAKES_A_PLUGIN),
                );
            }
            Work::Kustomize(build) => {
                let layers = Layers::read(
                    self.repository,
                    build.components.iter().chain(&build.resources),
                );
                files.extend(layers.files.iter().map(|(_, whole)| whole.clone()));
                provenance
                    .layers
                    .extend(files.iter().filter_map(|file| self.repository.source(file)));
                files.extend(
                    layers
                        .charts
                        .iter()
                        .flat_map(|chart| files_below(self.repository, chart)),
                );
                self.kustomize(build, &layers, capabilities)
                    .map(|yaml| (yaml, Probes::default()))
            }
            Work::Chart(chart) => {
                if let ChartPlace::Local(folder) = &chart.place {
                    files = files_below(self.repository, folder);
                    provenance.templates = self.templates_of(folder);
                }
                for values in &chart.values {
                    if let Values::File(file) = values {
                        files.push(file.clone());
                    }
                }
                self.render_chart(chart, capabilities)
            }
        };
        let product = made.map(|(mut yaml, probes)| {
            if let Some(variables) = &job.plan.variables {
                yaml = variables.substitute(&yaml);
            }
            let mut source = Source::new(job.name.label.clone(), yaml, true);
            source.provenance = Some(provenance);
            Product {
                sources: vec![source],
                probes,
            }
        });
        (files, product)
    }

    fn read(&self, files: &[PathBuf]) -> Result<Product, Failure> {
        let mut sources = Vec::new();
        for file in files {
            let unreadable =
                || Failure::Broken(format!("{} cannot be read", self.repository.name_of(file)));
            let source = self.repository.source(file).ok_or_else(unreadable)?;
            sources.push(Source::new(
                source.name.clone(),
                source.text.clone(),
                source.is_found,
            ));
        }
        Ok(Product {
            sources,
            probes: Probes::default(),
        })
    }
}
