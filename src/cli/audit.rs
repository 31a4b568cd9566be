//! `gvkguard audit`.

use std::{path::PathBuf, sync::Arc};

use super::{
    options::parse_minor,
    output::{OutputOptions, progress},
};
use crate::{
    api::Reason,
    audit::audit,
    catalog::{Catalog, CrdChange, Detail, Kind, ServiceName, history},
    clock::today,
    cluster::{Cluster, Connection, holders::Listing, mirror::Mirror},
    judge::{Circumstances, Config, Judge, Novelty, Question},
    report::{Entry, Gap, output::Report, text},
    sources::{bundle::Bundle, files},
};

/// List every broken reference in a cluster, now or after a change
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard audit
  gvkguard audit --after new-crds.yaml
  gvkguard audit --kube-version 1.35 -o json")]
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
    output: OutputOptions,
}

impl Audit {
    /// Returns the exit status.
    pub async fn run(self, config: &Config, connection: &Connection) -> anyhow::Result<u8> {
        let sources = files::read_without_gaps(&self.after)?;
        let new_crds = files::crds_among(&sources)?;
        anyhow::ensure!(
            self.after.is_empty() || !new_crds.is_empty(),
            "--after found no CRD in the given files"
        );
        let cluster = connection.require().await?;
        let detail = if new_crds.is_empty() {
            Detail::Versions
        } else {
            Detail::Schemas
        };
        let (view, _) = Mirror::read_once(&cluster, detail).await?;
        let planned = self.planned(&view.catalog, &new_crds);
        let circumstances = Circumstances {
            today: today(),
            ..Circumstances::default()
        };
        let judge = Judge {
            config,
            view: &view,
            circumstances,
        };

        let bar = progress("kinds");
        let listing = Listing::new(&cluster, &view.catalog, &config.rules);
        let listing = listing
            .of_everything_in(self.namespace.as_deref(), &bar)
            .await?;
        let mut report = audit(listing, judge, planned.as_ref()).await;
        drop(bar);

        if planned.is_some() {
            report.notes.push(sum_of_change(&report));
        }
        let (is_whole_cluster, bundle) = (self.namespace.is_none(), Bundle::survey(&sources));
        for crd in &new_crds {
            let is_listed =
                is_whole_cluster && report.gaps.iter().all(|gap| gap.what != crd.resource());
            let change = change_by(crd, is_listed, &view.catalog, &cluster).await;
            let mut questions = Vec::from_iter(change.as_ref().map(Question::CrdChange));
            let named = new_service(crd, &view.catalog, &bundle);
            for (service, exists) in cluster.find_services(named.into_iter().collect()).await {
                match exists {
                    Ok(true) => {}
                    Ok(false) => questions.push(Question::MissingService(crd)),
                    Err(error) => report
                        .notes
                        .push(Gap::unread_service(service, &error).message()),
                }
            }
            for judgement in questions
                .into_iter()
                .flat_map(|question| judge.ask(question))
            {
                report.entries.push(Entry {
                    novelty: Some(Novelty::New),
                    ..Entry::of(&judgement)
                });
            }
        }
        report.group_by_api();
        report.strict = self.strict;
        self.output.print(&report)
    }

    /// What the cluster would serve after the change. None if there is none.
    fn planned(&self, now: &Catalog, new_crds: &[Arc<Kind>]) -> Option<Catalog> {
        let inventory = match self.kube_version {
            Some(minor) => history::moved_to(now.inventory(), minor),
            None if new_crds.is_empty() => return None,
            None => now.inventory().clone(),
        };
        Some(Catalog::new(inventory.with_crds(new_crds.iter().cloned())))
    }
}

/// Counts what the change would newly break or lose.
fn sum_of_change(report: &Report) -> String {
    let newly_broken = report
        .entries
        .iter()
        .filter(|entry| entry.denies() && entry.novelty == Some(Novelty::New));
    let (values, references): (Vec<&Entry>, Vec<&Entry>) =
        newly_broken.partition(|entry| entry.reason == Reason::FieldInUse);
    let at_least = if report.gaps.is_empty() {
        ""
    } else {
        "at least "
    };
    let mut note = format!(
        "This change would newly break {at_least}{}.",
        text::count(references.len(), "reference")
    );
    if !values.is_empty() {
        note += &format!(
            " It would lose {at_least}{} of stored objects.",
            text::count(values.len(), "value")
        );
    }
    note
}

/// What applying a CRD changes, if the cluster has it. `is_listed` if all its objects were judged.
async fn change_by(
    crd: &Arc<Kind>,
    is_listed: bool,
    catalog: &Catalog,
    cluster: &Cluster,
) -> Option<CrdChange> {
    let mut change = CrdChange::by_applying(crd, catalog)?;
    change.population = cluster.population_for(&change).await;
    change.census.is_whole = is_listed;
    Some(change)
}

/// The CRD's conversion Service, unless the same files bring it or the audit has looked for it.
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
