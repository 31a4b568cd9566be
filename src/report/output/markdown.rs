//! `-o markdown`: for a comment on a pull request, or a ticket.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use super::{
    Report, distinct_fixes,
    usage::{self, Table},
};
use crate::report::{Entry, text};

/// A comment on a pull request shows so many faults, places of one fault, and items of a list.
const MAX_IN_COMMENT: usize = 10;

/// Text that renders as it is, and neither links to nor notifies anybody.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            // A backslash does not stop a mention or a link to an issue.
            '@' | '#' => escaped.extend([c, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '!' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
        .replace("://", ":\u{2060}//")
        .replace("www.", "www\u{2060}.")
}

/// A sentence of ours, whose backticks mark code. Whatever else is in it stays text.
fn sentence(text: &str) -> String {
    if !text.matches('`').count().is_multiple_of(2) || text.contains("``") {
        return plain(text);
    }
    let pieces = text.split('`').enumerate();
    pieces
        .map(|(index, piece)| {
            if index % 2 == 0 {
                plain(piece)
            } else {
                format!("`{piece}`")
            }
        })
        .collect()
}

fn write_fix(fix: &str, out: &mut dyn Write) -> io::Result<()> {
    let (words, commands) = fix.split_once('\n').unwrap_or((fix, ""));
    writeln!(out, "**Fix:** {}\n", sentence(words))?;
    if !commands.is_empty() {
        let fence = "`".repeat(commands.matches('`').count() + 3);
        writeln!(out, "{fence}sh\n{commands}\n{fence}\n")?;
    }
    Ok(())
}

fn write_fault(entries: &[Entry], most: usize, out: &mut dyn Write) -> io::Result<()> {
    let Some(first) = entries.first() else {
        return Ok(());
    };
    writeln!(out, "### {}: {}\n", first.severity(), first.reason.name())?;
    writeln!(out, "{}\n", sentence(&first.message()))?;
    for entry in entries.iter().take(most) {
        let place = entry.location.as_ref().map(|at| match at.line {
            0 => format!(", in {}", text::escape(&at.file)),
            line => format!(", at {}:{line}", text::escape(&at.file)),
        });
        writeln!(
            out,
            "- {}",
            plain(&(entry.subject() + &place.unwrap_or_default()))
        )?;
    }
    if entries.len() > most {
        writeln!(out, "- and {} more", entries.len() - most)?;
    }
    writeln!(out)?;
    distinct_fixes(entries)
        .iter()
        .take(most)
        .try_for_each(|fix| write_fix(fix, out))
}

fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    for (index, row) in table.iter().enumerate() {
        let cells: Vec<String> = row.iter().map(|cell| plain(cell)).collect();
        writeln!(out, "| {} |", cells.join(" | "))?;
        if index == 0 {
            writeln!(out, "{}|", "|---".repeat(row.len()))?;
        }
    }
    writeln!(out)
}

fn write_list(title: &str, items: &[String], out: &mut dyn Write) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    writeln!(out, "### {title}\n")?;
    for item in items {
        writeln!(out, "- {}", sentence(item))?;
    }
    writeln!(out)
}

/// Returns the first items, and a last one that counts the rest.
fn shortened(items: &[String]) -> Vec<String> {
    let shown = items.iter().take(MAX_IN_COMMENT);
    let mut shown = Vec::from_iter(shown.map(|item| text::cut(item, 500)));
    if items.len() > MAX_IN_COMMENT {
        shown.push(format!("and {} more", items.len() - MAX_IN_COMMENT));
    }
    shown
}

/// Tells each fault once, with errors first, and folds the notes away.
fn write_comment(report: &Report, gaps: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut faults: BTreeMap<(bool, String), Vec<Entry>> = BTreeMap::new();
    for entry in &report.entries {
        let same = faults.entry((!entry.denies(), entry.message()));
        same.or_default().push(entry.clone());
    }
    for entries in faults.values().take(MAX_IN_COMMENT) {
        write_fault(entries, MAX_IN_COMMENT, out)?;
    }
    if faults.len() > MAX_IN_COMMENT {
        let rest = text::count(faults.len() - MAX_IN_COMMENT, "more fault");
        writeln!(out, "`-o text` shows {rest}.\n")?;
    }
    write_list("Not checked", &shortened(gaps), out)?;
    if !report.notes.is_empty() {
        let title = text::count(report.notes.len(), "note");
        writeln!(out, "<details><summary>{title}</summary>\n")?;
        for note in shortened(&report.notes) {
            writeln!(out, "- {}", sentence(&note))?;
        }
        writeln!(out, "\n</details>")?;
    }
    Ok(())
}

/// The summary comes first, since a long comment may be cut.
pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## gvkguard\n\n{}\n", report.summary())?;
    let gaps: Vec<String> = report.gaps.iter().map(|gap| gap.message()).collect();
    if report
        .coverage
        .as_ref()
        .is_some_and(|it| it.standing.is_some())
    {
        return write_comment(report, &gaps, out);
    }
    if report.instances.is_some() {
        for table in usage::tables(report) {
            write_table(&table, out)?;
        }
    } else {
        for entries in report.entries.chunk_by(Entry::is_same_fault) {
            write_fault(entries, usize::MAX, out)?;
        }
    }
    write_list("Not checked", &gaps, out)?;
    write_list("Notes", &report.notes, out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_a_link_an_image_a_tag_or_a_mention() {
        assert_eq!(
            sentence("Write `a|<b>`, not ![x](http://y) <i> @z."),
            "Write `a|<b>`, not \\!\\[x\\](http:\u{2060}//y) \\<i\\> @\u{2060}z."
        );
        assert_eq!(sentence("a ` <b>"), "a \\` \\<b\\>");
    }
}
