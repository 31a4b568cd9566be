//! The plan of `gvkguard crds` and `gvkguard helm`, as text and as JSON.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::PathBuf,
};

use serde::Serialize;
use serde_json::json;

use super::{json::finding, terminal::write_entries, write_json};
use crate::{
    catalog::{CrdChange, Kind},
    report::{
        ClusterFlags, Entry, commands,
        text::{self, clean, count, list},
    },
};

const MAX_WRITERS: usize = 20;

/// What becomes of one CRD.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Create,
    Update,
    Migrate,
    #[default]
    Unchanged,
    /// The cluster's CRD is newer, and stays.
    KeepNewer,
    /// It is in the release's manifest, and Helm can apply it with no help.
    LeaveToHelm,
    Refuse,
}

impl Action {
    /// Whether the new CRD takes the place of the cluster's, if the plan goes ahead.
    pub fn is_applied(self) -> bool {
        matches!(self, Self::Create | Self::Update | Self::LeaveToHelm)
    }
}

/// Why a CRD cannot be written.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// This label, annotation or field manager shows that the platform manages it.
    Platform(String),
    Owned,
    Terminating,
    Downgrade,
    FixedField(&'static str),
    /// A webhook converts its objects, and no version is in both CRDs.
    NoCommonVersion {
        old: String,
        new: String,
    },
    ObjectsDoNotFit,
    /// Listing the objects to migrate gave this error.
    Unreadable(String),
}

impl Obstacle {
    pub fn can_be_confirmed(&self) -> bool {
        matches!(self, Self::Downgrade | Self::ObjectsDoNotFit)
    }

    fn words(&self) -> String {
        match self {
            Self::Platform(mark) => format!("Your platform manages this CRD ({}). Have the platform upgrade it.", clean(mark)),
            Self::Owned => "Upgrade it through its owner, or add --take-ownership.".into(),
            Self::Unreadable(error) => format!("Its objects cannot be read, and so cannot be migrated: {}", text::escape(&text::cut(error, 300))),
            Self::Terminating => "The CRD is being deleted. Wait until it is gone.".into(),
            Self::Downgrade => "The cluster's CRD is newer, and Helm would downgrade it. Use a newer chart.".into(),
            Self::FixedField(field) => format!("The API server lets nobody change {field}. Follow the project's upgrade notes."),
            Self::NoCommonVersion { old, new } => format!(
                "Only a conversion webhook can move its objects, and no served version is in both CRDs. First upgrade to an \
                 intermediate release whose CRD serves both {} and {}, and whose operator converts between them.",
                clean(old),
                clean(new)
            ),
            Self::ObjectsDoNotFit => "No version is in both CRDs, and some objects do not fit the new schema. Change them to fit, or \
                 first upgrade to an intermediate release whose CRD has both versions."
                .into(),
        }
    }
}

/// The plan for one CRD, in raw text.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CrdSummary {
    pub name: String,
    pub action: Action,
    pub added_versions: Vec<String>,
    /// Those that are no longer served, or no longer there.
    pub dropped_versions: Vec<String>,
    pub added_fields: Vec<String>,
    pub dropped_fields: Vec<String>,
    /// None if they were not counted.
    pub objects: Option<usize>,
    /// The version that every object is rewritten in.
    pub migrates_to: Option<String>,
    pub objects_to_repair: Option<usize>,
    /// Whether a temporary CRD joins two that share no version.
    #[serde(rename = "bridged")]
    pub is_bridged: bool,
    pub owner: Option<String>,
    /// The field managers that have written objects at a version that goes.
    pub old_writers: BTreeSet<String>,
    #[serde(rename = "confirmed")]
    pub is_confirmed: bool,
    /// The value of `gvkguard.io/confirm` that lets the change through.
    pub confirmation: Option<String>,
    #[serde(skip)]
    pub obstacle: Option<Obstacle>,
}

impl CrdSummary {
    pub fn new(name: String, action: Action) -> Self {
        Self {
            name,
            action,
            ..Self::default()
        }
    }

    /// Fills in what an update adds and drops.
    pub fn describe(&mut self, change: &CrdChange, owner: Option<String>) {
        let (old, Some(new)) = (&change.before, &change.after) else {
            return;
        };
        let only_in = |one: &Kind, other: &Kind| {
            let versions = one.versions.iter();
            let only = versions.filter(|it| {
                !other.defines(&it.name) || it.served && other.serving(&it.name).is_none()
            });
            only.map(|version| version.name.clone()).collect()
        };
        self.added_versions = only_in(new, old);
        self.dropped_versions = only_in(old, new);
        self.added_fields = new.fields_lacking_in(old);
        self.dropped_fields.clone_from(&change.dropped_fields);
        self.owner = owner;
    }

    pub fn add_old_writer(&mut self, manager: &str) {
        if self.old_writers.len() < MAX_WRITERS {
            self.old_writers.insert(text::bounded(manager));
        }
    }

    fn lines(&self) -> Vec<String> {
        if self.action == Action::KeepNewer {
            return Vec::new();
        }
        let adds = difference("Adds", &self.added_versions, &self.added_fields);
        let drops = difference("Drops", &self.dropped_versions, &self.dropped_fields);
        let mut lines = Vec::from_iter(adds.into_iter().chain(drops));
        if lines.is_empty() && self.action == Action::Update {
            lines.push("Keeps its versions and fields, and changes other details.".into());
        }
        let objects = self
            .objects
            .map_or("its objects".into(), |number| count(number, "object"));
        let bridge = if self.is_bridged {
            ", through a temporary CRD that has both versions"
        } else {
            ""
        };
        lines.extend(
            match (&self.migrates_to, self.objects_to_repair, self.objects) {
                _ if self.action == Action::Refuse => None,
                (Some(version), _, Some(0)) => Some(format!(
                    "Has no objects, and trims storedVersions to {}.",
                    clean(version)
                )),
                (Some(version), ..) => Some(format!(
                    "Rewrites {objects} as {}{bridge}, and trims storedVersions.",
                    clean(version)
                )),
                (_, Some(number), _) => Some(format!(
                    "Repairs the managedFields of {}.",
                    count(number, "object")
                )),
                (_, _, Some(1..)) if self.dropped_versions.is_empty() => {
                    Some(format!("Leaves {objects} untouched."))
                }
                (_, _, Some(1..)) => Some(format!(
                    "Has {objects}, and repairs managedFields that name a dropped version."
                )),
                _ => None,
            },
        );
        if !self.old_writers.is_empty() {
            let writers = list(self.old_writers.iter().map(String::as_str));
            lines.push(format!(
                "These have written a version that goes, and must move on: {writers}."
            ));
        }
        lines.extend(
            self.owner
                .as_ref()
                .map(|owner| format!("It belongs to {}.", clean(owner))),
        );
        lines.extend(
            self.is_confirmed
                .then(|| "This change is confirmed, whatever it loses or breaks.".into()),
        );
        lines.extend(self.obstacle.as_ref().map(Obstacle::words));
        lines
    }
}

/// Such as "Adds v1 and 3 fields: a, b and 1 more."
fn difference(verb: &str, versions: &[String], fields: &[String]) -> Option<String> {
    let mut fields = fields.to_vec();
    fields.sort_by_key(String::len);
    let mut parts = Vec::new();
    parts.extend((!versions.is_empty()).then(|| list(versions.iter().map(String::as_str))));
    parts.extend(
        (!fields.is_empty())
            .then(|| format!("{}: {}", count(fields.len(), "field"), text::few(&fields))),
    );
    (!parts.is_empty()).then(|| format!("{verb} {}.", parts.join(" and ")))
}

/// Whether a plan is only shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Preview,
    HelmDryRun,
    Write,
}

/// The plan for all CRDs of a command.
#[derive(Default)]
pub struct PlanReport {
    pub crds: Vec<CrdSummary>,
    pub findings: Vec<Entry>,
    /// How many more findings there are.
    pub left_out: usize,
    /// What could not be checked, in words that are safe to print.
    pub notes: Vec<String>,
    pub is_refused: bool,
    pub has_steps: bool,
    pub is_written: bool,
    pub backup: Option<PathBuf>,
    pub flags: Option<ClusterFlags>,
}

impl PlanReport {
    /// Makes each printed command name the cluster.
    pub fn name_cluster(&mut self, flags: &ClusterFlags) {
        // Each CRD of the plan has its confirmation once, after all findings.
        for entry in &mut self.findings {
            let is_of_plan = |command: &String| {
                self.crds
                    .iter()
                    .any(|crd| command.contains(&format!(" {} ", crd.name)))
            };
            entry.confirmation.take_if(|command| is_of_plan(command));
        }
        flags.add_to_all(&mut self.findings, &mut []);
        self.flags = Some(flags.clone());
    }

    fn confirmation(&self, crd: &CrdSummary) -> Option<String> {
        let command = commands::confirm(&crd.name, crd.confirmation.as_ref()?)?;
        Some(format!("{command} {}", self.flags.as_ref()?.for_kubectl()))
    }

    pub fn write_text(
        &self,
        occasion: Occasion,
        is_coloured: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for crd in &self.crds {
            let what = match crd.action {
                Action::Create => "create",
                Action::Update => "update",
                Action::Migrate => "migrate",
                Action::KeepNewer => "keep, since the cluster's CRD is newer",
                Action::Refuse => "refused",
                Action::Unchanged | Action::LeaveToHelm => continue,
            };
            writeln!(out, "{}: {what}", clean(&crd.name))?;
            for line in crd.lines() {
                writeln!(out, "  {line}")?;
            }
            if let Some(command) = self.confirmation(crd) {
                let condition = match crd.action {
                    Action::KeepNewer => "If this is an upgrade that only retires fields",
                    _ => "To go ahead anyway",
                };
                writeln!(out, "  {condition}, confirm this one change: {command}")?;
            }
        }
        write_entries(&self.findings, is_coloured, out)?;
        if self.left_out > 0 {
            writeln!(out, "... and {}.", count(self.left_out, "more finding"))?;
        }
        for note in &self.notes {
            writeln!(out, "note: {note}")?;
        }
        let outcome = match occasion {
            _ if self.is_refused => " The plan is refused, and nothing was changed.",
            Occasion::Preview if self.has_steps => {
                " Nothing was changed. Add --write to carry the plan out."
            }
            Occasion::HelmDryRun if self.has_steps => " Nothing was changed.",
            _ => "",
        };
        writeln!(out, "{}{outcome}", self.totals())
    }

    fn totals(&self) -> String {
        let sorts = [
            (Action::Create, "to create"),
            (Action::Update, "to update"),
            (Action::Migrate, "to migrate"),
            (Action::KeepNewer, "newer in the cluster"),
            (Action::LeaveToHelm, "left to Helm"),
            (Action::Unchanged, "up to date"),
            (Action::Refuse, "refused"),
        ];
        let mut parts = Vec::new();
        for (action, words) in sorts {
            let number = self.crds.iter().filter(|crd| crd.action == action).count();
            parts.extend((number > 0).then(|| format!("{number} {words}")));
        }
        match parts.is_empty() {
            true => "There is no CRD to look at.".into(),
            false => format!("CRDs: {}.", parts.join(", ")),
        }
    }

    /// Version 1. Keys may be added, never changed or removed.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let crds = self.crds.iter().map(|crd| {
            let mut item = json!(crd);
            item["refusal"] = crd.obstacle.as_ref().map(Obstacle::words).into();
            item
        });
        let plan = json!({
            "version": 1,
            "crds": Vec::from_iter(crds),
            "findings": Vec::from_iter(self.findings.iter().map(finding)),
            "notes": self.notes,
            "refused": self.is_refused,
            "written": self.is_written,
            "backup": self.backup.as_ref().map(|file| file.to_string_lossy()),
        });
        write_json(&plan, out)
    }
}
