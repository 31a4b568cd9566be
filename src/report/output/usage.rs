//! `who-uses -o text`: a table of holders, and one of the API's own objects.

use std::io::{self, Write};

use super::{Instance, Report};
use crate::{
    finding::VersionUse,
    knowledge::Role,
    report::{
        Entry, UsageName,
        text::{self, clean},
    },
};

/// Rows of cells that are safe to print. The first row is the head.
pub(super) type Table = Vec<Vec<String>>;

fn use_of(entry: &Entry) -> String {
    let api = entry.api_name();
    match (&entry.source, entry.role) {
        (Some(UsageName::Record { release, .. }), _) => {
            format!(
                "is {api} in Helm release {}/{}",
                clean(&release.namespace),
                clean(&release.name)
            )
        }
        (Some(UsageName::Writer { manager, time, .. }), _) => {
            format!("was written as {api} by {} {}", clean(manager), clean(time))
                .trim_end()
                .into()
        }
        (Some(UsageName::Client), _) => format!("a client asks for {api}"),
        (None, Role::Requirement) => format!("requires {api}"),
        (None, Role::Owner) => format!("is owned by {api}"),
        (None, Role::Selector) => format!("selects {api}"),
        (None, Role::Created | Role::Embedded) => format!("embeds {api}"),
        (None, _) => format!("refers to {api}"),
    }
}

fn row(cluster: Option<&str>, cells: &[&str]) -> Vec<String> {
    let cells = cells.iter().map(|cell| (*cell).to_owned());
    cluster.map(clean).into_iter().chain(cells).collect()
}

fn holder_row(entry: &Entry) -> Vec<String> {
    let minds = if entry.version_use == Some(VersionUse::Exact) {
        "yes"
    } else {
        "no"
    };
    let (holder, path) = (entry.holder.to_string(), text::escape(&entry.path));
    row(
        entry.cluster.as_deref(),
        &[&holder, &path, &use_of(entry), minds],
    )
}

fn object_row(object: &Instance) -> Vec<String> {
    row(object.cluster.as_deref(), &[&object.name.to_string()])
}

pub(super) fn tables(report: &Report) -> Vec<Table> {
    let cluster = (!report.clusters.is_empty()).then_some("CLUSTER");
    let mut holders = vec![row(
        cluster,
        &["HOLDER", "FIELD", "USE", "MINDS THE VERSION"],
    )];
    holders.extend(report.entries.iter().map(holder_row));
    let mut objects = vec![row(cluster, &["OBJECT"])];
    let listed = report
        .instances
        .iter()
        .flat_map(|instances| &instances.objects);
    objects.extend(listed.flatten().map(object_row));
    [holders, objects]
        .into_iter()
        .filter(|table| table.len() > 1)
        .collect()
}

fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut widths = vec![0; table.iter().map(Vec::len).max().unwrap_or_default()];
    for row in table {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    for row in table {
        let cells: Vec<String> = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        writeln!(out, "{}", cells.join("   ").trim_end())?;
    }
    writeln!(out)
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for table in tables(report) {
        write_table(&table, out)?;
    }
    for gap in &report.gaps {
        writeln!(out, "error: {}", gap.message())?;
    }
    for note in &report.notes {
        writeln!(out, "{note}")?;
    }
    writeln!(out, "{}", report.summary())
}
