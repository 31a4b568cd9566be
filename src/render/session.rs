//! Renders for one cluster: runs jobs on all cores, and follows what they point to until nothing is left.

use std::{
    collections::{BTreeSet, HashSet},
    path::PathBuf,
};

use rayon::prelude::*;

use super::{
    capabilities::Capabilities,
    index::{Index, Lookup, Pointer},
    job::{Failure, Job, Work},
    runner::{JobRunner, Product},
    unit::{Name, Progress, Rendered, Unit},
};
use crate::{
    catalog::{Catalog, Detail, Kind},
    document::stream,
    report::{Gap, Location, coverage::Skipped, text},
    sources::bundle::{Part, parts_of},
};

/// A chart that makes an Application of itself under a new name would never end.
const MAX_DEPTH: usize = 16;
const MAX_UNITS: usize = 20_000;

/// A chart that may come out otherwise once all CRDs are known.
struct Early {
    job: Job,
    /// The chart was told of this many APIs.
    told: usize,
    /// On success, this is the chart's place among the units, with the APIs that it alone may bring.
    outcome: Result<(usize, BTreeSet<String>), Failure>,
}

pub(super) struct Session<'a> {
    runner: &'a JobRunner<'a>,
    index: Index,
    cluster: Capabilities,
    /// These include the CRDs that have been rendered so far.
    capabilities: Capabilities,
    /// Each pointer has the depth of the job that rendered it.
    waiting: Vec<(Pointer, usize)>,
    followed: HashSet<String>,
    early: Vec<Early>,
    rendered: Rendered,
}

impl<'a> Session<'a> {
    /// `index` has what stands in the files as they are.
    pub fn new(runner: &'a JobRunner<'a>, index: Index, cluster: &Catalog) -> Self {
        let cluster = Capabilities::of(cluster);
        Self {
            runner,
            index,
            capabilities: cluster.clone(),
            cluster,
            waiting: Vec::new(),
            followed: HashSet::new(),
            early: Vec::new(),
            rendered: Rendered::default(),
        }
    }

    pub fn run(&mut self, mut jobs: Vec<Job>, progress: &mut Progress) -> anyhow::Result<()> {
        while !jobs.is_empty() || !self.waiting.is_empty() {
            let told = self.capabilities.apis.len();
            let runner = self.runner;
            let capabilities = &self.capabilities;
            let results: Vec<_> = jobs
                .par_iter()
                .with_max_len(1)
                .map(|job| runner.carry_out(job, capabilities))
                .collect();
            for (job, (files, result)) in jobs.into_iter().zip(results) {
                progress.0.extend(files);
                self.note_limits(&job);
                match result {
                    Ok(product) => self.add(job, product, told),
                    Err(failure) if failure.may_be_for_want_of_an_api() => self.early.push(Early {
                        job,
                        told,
                        outcome: Err(failure),
                    }),
                    Err(failure) => self.fail(&job.name, &job.at, failure)?,
                }
            }
            jobs = self.follow()?;
        }
        Ok(())
    }

    /// Renders charts again with the CRDs of all others, as Flux and Argo CD would in time.
    pub fn finish(mut self, progress: &mut Progress) -> anyhow::Result<Rendered> {
        let early = std::mem::take(&mut self.early);
        let again = |early: &Early| {
            // A chart may leave out a CRD of its own that it is told exists.
            let mut capabilities = self.capabilities.clone();
            if let Ok((_, own)) = &early.outcome {
                capabilities.apis.retain(|api| !own.contains(api));
            }
            (capabilities.apis.len() > early.told)
                .then(|| self.runner.carry_out(&early.job, &capabilities).1)
        };
        let results: Vec<_> = early.par_iter().with_max_len(1).map(again).collect();
        for (Early { job, outcome, .. }, result) in early.into_iter().zip(results) {
            match (outcome, result) {
                (Ok((place, _)), Some(Ok(product))) => {
                    self.rendered.units[place] = self.take_in(job, product).0
                }
                (Ok(_), _) => {}
                (Err(_), Some(Ok(product))) => self.add(job, product, usize::MAX),
                (Err(_), Some(Err(failure))) | (Err(failure), None) => {
                    self.fail(&job.name, &job.at, failure)?
                }
            }
        }
        self.run(Vec::new(), progress)?;
        for Early { job, outcome, .. } in std::mem::take(&mut self.early) {
            if let Err(failure) = outcome {
                self.fail(&job.name, &job.at, failure)?;
            }
        }
        Ok(self.rendered)
    }

    /// Says what a job leaves out, even if it succeeds.
    fn note_limits(&mut self, job: &Job) {
        match &job.plan.work {
            Work::Files { excluded, .. } => {
                let skipped = |file: &PathBuf| {
                    Skipped::file(
                        &self.runner.repository.name_of(file),
                        "its Application leaves it out",
                    )
                };
                self.rendered.skipped.extend(excluded.iter().map(skipped));
            }
            Work::Chart(chart) if chart.lacks_values && job.depth > 0 => {
                let label = text::escape(&job.name.label);
                self.rendered.notes.push(format!(
                    "Some values of {label} are encrypted or not in the input, and were left out."
                ));
            }
            _ => {}
        }
    }

    fn add(&mut self, job: Job, product: Product, told: usize) {
        let again = product.probes.has_any.then(|| job.clone());
        let (unit, own) = self.take_in(job, product);
        let outcome = Ok((self.rendered.units.len(), own));
        self.early
            .extend(again.map(|job| Early { job, told, outcome }));
        self.rendered.units.push(unit);
    }

    /// Notes the product's pointers and CRDs. Also returns the APIs of those CRDs that the cluster lacks.
    fn take_in(&mut self, job: Job, product: Product) -> (Unit, BTreeSet<String>) {
        let parts: Vec<Part<'_>> = product.sources.iter().flat_map(parts_of).collect();
        let namespace = job.plan.namespace.as_deref().unwrap_or_default();
        for pointer in self.index.add(&parts, Some(job.tree), namespace) {
            if self.followed.insert(format!(
                "{} {} {}",
                job.tree, pointer.name.label, pointer.object["spec"]
            )) {
                self.waiting.push((pointer, job.depth));
            }
        }
        let mut own = BTreeSet::new();
        for document in parts
            .iter()
            .filter(|part| part.mentions_crd)
            .filter_map(Part::parse)
        {
            for object in stream::objects(&document) {
                if let Some(kind) = Kind::from_crd(object.root, Detail::Versions) {
                    own.extend(
                        Capabilities::apis_of(&kind).filter(|api| !self.cluster.apis.contains(api)),
                    );
                }
            }
        }
        self.capabilities.apis.extend(own.iter().cloned());
        let unit = Unit {
            name: job.name,
            tree: job.tree,
            is_pointed_to: job.depth > 0,
            sources: product.sources,
            applier: job.plan.applier,
            namespace: job.plan.namespace,
            assumed_api_versions: product.probes.assumed_api_versions,
        };
        (unit, own)
    }

    /// A pointer waits for as long as others may yet render its settings or its source.
    fn follow(&mut self) -> anyhow::Result<Vec<Job>> {
        let repository = self.runner.repository;
        let index = &self.index;
        let deadline = |pointer: &Pointer| {
            if pointer.is_release() {
                return 2;
            }
            let lookup = Lookup::new(repository, index, pointer);
            pointer.plans(&lookup);
            u8::from(lookup.has_guessed())
        };
        let least = self
            .waiting
            .iter()
            .map(|(pointer, _)| deadline(pointer))
            .min();
        let ready: Vec<_> = self
            .waiting
            .extract_if(.., |(pointer, _)| Some(deadline(pointer)) == least)
            .collect();

        let mut jobs = Vec::new();
        for (pointer, depth) in ready {
            let is_too_much =
                depth >= MAX_DEPTH || self.rendered.units.len() + jobs.len() >= MAX_UNITS;
            for plan in pointer.plans(&Lookup::new(repository, &self.index, &pointer)) {
                match plan {
                    Ok(_) if is_too_much => self.fail(
                        &pointer.name,
                        &pointer.at,
                        Failure::Broken("the repository leads on without end".into()),
                    )?,
                    Ok(plan) => jobs.push(Job {
                        name: pointer.name.clone(),
                        at: pointer.at.clone(),
                        tree: pointer.tree.unwrap_or_default(),
                        depth: depth + 1,
                        plan,
                    }),
                    Err(failure) => self.fail(&pointer.name, &pointer.at, failure)?,
                }
            }
        }
        Ok(jobs)
    }

    fn fail(&mut self, name: &Name, at: &Location, failure: Failure) -> anyhow::Result<()> {
        match failure {
            Failure::NoProgram(message) => anyhow::bail!(message),
            Failure::PassedOver(cause) => self
                .rendered
                .skipped
                .push(name.skipped(&text::cut(&cause, 300))),
            Failure::Broken(cause) => self.rendered.gaps.push(Gap {
                location: Some(at.clone()),
                ..Gap::failed(name.label.clone(), &cause)
            }),
        }
        self.rendered.missing.push(name.clone());
        Ok(())
    }
}
