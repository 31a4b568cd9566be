//! The warnings of a review, within what the API server passes on.
//!
//! The gravest come first. Those with one remedy fold into a line, and a line that is too long loses
//! the middle of its cause, never its next step.

use super::{Outcome, by_remedy};
use crate::report::{
    Entry, commands,
    text::{self, count, without_immutable},
};

const PREFIX: &str = "gvkguard: ";
/// Of one line, after the prefix.
const MAX_CHARS: usize = 256 - PREFIX.len();
/// With the line that counts the rest, they stay under the API server's 4,096 characters in all.
const MAX_LINES: usize = 15;
/// With no more remedies than this, there is room for each to have lines of its own.
const FEW_REMEDIES: usize = 4;
/// Less than this would not say what the warning is about.
const MIN_FINDING_CHARS: usize = 110;

/// Some lines that are shown together or not at all.
struct Paragraph {
    lines: Vec<String>,
    warnings: usize,
}

impl Outcome {
    /// Each is one line without control characters, which the API server would drop it for.
    pub fn warning_lines(&self) -> Vec<String> {
        if self.notes.is_empty() && self.warnings.is_empty() {
            return Vec::new();
        }
        let mut lines = Vec::new();
        let mut left_out = self.notes.len() + self.warning_count;
        for paragraph in self.paragraphs() {
            if lines.len() + paragraph.lines.len() > MAX_LINES {
                break;
            }
            lines.extend(paragraph.lines);
            left_out -= paragraph.warnings;
        }
        if left_out > 0 {
            lines.push(format!("... and {}.", count(left_out, "more warning")));
        }
        lines
            .iter()
            .map(|line| format!("{PREFIX}{}", text::cut(&printable(line), MAX_CHARS)))
            .collect()
    }

    fn paragraphs(&self) -> Vec<Paragraph> {
        let groups = by_remedy(&self.warnings);
        let mut paragraphs = Vec::new();
        for note in &self.notes {
            paragraphs.push(Paragraph {
                lines: vec![note.clone()],
                warnings: 1,
            });
        }
        for group in &groups {
            let mut lines = finding_and_fix(group, groups.len() <= FEW_REMEDIES);
            let keep = commands::keep(
                group
                    .iter()
                    .filter_map(|entry| entry.crd_to_keep.as_deref()),
            );
            lines.extend(
                keep.map(|command| format!("run: {command}"))
                    .filter(|line| length(line) <= MAX_CHARS),
            );
            paragraphs.push(Paragraph {
                lines,
                warnings: group.len(),
            });
        }
        paragraphs
    }
}

fn printable(line: &str) -> String {
    without_immutable(&text::escape(line))
}

fn length(text: &str) -> usize {
    text.chars().count()
}

fn finding(group: &[&Entry]) -> String {
    let first = group[0];
    let allowed = first
        .allowance()
        .map(|why| format!("allowed ({why}): "))
        .unwrap_or_default();
    let would = if first.verdict.would_deny() {
        "would be denied, but "
    } else {
        ""
    };
    let more = match group.len() - 1 {
        0 => String::new(),
        more => format!(" (and {more} more)"),
    };
    printable(&format!(
        "{would}{allowed}{}{more}: {}",
        text::cut(&first.place, 90),
        first.message()
    ))
}

fn finding_and_fix(group: &[&Entry], has_room: bool) -> Vec<String> {
    let (finding, fix) = (finding(group), printable(&group[0].fix));
    let left = MAX_CHARS.saturating_sub(length(&fix) + 1);
    if length(&finding) <= left || !has_room && left >= MIN_FINDING_CHARS {
        return vec![format!("{} {fix}", text::cut(&finding, left))];
    }
    let mut lines = vec![finding];
    lines.extend(whole_sentences(&format!("Next: {fix}")));
    lines
}

/// As few lines as hold the text without a break inside a sentence.
fn whole_sentences(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for sentence in text.split_inclusive(". ") {
        match lines.last_mut() {
            Some(line) if length(line) + length(sentence) <= MAX_CHARS => *line += sentence,
            _ => lines.push(sentence.into()),
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}
