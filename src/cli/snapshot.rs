//! `gvkguard snapshot`.

use std::io::Write;

use super::output::to_stdout;
use crate::{
    catalog::Detail,
    cluster::{Connection, mirror::Mirror},
    formats::snapshot::Snapshot,
    report::{output::write_json, text},
};

pub async fn run(connection: &Connection) -> anyhow::Result<()> {
    let cluster = connection.require().await?;
    let (view, forbidden) = Mirror::read_once(&cluster, Detail::Schemas).await?;
    for error in forbidden {
        let _ = writeln!(
            std::io::stderr(),
            "warning: the snapshot lacks some detail: {}",
            text::escape(&error.to_string())
        );
    }
    let snapshot = Snapshot {
        version: Snapshot::VERSION,
        context: cluster.name,
        inventory: view.catalog.inventory().clone(),
        namespace_modes: view.namespace_modes.into_labels(),
    };
    to_stdout(|out| write_json(&snapshot.to_file(), out))
}
