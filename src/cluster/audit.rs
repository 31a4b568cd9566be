//! Every standing fault in a live cluster.

use std::{cell::LazyCell, collections::HashSet};

use futures::{StreamExt, stream};
use jiff::civil::Date;

use super::{
    collection_path,
    holders::{CONCURRENT_LISTS, Listing, gap, version_to_list},
    list::ListOptions,
};
use crate::{
    catalog::{Catalog, Kind},
    config::Config,
    engine::{
        Engine,
        policy::{Circumstances, Mode, Verdict},
    },
    report::{
        Entry, crd,
        formats::{Gap, Report},
    },
};

/// Judges each holder against `after`, if given, and marks what is new in that.
pub async fn audit(
    listing: Listing<'_>,
    config: &Config,
    after: Option<&Catalog>,
    today: Date,
) -> Report {
    // A fault is a fault in any mode. Exemptions still count.
    let mut policy = config.policy.clone();
    policy.set_all_modes(Mode::Enforce);
    let now = Engine {
        policy: &policy,
        ..config.engine(listing.catalog)
    };
    let then = Engine {
        catalog: after.unwrap_or(listing.catalog),
        ..now
    };

    let mut report = Report::default();
    let gaps = listing.visit(|holder| {
        report.objects += 1;
        let circumstances = Circumstances {
            namespace: holder.metadata("namespace"),
            today,
            ..Circumstances::default()
        };
        let standing = LazyCell::new(|| {
            let mut standing = HashSet::new();
            now.judge(holder, || None, &circumstances, &mut |finding| {
                standing.insert((finding.reference.api, finding.verdict));
            });
            standing
        });
        then.judge(holder, || None, &circumstances, &mut |finding| {
            let key = (finding.reference.api, finding.verdict);
            report.entries.push(Entry {
                is_new: after.map(|_| !standing.contains(&key)),
                ..Entry::of(&finding, holder, then.catalog)
            });
        });
    });
    let mut gaps = gaps.await;
    let of_crds = faults_of_crds(listing, &mut gaps).await;
    report
        .entries
        .extend(of_crds.into_iter().map(|entry| Entry {
            is_new: after.map(|_| false),
            ..entry
        }));
    Report { gaps, ..report }
}

/// `gaps` has the kinds whose listing failed, and gets the versions that could not be tried.
async fn faults_of_crds(listing: Listing<'_>, gaps: &mut Vec<Gap>) -> Vec<Entry> {
    let crds: Vec<&Kind> = listing
        .kinds()
        .into_iter()
        .filter(|kind| kind.crd.is_some())
        .collect();
    let mut of_crds: Vec<Entry> = crds
        .iter()
        .flat_map(|kind| crd::stale_stored_versions(kind))
        .collect();
    let converted = crds
        .iter()
        .filter(|kind| kind.crd.as_ref().is_some_and(|crd| crd.conversion_webhook));
    let mut probes = Vec::new();
    for kind in converted {
        match gaps.iter().find(|gap| gap.what == kind.resource()) {
            Some(gap) if is_about_conversion(&gap.cause) => {
                of_crds.push(crd::conversion_failing(
                    kind,
                    version_to_list(kind).unwrap_or_default(),
                    &gap.cause,
                ));
            }
            Some(_) => {}
            None => {
                for version in kind
                    .served_names()
                    .filter(|name| Some(*name) != version_to_list(kind))
                {
                    probes.push(probe_conversion(listing, kind, version));
                }
            }
        }
    }
    let probed: Vec<_> = stream::iter(probes)
        .buffered(CONCURRENT_LISTS)
        .collect()
        .await;
    for result in probed {
        result.map_or_else(|gap| gaps.push(*gap), |failure| of_crds.extend(failure));
    }
    of_crds
}

/// Puts the holders of one missing API together, errors first.
pub fn group_by_api(entries: &mut [Entry]) {
    fn key(entry: &Entry) -> impl Ord {
        (
            entry.verdict != Verdict::Deny,
            &entry.api,
            &entry.cause,
            &entry.holder,
            &entry.path,
        )
    }
    entries.sort_by(|a, b| key(a).cmp(&key(b)));
}

fn is_about_conversion(error: &str) -> bool {
    error.contains("conversion webhook")
}

/// Reads one object at a version. With no object there is nothing to convert, and so nothing to find.
async fn probe_conversion(
    listing: Listing<'_>,
    kind: &Kind,
    version: &str,
) -> Result<Option<Entry>, Box<Gap>> {
    let options = ListOptions {
        page_size: 1,
        first_page_only: true,
        ..ListOptions::default()
    };
    match listing
        .cluster
        .list(
            &collection_path(kind, version, listing.namespace),
            options,
            |_| {},
        )
        .await
    {
        Ok(_) => Ok(None),
        Err(error) if is_about_conversion(&error.to_string()) => Ok(Some(crd::conversion_failing(
            kind,
            version,
            &error.to_string(),
        ))),
        Err(error) => Err(Box::new(Gap {
            what: format!("{} at {version}", kind.resource()),
            ..gap(kind, &error)
        })),
    }
}
