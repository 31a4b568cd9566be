//! The audit of one cluster with the user's own rights, which covers every kind and Helm's records.

use indicatif::ProgressBar;

use super::{
    change::{Change, sum_of_change},
    standing::Standing,
    version_usage::UsageSearch,
};
use crate::{
    cluster::{Cluster, holders::Listing},
    judge::{Judge, UsageFilter},
    rbac::Accounts,
    report::output::Report,
};

pub async fn audit(
    cluster: &Cluster,
    judge: Judge<'_>,
    accounts: Option<&Accounts>,
    namespace: Option<&str>,
    change: Option<&Change<'_>>,
    bar: &ProgressBar,
) -> anyhow::Result<Report> {
    let now = &judge.view.catalog;
    let planned = change.map(|change| &change.catalog);
    let listing = Listing::new(cluster, now, &judge.config.rules);
    let listing = listing.of_everything_in(namespace, bar).await?;
    let mut search = UsageSearch::new(judge, UsageFilter::Going(planned))
        .comparing_crds_with(planned.unwrap_or(now));
    let standing = Standing {
        listing,
        judge,
        accounts,
        change,
    };
    let mut report = standing.audit(|object| search.see(object)).await;
    search.finish(listing, &mut report).await;
    if accounts.is_none() {
        report.notes.push("Operators were not judged by their roles, which takes the right to list all roles and bindings.".into());
    }
    if let Some(change) = change {
        change.judge_crds(listing, judge, &mut report).await;
        report.notes.push(sum_of_change(&report));
    }
    Ok(report)
}
