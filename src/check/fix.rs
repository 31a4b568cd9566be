//! `check --fix` and `--diff`: edits the input in memory, and then writes it or shows it.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, Write},
    path::Path,
};

use crate::{
    report::{Gap, Replacement, output::Report, text},
    sources::{Source, editing},
};

/// One edit can uncover the next: a kind's case, then its version. No chain is longer than this.
pub(super) const MAX_ROUNDS: usize = 4;
/// The unchanged lines that a diff shows on each side of a change.
const CONTEXT: usize = 3;

struct Edited {
    old_text: String,
    text: String,
    values: usize,
}

/// The files that have been edited so far, by name.
#[derive(Default)]
pub struct Edits(BTreeMap<String, Edited>);

impl Edits {
    /// Makes the report's replacements in the sources, and returns whether there were any.
    pub fn make(&mut self, report: &Report, sources: &mut [Source]) -> bool {
        let mut by_file: HashMap<&str, Vec<&Replacement>> = HashMap::new();
        for entry in &report.entries {
            if let Some(location) = &entry.location {
                by_file
                    .entry(&location.file)
                    .or_default()
                    .extend(&entry.replacements);
            }
        }
        let mut has_any = false;
        for source in sources {
            let replacements =
                editing::agreed(by_file.remove(source.name.as_str()).unwrap_or_default());
            if replacements.is_empty() {
                continue;
            }
            let file = self.0.entry(source.name.clone()).or_insert_with(|| Edited {
                old_text: source.text.clone(),
                text: String::new(),
                values: 0,
            });
            file.text = editing::apply(&source.text, &replacements);
            file.values += replacements.len();
            *source = Source::new(source.name.clone(), file.text.clone(), source.is_found);
            has_any = true;
        }
        has_any
    }

    /// Writes those of the sources that were edited. One that cannot be written gets its old text
    /// back, and a gap.
    pub fn write(&mut self, sources: &mut [Source]) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for source in sources {
            let name = source.name.clone();
            if let Some(file) = self.0.get(&name)
                && let Err(error) = editing::write(Path::new(&name), &file.old_text, &file.text)
            {
                *source = Source::new(name.clone(), file.old_text.clone(), source.is_found);
                self.0.remove(&name);
                let cause = format!("its fixes cannot be written: {error}");
                gaps.push(Gap::unreadable_file(name, &cause));
            }
        }
        gaps
    }

    pub fn summary(&self) -> String {
        format!(
            "Fixed {} in {}.",
            text::count(self.count(), "value"),
            text::count(self.0.len(), "file")
        )
    }

    /// Writes a diff for `patch -p0`. For a terminal, control characters are spelled out.
    pub fn write_diff(&self, out: &mut dyn Write, is_terminal: bool) -> io::Result<()> {
        for (name, file) in &self.0 {
            let diff = hunks(&file.old_text, &file.text);
            writeln!(out, "--- {0}\n+++ {0}", text::escape(name))?;
            if is_terminal {
                diff.lines()
                    .try_for_each(|line| writeln!(out, "{}", text::escape(line)))?;
            } else {
                out.write_all(diff.as_bytes())?;
            }
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.0.values().map(|file| file.values).sum()
    }
}

/// No edit adds or removes a line, so the lines pair up without the search of a general diff.
fn hunks(old: &str, new: &str) -> String {
    let lines = Vec::from_iter(old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let changed = Vec::from_iter((0..lines.len()).filter(|&at| lines[at].0 != lines[at].1));
    let marked = |mark: char, line: &str| match line.ends_with('\n') {
        true => format!("{mark}{line}"),
        false => format!("{mark}{line}\n\\ No newline at end of file\n"),
    };
    let mut diff = String::new();
    for hunk in changed.chunk_by(|a, b| b - a <= 2 * CONTEXT + 1) {
        let start = hunk[0].saturating_sub(CONTEXT);
        let end = lines.len().min(hunk[hunk.len() - 1] + CONTEXT + 1);
        diff += &format!("@@ -{0},{1} +{0},{1} @@\n", start + 1, end - start);
        for (old, new) in &lines[start..end] {
            if old == new {
                diff += &marked(' ', old);
            } else {
                diff += &(marked('-', old) + &marked('+', new));
            }
        }
    }
    diff
}
