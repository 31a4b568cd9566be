//! The result of `check` or `audit`, and a file for each way to print it.

mod github;
mod json;
mod junit;
mod sarif;
mod terminal;
mod usage;

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use super::{Entry, Location, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
    Junit,
}

/// Something that could not be checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// A file or a resource.
    pub what: String,
    pub cause: String,
    pub fix: String,
    pub location: Option<Location>,
}

impl Gap {
    pub const FORBIDDEN: &str = "listing it is forbidden";

    pub fn message(&self) -> String {
        text::escape(&text::sentences([
            &format!(
                "{} was not checked: {}.",
                self.what,
                self.cause.trim_end_matches('.')
            ),
            &self.fix,
        ]))
    }

    pub fn to_json(&self) -> serde_json::Value {
        let mut gap = serde_json::json!({"what": self.what, "cause": self.cause, "fix": self.fix});
        if let Some(location) = &self.location {
            (gap["file"], gap["line"]) = (
                location.file.as_str().into(),
                (location.line > 0).then_some(location.line).into(),
            );
        }
        gap
    }
}

#[derive(Default)]
pub struct Report {
    pub entries: Vec<Entry>,
    pub gaps: Vec<Gap>,
    pub notes: Vec<String>,
    pub objects: usize,
    /// Files that were read, and files that were skipped as no manifests. None for a cluster.
    pub files: Option<(usize, usize)>,
    /// For `who-uses`, the number of objects of each kind that was asked about.
    pub instances: Option<BTreeMap<String, usize>>,
    /// Warnings fail too.
    pub strict: bool,
}

impl Report {
    fn errors(&self) -> usize {
        self.entries.iter().filter(|entry| entry.denies()).count()
    }

    fn fails(&self, entry: &Entry) -> bool {
        self.strict || entry.denies()
    }

    pub fn exit_status(&self) -> u8 {
        if self.gaps.is_empty() {
            self.entries.iter().any(|entry| self.fails(entry)).into()
        } else {
            2
        }
    }

    fn summary(&self) -> String {
        let mut summary = format!("Checked {}", text::count(self.objects, "object"));
        if let Some((read, skipped)) = self.files {
            summary += &format!(" in {}", text::count(read, "file"));
            if skipped > 0 {
                summary += &format!(
                    " (skipped {} without manifests)",
                    text::count(skipped, "file")
                );
            }
        }
        let errors = self.errors();
        summary += &match self.instances {
            Some(_) => format!(": {}.", text::count(self.entries.len(), "reference")),
            None => {
                format!(
                    ": {}, {}.",
                    text::count(errors, "error"),
                    text::count(self.entries.len() - errors, "warning")
                )
            }
        };
        if !self.gaps.is_empty() {
            summary += &format!(
                " INCOMPLETE: {} could not be checked.",
                text::count(self.gaps.len(), "item")
            );
        }
        summary
    }

    pub fn write(&self, format: Format, coloured: bool, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text if self.instances.is_some() => usage::write(self, out),
            Format::Text => terminal::write(self, coloured, out),
            Format::Json => write_json(&json::Output::of(self), out),
            Format::Sarif => write_json(&sarif::log(self), out),
            Format::Github => github::write(self, out),
            Format::Junit => junit::write(self, out),
        }
    }
}

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

impl Entry {
    fn severity(&self) -> &'static str {
        if self.denies() { "error" } else { "warning" }
    }

    /// The holder and its field, with what sets this entry apart from others about them.
    fn subject(&self) -> String {
        let mut subject = format!("{}, {}", self.holder, text::escape(&self.path));
        subject.extend(
            self.cluster
                .as_ref()
                .map(|cluster| format!(", on cluster {}", text::clean(cluster))),
        );
        subject.extend(self.leniency().map(|why| format!(" (allowed: {why})")));
        if self.is_new == Some(true) {
            subject += " (NEW with this change)";
        }
        subject
    }

    /// All of it, for formats that have one field for text.
    fn full_text(&self) -> String {
        format!(
            "{}: {}\n{}",
            self.subject(),
            self.message(),
            self.fix_with_commands()
        )
    }
}
