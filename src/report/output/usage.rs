//! `who-uses -o text`: a table of holders.

use std::io::{self, Write};

use super::Report;
use crate::{
    finding::VersionUse,
    knowledge::Role,
    report::{Entry, text},
};

fn row(entry: &Entry) -> [String; 4] {
    let how = match entry.role {
        Role::Requirement => "requires",
        Role::Owner => "is owned by",
        Role::Selector => "selects",
        Role::Created | Role::Embedded => "embeds",
        _ => "refers to",
    };
    let minds = if entry.version_use == Some(VersionUse::Exact) {
        "yes"
    } else {
        "no"
    };
    [
        entry.holder.to_string(),
        text::escape(&entry.path),
        format!("{how} {}", entry.api_name()),
        minds.into(),
    ]
}

fn width(rows: &[[String; 4]], column: usize) -> usize {
    rows.iter()
        .map(|row| row[column].chars().count())
        .max()
        .unwrap_or_default()
}

fn write_table(entries: &[Entry], out: &mut dyn Write) -> io::Result<()> {
    let mut rows = vec![["HOLDER", "FIELD", "USE", "MINDS THE VERSION"].map(String::from)];
    rows.extend(entries.iter().map(row));
    let (a, b, c) = (width(&rows, 0), width(&rows, 1), width(&rows, 2));
    for [holder, field, how, minds] in &rows {
        writeln!(out, "{holder:a$}   {field:b$}   {how:c$}   {minds}")?;
    }
    writeln!(out)
}

/// The table, then the gaps, then the notes and a summary.
pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if !report.entries.is_empty() {
        write_table(&report.entries, out)?;
    }
    for gap in &report.gaps {
        writeln!(out, "error: {}", gap.message())?;
    }
    for note in &report.notes {
        writeln!(out, "{note}")?;
    }
    writeln!(out, "{}", report.summary())
}
