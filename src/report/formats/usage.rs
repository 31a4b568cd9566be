//! `who-uses -o text`: a table of holders.

use std::io::{self, Write};

use super::Report;
use crate::{
    references::Role,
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
    let minds = if entry.minds_version == Some(true) {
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

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if !report.entries.is_empty() {
        let header = ["HOLDER", "FIELD", "USE", "MINDS THE VERSION"].map(String::from);
        let rows: Vec<[String; 4]> = std::iter::once(header)
            .chain(report.entries.iter().map(row))
            .collect();
        let [a, b, c] = [0, 1, 2].map(|column| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or_default()
        });
        rows.iter().try_for_each(|[holder, field, how, minds]| {
            writeln!(out, "{holder:a$}   {field:b$}   {how:c$}   {minds}")
        })?;
        writeln!(out)?;
    }
    report
        .gaps
        .iter()
        .try_for_each(|gap| writeln!(out, "error: {}", gap.message()))?;
    report
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "{note}"))?;
    writeln!(out, "{}", report.summary())
}
