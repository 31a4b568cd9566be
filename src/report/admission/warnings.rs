//! The warnings of a review, within what the API server passes on.
//!
//! The gravest come first. Those with one remedy fold into a line, and a line that is too long loses
//! the middle of its cause, never its next step.

use super::{Outcome, by_remedy, denial::in_order, is_for_chart_file};
use crate::report::{
    Entry,
    commands::Phase,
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
/// Of a chart's crds/, this many files get their commands. The others fold into one line.
const MAX_CHART_FILES: usize = 2;

/// Of one remedy: a pull, and two commands for each of three files.
const MAX_COMMAND_LINES: usize = 7;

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
        let mut groups = by_remedy(&self.warnings);
        let mut chart_files = 0;
        let folded: Vec<Vec<&Entry>> = groups
            .extract_if(.., |group| {
                chart_files += usize::from(is_for_chart_file(group));
                is_for_chart_file(group) && chart_files > MAX_CHART_FILES
            })
            .collect();

        let mut paragraphs = Vec::new();
        for note in &self.notes {
            paragraphs.push(Paragraph {
                lines: vec![note.clone()],
                warnings: 1,
            });
        }
        let mut printed = Vec::new();
        for group in &groups {
            let mut lines = finding_and_fix(group, groups.len() <= FEW_REMEDIES);
            let mut commands = commands(group);
            commands.retain(|line| !printed.contains(line));
            printed.extend(commands.clone());
            lines.extend(commands);
            paragraphs.push(Paragraph {
                lines,
                warnings: group.len(),
            });
        }
        if !folded.is_empty() {
            paragraphs.push(other_chart_files(&folded));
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

/// A line for each command, if all of them arrive whole. Half a migration would be worse than none.
fn commands(group: &[&Entry]) -> Vec<String> {
    let commands = in_order(group.iter().copied());
    let mut lines = Vec::new();
    for command in &commands {
        let line = match command.phase {
            Phase::Fetch => format!(
                "with REPO set to where the chart comes from, run: {}",
                command.text
            ),
            _ => format!("run: {}", command.text),
        };
        if command.phase == Phase::Migrate || length(&line) > MAX_CHARS || printable(&line) != line
        {
            return vec![
                "the commands are too long for a warning; gvkguard's check command prints them."
                    .into(),
            ];
        }
        lines.push(line);
    }
    if lines.len() > MAX_COMMAND_LINES && is_for_chart_file(group) {
        // The pull, and the dry run and the apply of the first file.
        let files = lines.len() / 2;
        let rest = format!(
            "and so on for {}; gvkguard's check command prints all commands.",
            count(files - 1, "more file")
        );
        return vec![
            lines[0].clone(),
            lines[1].clone(),
            lines[1 + files].clone(),
            rest,
        ];
    }
    lines
}

fn other_chart_files(groups: &[Vec<&Entry>]) -> Paragraph {
    let kinds: Vec<&str> = groups
        .iter()
        .flatten()
        .map(|entry| entry.api.kind.as_str())
        .collect();
    let line = format!(
        "apply {} of the chart's crds/ in the same way, for {}.",
        count(groups.len(), "more file"),
        text::list(kinds.iter().copied())
    );
    Paragraph {
        lines: vec![line],
        warnings: kinds.len(),
    }
}
