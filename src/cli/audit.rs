//! `gvkguard audit`.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use indicatif::ProgressBar;

use super::{
    fleet::FleetOptions,
    options::{GlobalOptions, parse_minor},
    output::OutputOptions,
};
use crate::{
    api::Reason,
    audit::{StoredObjects, UsageSearch, audit},
    catalog::{CRD, Catalog, CrdChange, Detail, Kind, ServiceName, Transition, history},
    clock::today,
    cluster::{Cluster, holders::Listing, mirror::Mirror},
    judge::{Config, Judge, Judgement, Novelty, Question, RequestContext, Stage, UsageFilter},
    report::{Entry, ReleaseKey, UsageName, output::Report, text},
    sources::{bundle::Bundle, files},
};

/// List the broken references, stranded Helm releases and old writers in a cluster, now or after a change
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard audit
  gvkguard audit --after new-crds.yaml
  gvkguard audit --kube-version 1.35 -o json
  gvkguard audit --kube-version 1.35 --all-contexts -o markdown")]
pub struct Audit {
    /// Only the objects of this namespace
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Judge as if the CRDs in this file or folder were applied, and mark what is new
    #[arg(long, value_name = "PATH")]
    after: Vec<PathBuf>,
    /// Judge as if the cluster ran this release, and mark what is new
    #[arg(long, value_name = "1.N", value_parser = parse_minor)]
    kube_version: Option<u32>,
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    fleet: FleetOptions,
    #[command(flatten)]
    output: OutputOptions,
}

impl Audit {
    pub async fn run(self, config: &Config, options: &GlobalOptions) -> anyhow::Result<u8> {
        let sources = files::read_without_gaps(&self.after)?;
        let bundle = Bundle::survey(&sources);
        bundle.ensure_no_crd_is_lost()?;
        anyhow::ensure!(
            self.after.is_empty() || !bundle.crds.is_empty(),
            "--after found no CRD in the given files"
        );
        let job = async |cluster: &Cluster, bar: &ProgressBar| {
            self.audit_cluster(cluster, &bundle, config, bar).await
        };
        let mut report = self.fleet.run(options, job).await?;
        report.group_by_api();
        report.strict = self.strict;
        self.output.print(&report)
    }

    async fn audit_cluster(
        &self,
        cluster: &Cluster,
        bundle: &Bundle<'_>,
        config: &Config,
        bar: &ProgressBar,
    ) -> anyhow::Result<Report> {
        let new_crds = bundle.kinds();
        let detail = if new_crds.is_empty() {
            Detail::Versions
        } else {
            Detail::Schemas
        };
        let (view, _) = Mirror::read_once(cluster, detail).await?;
        let planned = self.planned(&view.catalog, &new_crds);
        let context = RequestContext {
            today: today(),
            stage: Stage::Audit,
            ..RequestContext::default()
        };
        let judge = Judge {
            config,
            view: &view,
            context,
        };

        let listing = Listing::new(cluster, &view.catalog, &config.rules);
        let listing = listing
            .of_everything_in(self.namespace.as_deref(), bar)
            .await?;
        let mut search = UsageSearch::new(judge, UsageFilter::Going(planned.as_ref()));
        let mut report = audit(listing, judge, planned.as_ref(), |object| {
            search.see(object)
        })
        .await;
        search.finish(listing, &mut report).await;

        judge_new_crds(bundle, listing, judge, &mut report).await;
        if planned.is_some() {
            report.notes.push(sum_of_change(&report));
        }
        Ok(report)
    }

    /// Returns what the cluster would serve after the change, or None without a change.
    fn planned(&self, now: &Catalog, new_crds: &[Arc<Kind>]) -> Option<Catalog> {
        let inventory = match self.kube_version {
            Some(minor) => history::moved_to(now.inventory(), minor),
            None if new_crds.is_empty() => return None,
            None => now.inventory().clone(),
        };
        Some(Catalog::new(inventory.with_crds(new_crds.iter().cloned())))
    }
}

/// Adds what is wrong with the new CRDs themselves, and what they do to their stored objects.
async fn judge_new_crds(
    bundle: &Bundle<'_>,
    listing: Listing<'_>,
    judge: Judge<'_>,
    report: &mut Report,
) {
    let Listing {
        cluster, catalog, ..
    } = listing;
    let crds = bundle.kinds();
    let services = crds
        .iter()
        .filter_map(|crd| new_service(crd, catalog, bundle))
        .collect();
    let missing = cluster.missing_services(services, &mut report.notes).await;
    let changes = crds
        .iter()
        .filter_map(|crd| CrdChange::by_applying(crd, catalog))
        .collect();
    let mut add = |judgement: &Judgement<'_>| {
        report.entries.push(Entry {
            novelty: Some(Novelty::New),
            ..Entry::of(judgement)
        })
    };

    // The audit has found the old writers already, so the transition is to take no version away.
    let mut transition = Transition::new(catalog, None, changes);
    let stored = StoredObjects {
        namespace: listing.namespace,
        ..StoredObjects::of(cluster)
    };
    stored.judge(judge, &mut transition, None, &mut add).await;
    let without_service = crds.iter().filter(|crd| {
        new_service(crd, catalog, bundle).is_some_and(|service| missing.contains(service))
    });
    let questions = transition.changes.iter().map(Question::CrdChange);
    for question in questions.chain(without_service.map(|crd| Question::MissingService(crd))) {
        judge.ask(question).for_each(|judgement| add(&judgement));
    }
}

fn sum_of_change(report: &Report) -> String {
    let mut references = 0;
    let mut values = 0;
    let mut releases: BTreeSet<&ReleaseKey> = BTreeSet::new();
    let mut unappliable = BTreeSet::new();
    for entry in &report.entries {
        match &entry.source {
            _ if !entry.denies() || entry.novelty != Some(Novelty::New) => {}
            Some(UsageName::Record { release, .. }) => {
                releases.insert(release);
            }
            _ if entry.holder.kind == CRD.kind => {}
            Some(UsageName::Writer { .. }) => {
                unappliable.insert(&entry.holder);
            }
            _ if entry.reason == Reason::FieldInUse => values += 1,
            _ => references += 1,
        }
    }
    let count = |number, noun| text::count_so_far(number, noun, report.gaps.is_empty());
    let mut note = format!(
        "This change would newly break {}.",
        count(references, "reference")
    );
    if values > 0 {
        note += &format!(
            " It would lose {} of stored objects.",
            count(values, "value")
        );
    }
    if !unappliable.is_empty() {
        note += &format!(
            " It would break server-side apply for {}.",
            count(unappliable.len(), "object")
        );
    }
    if !releases.is_empty() {
        note += &format!(
            " It would strand {}.",
            count(releases.len(), "Helm release")
        );
    }
    note
}

/// Returns the CRD's conversion Service, unless the same files bring it or the audit has looked for it.
fn new_service<'a>(
    crd: &'a Kind,
    catalog: &Catalog,
    bundle: &Bundle<'_>,
) -> Option<&'a ServiceName> {
    let service = crd.conversion_service()?;
    let standing = catalog
        .resource(&crd.resource())
        .and_then(|kind| kind.conversion_service());
    (standing != Some(service) && !bundle.has_service(service, &service.namespace))
        .then_some(service)
}
