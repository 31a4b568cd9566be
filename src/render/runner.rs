//! Carries one job out, in a scratch folder. Nothing in the repository is ever written.

use std::{path::PathBuf, sync::Arc};

use super::{
    capabilities::{Capabilities, Probes},
    index::names_a_source,
    job::{
        ChartPlace, Failure, Job, ObjectFilter, Plan, Product, TAKES_A_PLUGIN, Values, Work,
        passed_over,
    },
    layers::Layers,
    programs::Programs,
    repository::Repository,
    workspace::{Memo, Workspace},
};
use crate::{
    document::{MAX_NODES_IN_FILE_DOCUMENT, stream},
    references::Holder,
    sources::{Provenance, Source},
};

pub(super) struct JobRunner<'a> {
    pub repository: &'a Repository,
    pub workspace: &'a Workspace<'a>,
    pub programs: &'a Programs,
    /// A build does not depend on the cluster, unless it has a chart in it.
    pub builds: Memo<Arc<str>>,
    /// This has the one copy of the repository that helmfile may read.
    pub copies: Memo<PathBuf>,
}

/// Blanks the objects that are never applied. All other lines keep their numbers.
fn applied_only(yaml: String, filter: Option<ObjectFilter>) -> String {
    let Some(filter) = filter.filter(|filter| yaml.contains(filter.word)) else {
        return yaml;
    };
    let mut kept = String::new();
    let mut end = 0;
    for chunk in stream::split(&yaml) {
        if chunk.text.contains(filter.word)
            && let Ok(document) = chunk.parse(MAX_NODES_IN_FILE_DOCUMENT)
            && let [object] = stream::objects(&document)[..]
            && (filter.leaves_out)(Holder::from(object))
        {
            kept += &yaml[end..chunk.offset];
            kept.extend(chunk.text.matches('\n'));
            end = chunk.offset + chunk.text.len();
        }
    }
    kept + &yaml[end..]
}

impl<'a> JobRunner<'a> {
    pub fn new(repository: &'a Repository, workspace: &'a Workspace<'a>) -> Self {
        Self {
            repository,
            workspace,
            programs: &workspace.programs,
            builds: Memo::new(),
            copies: Memo::new(),
        }
    }

    /// Also returns the files of the repository that the job covers, whether it succeeds or not.
    pub fn carry_out(
        &self,
        job: &Job,
        capabilities: &Capabilities,
    ) -> (Vec<PathBuf>, Result<Product, Failure>) {
        let mut files = Vec::new();
        let scratch = &self.workspace.scratch;
        let result = scratch.run(|| self.make(job, capabilities, &mut files));
        (files, result.map_err(|it| it.unless(job.plan.doubt)))
    }

    fn make(
        &self,
        Job { origin, plan }: &Job,
        capabilities: &Capabilities,
        files: &mut Vec<PathBuf>,
    ) -> Result<Product, Failure> {
        let repository = self.repository;
        let mut provenance = Provenance {
            stand_in: origin.at.clone(),
            layers: Vec::new(),
            templates: Vec::new(),
        };
        let (mut yaml, probes) = match &plan.work {
            Work::Files { applied, .. } => {
                files.clone_from(applied);
                return self.read(applied, plan.filter);
            }
            Work::Plugin(folder) => {
                *files = repository.files_below(folder);
                return passed_over(TAKES_A_PLUGIN);
            }
            Work::ApplicationSet {
                object,
                namespace,
                clusters,
            } => return Ok(self.applications(object, namespace, clusters)),
            Work::Helmfile(file) => return self.helmfile_releases(file, files),
            Work::Kustomize(build) => {
                let layers =
                    Layers::read(repository, build.components.iter().chain(&build.resources));
                files.extend(layers.files.iter().map(|(_, whole)| whole.clone()));
                provenance
                    .layers
                    .extend(files.iter().filter_map(|file| repository.source(file)));
                for chart in &layers.charts {
                    files.extend(repository.files_below(chart));
                }
                let yaml = self.kustomize(build, &layers, capabilities)?;
                (yaml, Probes::default())
            }
            Work::Chart(chart) => {
                if let ChartPlace::Local(folder) = &chart.place {
                    *files = repository.files_below(folder);
                    // The chart says more than the place of some other chart that made its Application.
                    if origin.at.is_stand_in {
                        provenance.stand_in = repository.top_of(&folder.join("Chart.yaml"));
                    }
                    provenance.templates = self.templates_of(folder);
                }
                for values in &chart.values {
                    if let Values::File(file) = values {
                        files.push(file.clone());
                    }
                }
                self.render_chart(chart, capabilities)?
            }
        };
        if let Some(variables) = &plan.variables {
            yaml = variables.substitute(&yaml);
        }
        let yaml = applied_only(yaml, plan.filter);
        let mut source = Source::new(origin.name.label.clone(), yaml, true);
        source.provenance = Some(provenance);
        Ok(Product {
            sources: vec![source],
            probes,
            ..Product::default()
        })
    }

    fn read(&self, files: &[PathBuf], filter: Option<ObjectFilter>) -> Result<Product, Failure> {
        let mut product = Product::default();
        for file in files {
            let unreadable =
                || Failure::Broken(format!("{} cannot be read", self.repository.name_of(file)));
            let source = self.repository.source(file).ok_or_else(unreadable)?;
            let text = applied_only(source.text.clone(), filter);
            let source = Source::new(source.name.clone(), text, source.is_found);
            product.sources.push(source);
        }
        Ok(product)
    }

    /// Returns the settings and the files of a job, as a text that is the same in each revision that has not changed them.
    pub fn inputs_of(&self, plan: &Plan, files: &[PathBuf]) -> String {
        let top = self.repository.top().to_string_lossy();
        let mut inputs = format!("{plan:?}").replace(top.as_ref(), "");
        for source in files.iter().filter_map(|it| self.repository.source(it)) {
            inputs += &source.text;
        }
        inputs
    }

    /// Whether work that has failed might have made Applications or releases.
    pub fn may_make_applications(&self, work: &Work, files: &[PathBuf]) -> bool {
        let mut sources = files.iter().filter_map(|it| self.repository.source(it));
        work.has_children() || sources.any(|source| names_a_source(&source.text))
    }
}
