//! `-o text`: like a compiler's for files, and grouped by API for a cluster.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Report, distinct_fixes};
use crate::report::{Entry, Location, text};

fn title(entry: &Entry, text: String) -> Group<'static> {
    let level = if entry.denies() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    Group::with_title(level.primary_title(text).id(entry.reason.name()))
}

fn with_source<'a>(group: Group<'a>, location: Option<&'a Location>, label: String) -> Group<'a> {
    let Some(at) = location.filter(|at| at.line > 0) else {
        return group;
    };
    let mark = AnnotationKind::Primary
        .span(at.marked.0..at.marked.1)
        .label(label);
    group.element(
        Snippet::source(at.excerpt.as_str())
            .path(text::escape(&at.file))
            .line_start(at.line)
            .annotation(mark),
    )
}

fn fault<'a>(first: &'a Entry, entries: &[Entry]) -> Group<'a> {
    let mut group = with_source(
        title(first, first.message()),
        first.location.as_ref(),
        first.subject(),
    );
    if first.location.is_none() {
        let holders: Vec<String> = entries.iter().map(Entry::subject).collect();
        group = group.element(Level::NOTE.with_name("held by").message(holders.join("\n")));
    }

    let mut fixes = distinct_fixes(entries);
    if let Some(rule) = &first.skip_rule
        && first.denies()
    {
        fixes.push(format!(
            "If this field needs no API, add to `rules:` in the config: {rule}"
        ));
    }
    group.elements(fixes.into_iter().map(|fix| Level::HELP.message(fix)))
}

pub(super) fn write(report: &Report, coloured: bool, out: &mut dyn Write) -> io::Result<()> {
    write_entries(&report.entries, coloured, out)?;
    for gap in &report.gaps {
        let title = Group::with_title(Level::ERROR.primary_title(gap.message()));
        let group = with_source(title, gap.location.as_ref(), String::new());
        writeln!(out, "{}\n", renderer(coloured).render(&[group]))?;
    }
    for note in &report.notes {
        writeln!(out, "note: {note}")?;
    }
    writeln!(out, "{}", report.summary())
}

pub(super) fn write_entries(
    entries: &[Entry],
    coloured: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    for entries in entries.chunk_by(Entry::is_same_fault) {
        writeln!(
            out,
            "{}\n",
            renderer(coloured).render(&[fault(&entries[0], entries)])
        )?;
    }
    Ok(())
}

fn renderer(coloured: bool) -> Renderer {
    if coloured {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
}
