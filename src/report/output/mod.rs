//! The result of `check` or `audit`, and a file for each way to print it.

pub mod crd_plan;
mod github;
mod json;
mod junit;
mod markdown;
mod sarif;
mod terminal;
mod usage;

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::PathBuf,
};

use super::{Entry, Gap, HolderName, UsageName, coverage::Coverage, text};
use crate::judge::Novelty;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Junit,
    Markdown,
}

#[derive(Default)]
pub struct Surroundings {
    pub is_coloured: bool,
    /// The working directory.
    pub folder: PathBuf,
}

/// One object of the API that `who-uses` was asked about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance {
    pub cluster: Option<String>,
    pub name: HolderName,
}

/// The objects of the API that `who-uses` was asked about.
#[derive(Default)]
pub struct Instances {
    /// The counts are keyed by resource.
    pub counts: BTreeMap<String, usize>,
    /// The objects are None unless they were asked for.
    pub objects: Option<Vec<Instance>>,
    /// Whether a cluster has any kind in the API's group.
    pub is_defined: bool,
}

impl Instances {
    fn add_cluster(&mut self, cluster: &str, own: Self) {
        self.is_defined |= own.is_defined;
        for (resource, count) in own.counts {
            *self.counts.entry(resource).or_default() += count;
        }
        if let Some(objects) = own.objects {
            self.objects
                .get_or_insert_default()
                .extend(objects.into_iter().map(|object| Instance {
                    cluster: Some(cluster.into()),
                    ..object
                }));
        }
    }
}

/// All that one run of a command has found.
#[derive(Default)]
pub struct Report {
    pub entries: Vec<Entry>,
    pub gaps: Vec<Gap>,
    pub notes: Vec<String>,
    pub objects: usize,
    /// The coverage is None for a cluster.
    pub coverage: Option<Coverage>,
    /// The number of releases read is None for files.
    pub helm_releases: Option<usize>,
    /// The clusters that were read, where several were asked for.
    pub clusters: Vec<String>,
    /// Only `who-uses` sets this.
    pub instances: Option<Instances>,
    /// In strict mode, warnings fail too.
    pub strict: bool,
}

impl Report {
    fn errors(&self) -> usize {
        self.entries.iter().filter(|entry| entry.denies()).count()
    }

    fn checked_objects(&self) -> usize {
        let unchecked = self
            .coverage
            .as_ref()
            .map_or(0, |coverage| coverage.unchecked.len());
        self.objects.saturating_sub(unchecked)
    }

    fn has_unrendered(&self) -> bool {
        self.coverage.as_ref().is_some_and(Coverage::has_unrendered)
    }

    /// Whether all that was asked for was checked.
    fn is_complete(&self) -> bool {
        self.gaps.is_empty() && self.checked_objects() == self.objects && !self.has_unrendered()
    }

    /// Adds the report on another part of the input.
    pub fn absorb(&mut self, part: Self) {
        self.entries.extend(part.entries);
        self.gaps.extend(part.gaps);
        self.notes.extend(part.notes);
        self.objects += part.objects;
        if let Some(coverage) = part.coverage {
            self.coverage.get_or_insert_default().absorb(coverage);
        }
    }

    fn fails(&self, entry: &Entry) -> bool {
        self.strict || entry.denies()
    }

    /// 2 if anything could not be checked, else 1 if anything fails, else 0.
    pub fn exit_status(&self) -> u8 {
        if !self.gaps.is_empty() || self.strict && self.has_unrendered() {
            return 2;
        }
        self.entries.iter().any(|entry| self.fails(entry)).into()
    }

    /// Adds the report on one of several clusters, with that cluster's name on each part.
    pub fn add_cluster(&mut self, name: &str, own: Self) {
        let cluster = Some(name.to_owned());
        self.entries
            .extend(own.entries.into_iter().map(|entry| Entry {
                cluster: cluster.clone(),
                ..entry
            }));
        self.gaps.extend(own.gaps.into_iter().map(|gap| Gap {
            cluster: cluster.clone(),
            ..gap
        }));
        self.notes.extend(
            own.notes
                .iter()
                .map(|note| format!("{}: {note}", text::clean(name))),
        );
        self.objects += own.objects;
        *self.helm_releases.get_or_insert_default() += own.helm_releases.unwrap_or_default();
        if let Some(instances) = own.instances {
            self.instances
                .get_or_insert_default()
                .add_cluster(name, instances);
        }
        self.clusters.push(name.into());
    }

    /// Puts the holders of one missing API together, errors first.
    pub fn group_by_api(&mut self) {
        fn key(entry: &Entry) -> impl Ord {
            (
                !entry.denies(),
                &entry.api,
                &entry.cause,
                &entry.consequence,
                &entry.holder,
                &entry.path,
            )
        }
        self.entries.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn summary(&self) -> String {
        let mut summary = format!("Checked {}", text::count(self.checked_objects(), "object"));
        if let Some(releases @ 1..) = self.helm_releases {
            summary += &format!(" and {}", text::count(releases, "Helm release"));
        }
        if !self.clusters.is_empty() {
            summary += &format!(" in {}", text::count(self.clusters.len(), "cluster"));
        }
        if let Some(coverage) = &self.coverage {
            summary += &coverage.extent();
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
        let shortfall = self.coverage.as_ref().map(Coverage::shortfall);
        let left_out = self.coverage.as_ref().map(Coverage::left_out);
        text::sentences([
            &summary,
            &left_out.unwrap_or_default(),
            &shortfall.unwrap_or_default(),
        ])
    }

    pub fn write(
        &self,
        format: Format,
        surroundings: &Surroundings,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match format {
            Format::Text if self.instances.is_some() => usage::write(self, out),
            Format::Text => terminal::write(self, surroundings.is_coloured, out),
            Format::Json => write_json(&json::Output::of(self), out),
            Format::Sarif => write_json(&sarif::log(self, &surroundings.folder), out),
            Format::Github => github::write(self, out),
            Format::Junit => junit::write(self, out),
            Format::Markdown => markdown::write(self, out),
        }
    }
}

/// Writes indented JSON with a final newline.
pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

impl Entry {
    fn severity(&self) -> &'static str {
        if self.denies() { "error" } else { "warning" }
    }

    /// Whether two entries of a cluster can be told as one.
    fn is_same_fault(&self, other: &Self) -> bool {
        self.location.is_none()
            && (self.denies(), &self.api, &self.cause, &self.consequence)
                == (other.denies(), &other.api, &other.cause, &other.consequence)
    }

    /// The holder and its field, with what sets this entry apart from others about them.
    fn subject(&self) -> String {
        let mut subject = format!("{}, {}", self.holder, text::escape(&self.path));
        if let Some(UsageName::Writer { time, .. }) = &self.source
            && !time.is_empty()
        {
            subject += &format!(", written {}", text::clean(time));
        }
        if let Some(cluster) = &self.cluster {
            subject += &format!(", on cluster {}", text::clean(cluster));
        }
        if let Some(why) = self.allowance() {
            subject += &format!(" (allowed: {why})");
        }
        if self.novelty == Some(Novelty::New) {
            subject += " (NEW with this change)";
        }
        subject
    }

    /// Joins the whole entry, for formats that have one field for text.
    fn full_text(&self) -> String {
        format!(
            "{}: {}\n{}",
            self.subject(),
            self.message(),
            self.fix_with_commands()
        )
    }
}

/// The fixes of entries that are told as one, each once.
fn distinct_fixes(entries: &[Entry]) -> Vec<String> {
    let mut fixes: Vec<String> = entries.iter().map(Entry::fix_with_commands).collect();
    fixes.sort();
    fixes.dedup();
    fixes
}
