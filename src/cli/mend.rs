//! `gvkguard mend`.

use std::io::Write;

use anyhow::{Context, bail, ensure};
use hyper::StatusCode;

use super::{options::parse_minor, output::to_stdout};
use crate::{
    catalog::{Catalog, Detail, history},
    cluster::{ApiError, Cluster, Connection, mirror::Mirror},
    helm::{History, Revision, Store},
    report::{ClusterFlags, text},
    upgrade::mend::Target,
};

const AFTER_HELP: &str = "\
Examples:
  gvkguard mend web -n shop                  show the change
  gvkguard mend web -n shop --write          make it, as a new revision
  gvkguard mend --all --kube-version 1.35    show what every release needs before an upgrade

Exit status: 0 it is shown, made or not needed; 2 it cannot be made.";

/// Free a Helm release whose stored manifest has an API that is no longer served
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Mend {
    /// The name of the Helm release
    #[arg(required_unless_present = "all")]
    release: Option<String>,
    /// Mend every release of the cluster, or of the namespace that -n names
    #[arg(long, conflicts_with = "release")]
    all: bool,
    /// The release's namespace [default: the context's]
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Also replace the APIs that this release of Kubernetes will no longer serve
    #[arg(long, value_name = "1.N", value_parser = parse_minor)]
    kube_version: Option<u32>,
    /// Make the changes. Without this, they are only shown
    #[arg(long)]
    write: bool,
}

impl Mend {
    /// Shows the changes, and makes them if it is told to. Returns the exit status.
    pub async fn run(self, connection: &Connection) -> anyhow::Result<u8> {
        let cluster = connection.require().await?;
        let now = Mirror::read_once(&cluster, Detail::Versions)
            .await?
            .0
            .catalog;
        let then = match self.kube_version {
            Some(minor) if minor > now.inventory().minor => {
                Catalog::new(history::moved_to(now.inventory(), minor))
            }
            _ => now.clone(),
        };
        let target = Target {
            cluster: &cluster,
            now: &now,
            then: &then,
        };

        let (histories, refusal) = self.find(&cluster).await?;
        let flags = connection.flags_for(&cluster);
        let mut status = 0;
        for history in &histories {
            let Some(current) = history.current() else {
                continue;
            };
            if let Err(error) = self.mend(&target, history, current, &flags).await {
                let message = format!(
                    "cannot mend the Helm release {}/{}: {error:#}",
                    current.namespace, current.release
                );
                let _ = writeln!(std::io::stderr(), "error: {}", text::escape(&message));
                status = 2;
            }
        }
        if let Some(error) = refusal.filter(|_| self.all || histories.is_empty()) {
            bail!("cannot list Helm's records: {error}");
        }
        if let Some(release) = &self.release {
            ensure!(
                !histories.is_empty(),
                "the namespace {:?} has no Helm release {release:?}",
                self.namespace(&cluster)
            );
        } else if histories.is_empty() {
            to_stdout(|out| writeln!(out, "There is no Helm release to mend."))?;
        }
        Ok(status)
    }

    /// Empty for all namespaces.
    fn namespace<'a>(&'a self, cluster: &'a Cluster) -> &'a str {
        match self.namespace.as_deref() {
            None | Some("") if !self.all => cluster.client.default_namespace(),
            named => named.unwrap_or_default(),
        }
    }

    /// The releases, and the error for a sort of record that may not be listed. Helm's two drivers
    /// do not see each other, so each may have a release of one name.
    async fn find(&self, cluster: &Cluster) -> anyhow::Result<(Vec<History>, Option<ApiError>)> {
        let mut found = Vec::new();
        let mut refusal = None;
        for store in [Store::Secret, Store::ConfigMap] {
            match cluster.histories(store, self.namespace(cluster)).await {
                Err(error) if error.is(StatusCode::FORBIDDEN) => refusal = refusal.or(Some(error)),
                result => found.extend(
                    result
                        .context("cannot list Helm's records")?
                        .iter()
                        .cloned(),
                ),
            }
        }
        found.retain(|history| {
            let is_meant = |it: &Revision| self.all || self.release.as_ref() == Some(&it.release);
            history.current().is_some_and(is_meant)
        });
        Ok((found, refusal))
    }

    async fn mend(
        &self,
        target: &Target<'_>,
        history: &History,
        current: &Revision,
        flags: &ClusterFlags,
    ) -> anyhow::Result<()> {
        let last = history.last();
        ensure!(
            !self.write || !last.status.starts_with("pending"),
            "its revision {} is {}, so Helm may be at work; if that command has died, delete the {} {} first",
            last.number,
            last.status,
            last.store.kind(),
            last.object_name
        );
        let plan = target.plan(history, current).await?;
        if self.write && plan.mending.is_needed() {
            target.write(&plan).await?;
        }
        to_stdout(|out| plan.mending.write(self.write, flags, out))
    }
}
