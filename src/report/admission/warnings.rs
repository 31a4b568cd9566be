//! The warnings of a review, within what the API server passes on.

use super::{MAX_WARNINGS, Outcome};
use crate::report::{
    Entry,
    text::{self, count, without_immutable},
};

const MAX_WARNING_CHARS: usize = 256;

impl Outcome {
    /// Each is one line without control characters, which the API server would drop it for.
    pub fn warning_lines(&self) -> Vec<String> {
        let mut lines = self.notes.clone();
        lines.extend(self.warnings.iter().map(line));
        lines.truncate(MAX_WARNINGS);
        let left_out = self.notes.len() + self.warning_count - lines.len();
        if left_out > 0 {
            lines.push(format!("... and {}.", count(left_out, "more warning")));
        }
        lines
            .iter()
            .map(|line| {
                shorten(&without_immutable(&text::escape(&format!(
                    "gvkguard: {line}"
                ))))
            })
            .collect()
    }
}

fn line(entry: &Entry) -> String {
    let allowed = entry
        .leniency()
        .map(|why| format!("allowed ({why}): "))
        .unwrap_or_default();
    let would = if entry.verdict.would_deny() {
        "would be denied, but "
    } else {
        ""
    };
    format!(
        "{would}{allowed}{}: {} {}",
        text::cut(&entry.place, 90),
        entry.message(),
        entry.fix
    )
}

/// Ends a long warning with a whole sentence, where little is lost by that.
fn shorten(line: &str) -> String {
    let cut = text::cut(line, MAX_WARNING_CHARS);
    match cut.rfind(". ") {
        Some(end) if cut != line && end > MAX_WARNING_CHARS * 3 / 4 => cut[..=end].into(),
        _ => cut,
    }
}
