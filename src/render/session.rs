//! Renders for one cluster: runs jobs on all cores, and follows what they point to until nothing is left.

use std::{
    collections::{BTreeSet, HashSet},
    path::PathBuf,
};

use rayon::prelude::*;

use super::{
    capabilities::Capabilities,
    claims::Claims,
    index::{Index, Lookup, Pointer},
    job::{Failure, Job, Plan, Product, Work},
    runner::JobRunner,
    unit::{Missing, Origin, Progress, Rendered, Unit},
};
use crate::{
    catalog::{Catalog, Detail, Kind},
    document::stream,
    judge::ArgoCluster,
    report::{coverage::Skipped, text},
    sources::bundle::{Part, parts_of},
};

/// A chart that makes an Application of itself under a new name would never end.
const MAX_DEPTH: usize = 16;
const MAX_JOBS: usize = 20_000;

/// A chart that may come out otherwise once all CRDs are known.
struct Early {
    job: Job,
    files: Vec<PathBuf>,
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
    waiting: Vec<(Pointer, Origin)>,
    followed: HashSet<String>,
    /// The jobs of the next round, and how many there have been in all.
    ready: Vec<Job>,
    jobs: usize,
    early: Vec<Early>,
    claims: Claims,
    rendered: Rendered,
}

impl<'a> Session<'a> {
    /// `index` has what stands in the files as they are.
    pub fn new(
        runner: &'a JobRunner<'a>,
        mut index: Index,
        cluster: &Catalog,
        registered: &[ArgoCluster],
    ) -> Self {
        let cluster = Capabilities::of(cluster);
        index.registered = registered.into();
        Self {
            runner,
            index,
            capabilities: cluster.clone(),
            cluster,
            waiting: Vec::new(),
            followed: HashSet::new(),
            ready: Vec::new(),
            jobs: 0,
            early: Vec::new(),
            claims: Claims::default(),
            rendered: Rendered::default(),
        }
    }

    /// Renders roots, each of which comes with its marks.
    pub fn start(
        &mut self,
        roots: Vec<(Job, Vec<PathBuf>)>,
        progress: &mut Progress,
    ) -> anyhow::Result<()> {
        for (job, marks) in roots {
            self.claims.add_root(job.origin.tree, marks);
            self.ready.push(job);
        }
        self.run(progress)
    }

    fn run(&mut self, progress: &mut Progress) -> anyhow::Result<()> {
        while !self.ready.is_empty() || !self.waiting.is_empty() {
            let jobs = std::mem::take(&mut self.ready);
            let told = self.capabilities.apis.len();
            let runner = self.runner;
            let capabilities = &self.capabilities;
            let results: Vec<_> = jobs
                .par_iter()
                .with_max_len(1)
                .map(|job| runner.carry_out(job, capabilities))
                .collect();
            for (job, (files, result)) in jobs.into_iter().zip(results) {
                progress.0.extend(files.iter().cloned());
                self.claims.add(&job.origin, &files);
                self.note_limits(&job, progress);
                match result {
                    Ok(product) => self.add(job, product, told)?,
                    Err(failure) if failure.may_be_for_want_of_an_api() => self.early.push(Early {
                        job,
                        files,
                        told,
                        outcome: Err(failure),
                    }),
                    Err(failure) => self.fail_job(job, &files, failure)?,
                }
            }
            self.follow()?;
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
        for (early, result) in early.into_iter().zip(results) {
            match (early.outcome, result) {
                (Ok((place, _)), Some(Ok(product))) => {
                    self.rendered.units[place] = self.take_in(early.job, product).0
                }
                (Ok(_), _) => {}
                (Err(_), Some(Ok(product))) => self.add(early.job, product, usize::MAX)?,
                (Err(_), Some(Err(failure))) | (Err(failure), None) => {
                    self.fail_job(early.job, &early.files, failure)?
                }
            }
        }
        self.run(progress)?;
        for early in std::mem::take(&mut self.early) {
            if let Err(failure) = early.outcome {
                self.fail_job(early.job, &early.files, failure)?;
            }
        }
        self.claims.drop_claimed_roots(&mut self.rendered);
        Ok(self.rendered)
    }

    /// Says what a job leaves out, even if it succeeds.
    fn note_limits(&mut self, job: &Job, progress: &mut Progress) {
        match &job.plan.work {
            Work::Files { excluded, .. } => {
                for file in excluded {
                    let name = self.runner.repository.name_of(file);
                    let skipped = Skipped::file(&name, "its Application leaves it out");
                    self.rendered.skipped.push(skipped);
                    progress.0.insert(file.clone());
                }
            }
            Work::Chart(chart) if chart.lacks_values && job.origin.parent.is_some() => {
                let label = text::escape(&job.origin.name.label);
                self.rendered.notes.push(format!(
                    "Some values of {label} are encrypted or not in the input, and were left out."
                ));
            }
            _ => {}
        }
    }

    fn add(&mut self, job: Job, mut product: Product, told: usize) -> anyhow::Result<()> {
        self.rendered.may_name_charts |= product.is_partial;
        self.rendered.notes.append(&mut product.notes);
        for child in std::mem::take(&mut product.children) {
            let at = child.at.unwrap_or_else(|| job.origin.at.clone());
            self.schedule(job.origin.child(child.name, at), child.plan, &child.inputs)?;
        }
        if !job.plan.work.has_children() {
            let again = product.probes.has_any.then(|| job.clone());
            let (unit, own) = self.take_in(job, product);
            let outcome = Ok((self.rendered.units.len(), own));
            self.early.extend(again.map(|job| Early {
                job,
                files: Vec::new(),
                told,
                outcome,
            }));
            self.rendered.units.push(unit);
        }
        Ok(())
    }

    /// Notes the product's pointers and CRDs. Also returns the APIs of those CRDs that the cluster lacks.
    fn take_in(&mut self, job: Job, product: Product) -> (Unit, BTreeSet<String>) {
        let Job { origin, plan } = job;
        let parts: Vec<Part<'_>> = product.sources.iter().flat_map(parts_of).collect();
        let namespace = plan.namespace.as_deref().unwrap_or_default();
        for pointer in self.index.add(&parts, Some(origin.tree), namespace) {
            if self.followed.insert(pointer.identity(&origin)) {
                let child = origin.child(pointer.name.clone(), pointer.at.clone());
                self.waiting.push((pointer, child));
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
            origin,
            sources: product.sources,
            applier: plan.applier,
            pruning: plan.pruning,
            namespace: plan.namespace,
            assumed_api_versions: product.probes.assumed_api_versions,
        };
        (unit, own)
    }

    /// A pointer waits for as long as others may yet render its settings or its source.
    fn follow(&mut self) -> anyhow::Result<()> {
        let repository = self.runner.repository;
        let index = &self.index;
        let plan = |pointer: &Pointer| {
            let lookup = Lookup::new(repository, index, pointer);
            let plans = pointer.plans(&lookup);
            let turn = match pointer.is_release() {
                true => 2,
                false => u8::from(lookup.has_guessed()),
            };
            (turn, plans)
        };
        let planned: Vec<_> = self.waiting.par_iter().map(|it| plan(&it.0)).collect();
        let turns = planned.iter().map(|(turn, _)| *turn);
        let first = turns.chain(self.ready.first().map(|_| 0)).min();
        let waiting = std::mem::take(&mut self.waiting);
        for ((pointer, origin), (turn, plans)) in waiting.into_iter().zip(planned) {
            if Some(turn) != first {
                self.waiting.push((pointer, origin));
                continue;
            }
            for plan in plans {
                self.schedule(origin.clone(), plan, &pointer.object["spec"].to_string())?;
            }
        }
        Ok(())
    }

    /// `inputs` is the text that the plan was made from.
    fn schedule(
        &mut self,
        mut origin: Origin,
        plan: Result<Plan, Failure>,
        inputs: &str,
    ) -> anyhow::Result<()> {
        self.jobs += 1;
        match plan {
            Ok(_) if origin.depth > MAX_DEPTH || self.jobs > MAX_JOBS => {
                let failure = Failure::Broken("the repository leads on without end".into());
                self.fail(origin, inputs, failure)
            }
            Ok(plan) => {
                if let Some(destination) = &plan.destination {
                    origin.scope.destination.clone_from(destination);
                }
                self.ready.push(Job { origin, plan });
                Ok(())
            }
            Err(failure) => self.fail(origin, inputs, failure),
        }
    }

    fn fail_job(&mut self, job: Job, files: &[PathBuf], failure: Failure) -> anyhow::Result<()> {
        self.rendered.may_name_charts |= self.runner.may_make_applications(&job.plan.work, files);
        let inputs = self.runner.inputs_of(&job.plan, files);
        self.fail(job.origin, &inputs, failure)
    }

    fn fail(&mut self, origin: Origin, inputs: &str, failure: Failure) -> anyhow::Result<()> {
        if let Failure::NoProgram(message) = failure {
            anyhow::bail!(message);
        }
        self.rendered.missing.push(Missing {
            origin,
            cause: failure.cause().into(),
            is_broken: matches!(failure, Failure::Broken(_)),
            inputs: text::short_hash(inputs, 16),
        });
        Ok(())
    }
}
