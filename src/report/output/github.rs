//! `-o github`: workflow commands, which GitHub Actions shows beside the source.

use std::io::{self, Write};

use super::Report;
use crate::report::{Location, text};

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn command(
    level: &str,
    location: Option<&Location>,
    title: &str,
    message: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "::{level} ")?;
    if let Some(at) = location {
        let file = data(at.file.trim_start_matches("./"))
            .replace(':', "%3A")
            .replace(',', "%2C");
        write!(out, "file={},", text::escape(&file))?;
        if at.line > 0 {
            write!(out, "line={},col={},", at.line, at.column)?;
        }
    }
    writeln!(out, "title=gvkguard {title}::{}", data(message))
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for entry in &report.entries {
        command(
            entry.severity(),
            entry.location.as_ref(),
            entry.reason.name(),
            &entry.full_text(),
            out,
        )?;
    }
    for gap in &report.gaps {
        command(
            "error",
            gap.location.as_ref(),
            "not checked",
            &gap.message(),
            out,
        )?;
    }
    for note in report.notes.iter().chain([&report.summary()]) {
        command("notice", None, "note", note, out)?;
    }
    Ok(())
}
