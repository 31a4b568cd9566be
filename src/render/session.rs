//! Renders for one cluster: runs jobs on all cores, and follows what they point to until nothing is left.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{
    Name, Progress, Rendered, Unit,
    chart::Capabilities,
    index::{Index, Lookup, Pointer},
    job::{Failure, Job, Work, is_from_a_template},
    workshop::{Product, Workshop},
};
use crate::{
    catalog::{Catalog, Detail, Kind},
    document::stream,
    report::{Gap, Location, text},
    sources::bundle::{Part, parts_of},
};

/// A chart that makes an Application of itself under a new name would never end.
const MAX_DEPTH: usize = 16;
const MAX_UNITS: usize = 20_000;

/// A chart that has failed, and may only lack an API that comes later.
struct Setback {
    job: Job,
    failure: Failure,
    /// How many APIs it was told of.
    apis: usize,
}

/// One rendering of a repository.
pub(super) struct Session<'a> {
    workshop: &'a Workshop<'a>,
    index: Index,
    capabilities: Capabilities,
    /// Each with the depth of the job that rendered it.
    waiting: Vec<(Pointer, usize)>,
    followed: HashSet<String>,
    setbacks: Vec<Setback>,
    rendered: Rendered,
}

impl<'a> Session<'a> {
    /// `index` has what stands in the files as they are.
    pub fn new(workshop: &'a Workshop<'a>, index: Index, cluster: &Catalog) -> Self {
        Self {
            workshop,
            index,
            capabilities: Capabilities::of(cluster),
            waiting: Vec::new(),
            followed: HashSet::new(),
            setbacks: Vec::new(),
            rendered: Rendered::default(),
        }
    }

    /// Renders these, and all that they lead to.
    pub fn run(&mut self, mut jobs: Vec<Job>, progress: &mut Progress) -> anyhow::Result<()> {
        while !jobs.is_empty() || !self.waiting.is_empty() {
            let apis = self.capabilities.apis.len();
            let (workshop, capabilities) = (self.workshop, &self.capabilities);
            let results: Vec<_> = jobs
                .par_iter()
                .with_max_len(1)
                .map(|job| workshop.carry_out(job, capabilities))
                .collect();
            for (job, (files, result)) in jobs.into_iter().zip(results) {
                progress.0.extend(files);
                match result {
                    Ok(product) => self.take(job, product),
                    Err(failure) if matches!(job.plan.work, Work::Chart(_)) => {
                        self.setbacks.push(Setback { job, failure, apis })
                    }
                    Err(failure) => self.fail(&job.name, &job.at, failure)?,
                }
            }
            jobs = self.follow()?;
        }
        Ok(())
    }

    /// Gives each chart that has failed another try with all CRDs, as Flux would in time.
    pub fn finish(mut self, progress: &mut Progress) -> anyhow::Result<Rendered> {
        let apis = self.capabilities.apis.len();
        let may_be_over = |setback: &mut Setback| match &setback.failure {
            Failure::Broken(error) | Failure::PassedOver(error) => {
                setback.apis < apis && is_from_a_template(error)
            }
            Failure::NoProgram(_) => false,
        };
        let again = self
            .setbacks
            .extract_if(.., may_be_over)
            .map(|setback| setback.job)
            .collect();
        self.run(again, progress)?;
        for Setback { job, failure, .. } in std::mem::take(&mut self.setbacks) {
            self.fail(&job.name, &job.at, failure)?;
        }
        Ok(self.rendered)
    }

    fn take(&mut self, job: Job, product: Product) {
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
        for document in parts
            .iter()
            .filter(|part| part.mentions_crd)
            .filter_map(Part::parse)
        {
            for object in stream::objects(&document) {
                if let Some(kind) = Kind::from_crd(object.root, Detail::Versions) {
                    self.capabilities.add(&kind);
                }
            }
        }
        self.rendered.units.push(Unit {
            name: job.name,
            tree: job.tree,
            sources: product.sources,
            applier: job.plan.applier,
            namespace: job.plan.namespace,
            assumed_api_versions: product.assumed_api_versions,
        });
    }

    /// A pointer waits for as long as others may yet render its settings or its source.
    fn follow(&mut self) -> anyhow::Result<Vec<Job>> {
        let (repository, index) = (self.workshop.repository, &self.index);
        let patience = |pointer: &Pointer| {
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
            .map(|(pointer, _)| patience(pointer))
            .min();
        let ready: Vec<_> = self
            .waiting
            .extract_if(.., |(pointer, _)| Some(patience(pointer)) == least)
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
