//! A judgement in words, which no longer borrows from the object or the catalog.

use std::{fmt, ops::Range};

use super::{
    commands::{self, Command},
    text::{self, clean},
    wording,
};
use crate::{
    api::{Api, Reason},
    catalog::CRD,
    finding::{
        DEPRECATED_APIS_METRIC, Evidence, Fate, Fault, Finding, Impact, Lingering, Subject, Trace,
        VersionUse,
    },
    judge::{Judgement, Novelty, Verdict},
    knowledge::Role,
    references::{Holder, Origin},
};

/// Which object has a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct HolderName {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub uid: String,
}

impl HolderName {
    fn new(api: Api<&str>, namespace: &str, name: &str) -> Self {
        Self {
            api_version: text::bounded(&api.api_version()),
            kind: text::bounded(api.kind),
            namespace: text::bounded(namespace),
            name: text::bounded(name),
            uid: String::new(),
        }
    }

    /// An object that has no name yet goes by its `generateName`.
    pub fn of(holder: Holder<'_>) -> Self {
        let name = match holder.metadata("name") {
            "" => holder.metadata("generateName"),
            name => name,
        };
        Self {
            uid: text::bounded(holder.metadata("uid")),
            ..Self::new(holder.api, holder.metadata("namespace"), name)
        }
    }
}

impl fmt::Display for HolderName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        let text = format!(
            "{} {}{slash}{}",
            clean(&self.kind),
            clean(&self.namespace),
            clean(&self.name)
        );
        f.write_str(text.trim_end())
    }
}

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub file: String,
    /// From 1; 0 for the file as a whole.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line, or the part of a long line around the place.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub marked: (usize, usize),
    /// The value was rendered from somewhere that is not known, and this is what rendered it.
    pub is_stand_in: bool,
}

/// Some characters of one line, and what `check --fix` puts in their place. Both are ASCII.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    /// In the file's text, once that is decoded.
    pub bytes: Range<usize>,
    pub line: usize,
    pub column: usize,
    pub text: String,
}

/// Where a version lives on, as raw text.
#[derive(Clone, Debug, PartialEq)]
pub enum TraceName {
    Record {
        release: ReleaseKey,
        revision: u64,
    },
    Writer {
        manager: String,
        /// Empty if it is not known.
        time: String,
        /// That of the object, if Helm is the writer.
        release: Option<ReleaseKey>,
    },
    Client,
}

/// Which Helm release is meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct ReleaseKey {
    pub namespace: String,
    pub name: String,
}

impl ReleaseKey {
    /// From raw text of any length.
    pub fn new(namespace: &str, name: &str) -> Self {
        Self {
            namespace: text::bounded(namespace),
            name: text::bounded(name),
        }
    }
}

impl TraceName {
    fn of(lingering: &Lingering<'_>) -> Self {
        let holder = lingering.held.holder;
        match lingering.trace {
            Trace::Record(revision) => Self::Record {
                release: ReleaseKey::new(&revision.namespace, &revision.release),
                revision: revision.number,
            },
            Trace::Writer(writer) => Self::Writer {
                manager: text::bounded(writer.manager),
                time: text::bounded(writer.time),
                release: (writer.is_helm() && !holder.helm_release().is_empty()).then(|| {
                    ReleaseKey::new(holder.helm_release_namespace(), holder.helm_release())
                }),
            },
            Trace::Client => Self::Client,
        }
    }
}

/// Sorts the judgement that matters most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gravity {
    verdict: Verdict,
    may_work: bool,
    /// As opposed to what a program needs in order to start.
    is_reference: bool,
}

impl Gravity {
    /// That of a judgement, which need not be put into words for it.
    pub fn of(judgement: &Judgement<'_>) -> Self {
        let finding = &judgement.finding;
        Self {
            verdict: judgement.verdict,
            may_work: finding.impact == Impact::Advisory,
            is_reference: finding
                .reference()
                .is_none_or(|reference| reference.role != Role::Requirement),
        }
    }
}

/// `cause`, `consequence`, `fix` and `commands` are safe to print; the rest is the user's raw text.
#[derive(Clone, Debug)]
pub struct Entry {
    pub verdict: Verdict,
    pub gravity: Gravity,
    pub reason: Reason,
    pub evidence: Evidence,
    pub holder: HolderName,
    /// The field in the holder, or the file in the chart.
    pub path: String,
    /// The same for an admission message, with the holder if that is not what is being written.
    pub place: String,
    pub api: Api,
    pub role: Role,
    /// Whether the fault is in what the cluster serves now, and not in a field or in a change.
    pub is_absence: bool,
    /// What is so.
    pub cause: String,
    /// Why that matters, where it does not go without saying.
    pub consequence: String,
    pub fix: String,
    /// Part of the fix.
    pub commands: Vec<Command>,
    /// For a finding by shape, the config rule that would end it.
    pub skip_rule: Option<String>,
    pub location: Option<Location>,
    /// In the file of `location`. Empty unless they mend it safely.
    pub replacements: Vec<Replacement>,
    pub cluster: Option<String>,
    pub novelty: Option<Novelty>,
    /// Only for `who-uses`.
    pub version_use: Option<VersionUse>,
    pub trace: Option<TraceName>,
}

impl Entry {
    /// Puts a judgement into words.
    pub fn of(judgement: &Judgement<'_>) -> Self {
        let finding = &judgement.finding;
        let (holder, path) = holder_and_path(finding);
        let (api, remedy) = (finding.api(), finding.remedy());
        Self {
            verdict: judgement.verdict,
            gravity: Gravity::of(judgement),
            reason: finding.reason(),
            evidence: finding.evidence,
            place: place(finding, &holder, &path),
            holder,
            path,
            api: Api {
                group: text::bounded(api.group),
                version: text::bounded(api.version),
                kind: text::bounded(api.kind),
            },
            role: finding
                .reference()
                .map_or(Role::Target, |reference| reference.role),
            is_absence: matches!(
                finding.fault,
                Fault::Unresolved(..) | Fault::MissingVersion(_)
            ),
            cause: wording::cause(finding),
            consequence: wording::consequence(finding),
            fix: wording::fix(finding, &remedy),
            commands: commands::of(&remedy),
            skip_rule: skip_rule(finding),
            location: None,
            replacements: Vec::new(),
            cluster: None,
            novelty: judgement.novelty,
            version_use: match finding.fault {
                Fault::InUse(_, version_use) => Some(version_use),
                Fault::Lingers(Lingering {
                    fate: Fate::Asked, ..
                }) => Some(VersionUse::Exact),
                _ => None,
            },
            trace: match &finding.fault {
                Fault::Lingers(lingering) => Some(TraceName::of(lingering)),
                _ => None,
            },
        }
    }

    /// Whether it is an error.
    pub fn denies(&self) -> bool {
        self.verdict == Verdict::Deny
    }

    /// The API, safe to print.
    pub fn api_name(&self) -> String {
        text::api(self.api.borrowed())
    }

    /// The API and what is wrong with it.
    pub fn message(&self) -> String {
        let what = text::sentences([&self.cause, &self.consequence]);
        match self.api_name().as_str() {
            "" => what,
            api => format!("{api}: {what}"),
        }
    }

    /// Why this is no denial, if it would otherwise be one.
    pub fn leniency(&self) -> Option<&'static str> {
        let Verdict::Lenient(leniency) = self.verdict else {
            return None;
        };
        Some(wording::leniency(leniency))
    }

    /// The fix, with each command on lines of its own.
    pub fn fix_with_commands(&self) -> String {
        let mut fix = self.fix.clone();
        for command in &self.commands {
            fix.push('\n');
            fix.push_str(&command.text);
        }
        fix
    }
}

fn holder_and_path(finding: &Finding<'_>) -> (HolderName, String) {
    if let Fault::Lingers(Lingering { held, trace, .. }) = &finding.fault {
        match trace {
            Trace::Record(revision) => {
                let namespace = held
                    .holder
                    .namespace_in(&revision.namespace, finding.catalog);
                let name =
                    HolderName::new(held.holder.api, namespace, held.holder.metadata("name"));
                return (name, "apiVersion".into());
            }
            Trace::Client => {
                return (
                    HolderName::new(held.holder.api, "", ""),
                    DEPRECATED_APIS_METRIC.into(),
                );
            }
            Trace::Writer(_) => {}
        }
    }
    match finding.subject() {
        Subject::Reference(holder, reference) => {
            let steps = reference.node.steps_from(holder.root);
            let path = if steps.is_empty() {
                "apiVersion".into()
            } else {
                text::path(&steps)
            };
            (HolderName::of(holder), path)
        }
        Subject::Field(holder, node) => (
            HolderName::of(holder),
            text::path(&node.steps_from(holder.root)),
        ),
        Subject::Crd(kind, field) => (HolderName::new(CRD, "", &kind.resource()), field.into()),
        Subject::ChartCrd(file, kind) => (
            HolderName::new(CRD, "", &kind.resource()),
            text::bounded(&file.path),
        ),
    }
}

fn place(finding: &Finding<'_>, holder: &HolderName, path: &str) -> String {
    let is_in_release = finding.in_release.is_some();
    match &finding.fault {
        Fault::Unresolved(held, _) if is_in_release && held.reference.role == Role::Requirement => {
            holder.to_string()
        }
        Fault::Crd(..) | Fault::Lingers(_) => holder.to_string(),
        Fault::Unresolved(..) | Fault::UnknownField(..) if is_in_release => {
            format!("{holder}, {path}")
        }
        Fault::StillReferenced(..) | Fault::FieldInUse(..) => format!("{holder}, {path}"),
        _ => path.into(),
    }
}

fn skip_rule(finding: &Finding<'_>) -> Option<String> {
    match &finding.fault {
        Fault::Unresolved(held, _) if matches!(held.reference.origin, Origin::Shape) => {
            text::skip_rule(
                held.holder.api,
                &held.reference.node.steps_from(held.holder.root),
            )
        }
        _ => None,
    }
}
