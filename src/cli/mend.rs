//! `gvkguard mend`.

use anyhow::{Context, bail, ensure};
use hyper::StatusCode;
use jiff::Timestamp;

use super::output::to_stdout;
use crate::{
    catalog::{Catalog, Detail},
    cluster::{Cluster, Connection, mirror::Mirror},
    document::Document,
    helm::{
        Manifests, Revision, Store, Successor,
        mending::{self, Mend as Change, Treatment},
    },
    report::{mending::Mending, text},
};

const AFTER_HELP: &str = "\
Examples:
  gvkguard mend web -n shop            show the change
  gvkguard mend web -n shop --write    make it, as a new revision

Exit status: 0 it is shown, made or not needed; 2 it cannot be made.";

/// Free a Helm release whose stored manifest has an API that is no longer served
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Mend {
    /// The name of the Helm release
    release: String,
    /// The release's namespace [default: the context's]
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Write the new revision. Without this, nothing is changed
    #[arg(long)]
    write: bool,
}

/// Where a release stands.
struct Found {
    /// What the next upgrade would start from.
    current: Revision,
    last: Revision,
}

impl Mend {
    /// Shows the change, and makes it if it is told to.
    pub async fn run(self, connection: &Connection) -> anyhow::Result<()> {
        let cluster = connection.require().await?;
        let namespace = self.namespace.as_deref().filter(|name| !name.is_empty());
        let namespace = namespace.unwrap_or(cluster.client.default_namespace());
        let (view, _) = Mirror::read_once(&cluster, Detail::Versions).await?;
        for found in self.find(&cluster, namespace).await? {
            self.mend(&found, &cluster, &view.catalog)
                .await
                .with_context(|| format!("cannot mend the Helm release {:?}", self.release))?;
        }
        Ok(())
    }

    /// Helm's two drivers do not see each other, so each may have a release of this name.
    async fn find(&self, cluster: &Cluster, namespace: &str) -> anyhow::Result<Vec<Found>> {
        let (mut found, mut refusal) = (Vec::new(), None);
        for store in [Store::Secret, Store::ConfigMap] {
            let histories = match cluster.histories(store, namespace).await {
                Err(error) if error.is(StatusCode::FORBIDDEN) => {
                    refusal = refusal.or(Some(error));
                    continue;
                }
                result => result.context("cannot list Helm's records")?,
            };
            for history in histories
                .iter()
                .filter(|history| history.last.release == self.release)
            {
                found.extend(history.current().map(|current| Found {
                    current: current.clone(),
                    last: history.last.clone(),
                }));
            }
        }
        match refusal {
            _ if !found.is_empty() => Ok(found),
            Some(error) => bail!("cannot list Helm's records: {error}"),
            None => bail!(
                "the namespace {namespace:?} has no Helm release {:?}",
                self.release
            ),
        }
    }

    async fn mend(
        &self,
        Found { current, last }: &Found,
        cluster: &Cluster,
        catalog: &Catalog,
    ) -> anyhow::Result<()> {
        let (record, manifests, mut mends) = mended(current, cluster, catalog).await?;
        // A new revision also puts a failed one out of Helm's sight.
        let mut faulty = current;
        if mends.is_empty() && last.number != current.number {
            (faulty, mends) = (last, mended(last, cluster, catalog).await?.2);
        }
        if let Some(mend) = mends
            .iter()
            .find(|mend| mend.treatment == Treatment::CannotTell)
        {
            bail!(
                "{} is not served, but its objects may still exist; mend its CRD or its APIService first",
                text::api(mend.api.borrowed())
            );
        }
        let successor = Successor {
            of: current,
            number: last.number.saturating_add(1),
            manifests: &manifests,
            time: Timestamp::now(),
        };
        let is_written = self.write && !mends.is_empty();
        if is_written {
            ensure!(
                !last.status.starts_with("pending"),
                "its revision {} is {}, so Helm may be at work; if that command has died, delete the {} {} first",
                last.number,
                last.status,
                last.store.kind(),
                last.object_name
            );
            ensure!(
                cluster
                    .add_record(current, &successor.record(record.root())?)
                    .await?,
                "Helm has just written revision {}; try again",
                successor.number
            );
        }
        let mending = Mending {
            successor: &successor,
            faulty: faulty.number,
            mends: &mends,
            is_written,
        };
        to_stdout(|out| mending.write(out))
    }
}

/// A revision's record, its manifests with served APIs, and what that took.
async fn mended(
    revision: &Revision,
    cluster: &Cluster,
    catalog: &Catalog,
) -> anyhow::Result<(Document, Manifests, Vec<Change>)> {
    let record = cluster
        .record(revision)
        .await?
        .context("its record has just been deleted")?;
    let mut manifests = Manifests::of(record.root(), revision.store)?;
    let mut mends = Vec::new();
    for manifest in manifests.each() {
        let mended = mending::mend(manifest, catalog)?;
        *manifest = mended.manifest;
        mends.extend(mended.mends);
    }
    Ok((record, manifests, mends))
}
