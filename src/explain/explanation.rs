//! What `gvkguard explain` says of each error in a log.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use serde::Serialize;

use super::{
    diagnosis::{Diagnosis, diagnose, kinds_meant, with_group},
    logged_error::{LoggedError, Requester},
};
use crate::{
    api::{ANY_GROUP, Api},
    catalog::{Catalog, Kind, Manager},
    document::Document,
    finding::{Fault, Finding, Unresolved},
    report::{
        ClusterFlags,
        text::{self, clean, list, sentences},
        wording,
    },
};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Stands,
    Over,
    Unknown,
}

/// All fields but `reference` are safe to print.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub state: State,
    reference: Api,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    message: String,
    /// The `apiVersion`s at which the kind, or else the group, is served.
    served: BTreeSet<String>,
    /// Who keeps the CRD, where that is known.
    managed_by: BTreeSet<String>,
    fix: String,
}

fn manager(kind: &Kind) -> Option<String> {
    Some(match &kind.crd.as_ref()?.manager {
        Some(Manager::Provider(mark)) => format!("your platform ({})", clean(mark)),
        Some(Manager::HelmRelease(name)) => format!("the Helm release {}", clean(name)),
        Some(Manager::Controller(name)) => clean(name),
        None => {
            "no release or controller (it came from kubectl, or from a chart's crds/ folder)".into()
        }
    })
}

fn asked(logged: &LoggedError, kinds: &[&Kind]) -> Api {
    match (logged, kinds) {
        (LoggedError::Absent(api, ..) | LoggedError::UnknownField(api, _), [kind])
            if !api.kind.is_empty() && api.group == ANY_GROUP =>
        {
            kind.at(&api.version).owned()
        }
        (LoggedError::Absent(api, ..) | LoggedError::UnknownField(api, _), _) => api.clone(),
        (LoggedError::StoredVersion { version, .. }, [kind]) => kind.at(version).owned(),
        (LoggedError::StoredVersion { crd, version }, _) => {
            let (kind, group) = crd.split_once('.').unwrap_or((crd, ""));
            Api {
                group,
                version,
                kind,
            }
            .owned()
        }
    }
}

impl Explanation {
    pub fn of(logged: &LoggedError, catalog: &Catalog) -> Self {
        let kinds = kinds_meant(logged, catalog);
        let blank = Document::empty();
        let reference = asked(logged, &kinds);
        let field = match logged {
            LoggedError::UnknownField(_, path) => Some(text::escape(path)),
            _ => None,
        };
        let diagnosis = diagnose(logged, catalog, &blank);
        let (state, what, fix) = words(&diagnosis, logged, field.as_deref().unwrap_or_default());
        let mut served = BTreeSet::new();
        for kind in &kinds {
            served.extend(
                kind.served_names()
                    .map(|version| clean(&kind.at(version).api_version())),
            );
        }
        Self {
            state,
            message: match text::api(reference.borrowed()).as_str() {
                "" => what,
                api => format!("{api}: {what}"),
            },
            reference,
            field,
            served,
            managed_by: kinds.iter().filter_map(|kind| manager(kind)).collect(),
            fix,
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let state = match self.state {
            State::Stands => "error",
            State::Over => "ok",
            State::Unknown => "unknown",
        };
        writeln!(out, "{state}: {}", self.message)?;
        if !self.served.is_empty() {
            writeln!(out, "  served at: {}", list(&self.served))?;
        }
        if !self.managed_by.is_empty() {
            writeln!(out, "  CRD managed by: {}", list(&self.managed_by))?;
        }
        writeln!(out, "  fix: {}\n", self.fix)
    }
}

/// Returns the state, the message and the fix.
fn words(diagnosis: &Diagnosis<'_>, logged: &LoggedError, field: &str) -> (State, String, String) {
    let (state, what, fix) = match diagnosis {
        Diagnosis::Stands(finding) => return for_finding(finding, logged),
        Diagnosis::Served => return for_served(logged),
        Diagnosis::FieldLacking => {
            let what = match logged {
                LoggedError::UnknownField(api, _) if api.kind.is_empty() => {
                    format!("The input names no kind, and no CRD here has the field {field}.")
                }
                _ => format!("Its CRD has no field {field}."),
            };
            (
                State::Stands,
                what,
                "If a newer release of the CRD has that field, upgrade the CRD first. If not, correct or remove the field.",
            )
        }
        Diagnosis::FieldKnown(kinds) => {
            let names = list(kinds.iter().map(|kind| kind.resource()));
            let what = format!("The field {field} is known now, to {names}.");
            (
                State::Over,
                what,
                "If that is the kind that was written, write the object again.",
            )
        }
        Diagnosis::SchemaUnknown => (
            State::Unknown,
            format!(
                "Whether the cluster has the field {field} is not known: the kind is built in or not named, or its schema was not read."
            ),
            "Check the spelling. For a built-in kind, Kubernetes or the client may be too old for the field.",
        ),
        Diagnosis::StillStorage => (
            State::Stands,
            "It is the CRD's storage version, so no CRD without it can be applied.".into(),
            "Apply the CRD's file with `gvkguard crds apply FILE --write`, which migrates the objects first. Do not delete the CRD: that deletes all its objects.",
        ),
        Diagnosis::NotStored => (
            State::Over,
            "status.storedVersions no longer lists it.".into(),
            "Apply the CRD again.",
        ),
    };
    (state, what, fix.into())
}

fn for_finding(finding: &Finding<'_>, logged: &LoggedError) -> (State, String, String) {
    let remedy = finding.remedy();
    let fix = wording::fix(finding, &remedy);
    let cause = wording::cause(finding);
    match (&finding.fault, logged) {
        (Fault::Unresolved(_, Unresolved::Unanswered), _) => (
            State::Stands,
            "The APIService that would serve it does not answer.".into(),
            fix,
        ),
        (Fault::Unresolved(_, Unresolved::Unknown), _) => (State::Unknown, cause, fix),
        (_, LoggedError::Absent(_, Requester::HelmRecord, _)) => (
            State::Stands,
            sentences([
                &cause,
                "The Helm release has it in its stored manifest, so a newer chart does not help.",
            ]),
            "`gvkguard mend RELEASE -n NAMESPACE` shows how to free the release.".into(),
        ),
        _ => (State::Stands, cause, fix),
    }
}

fn for_served(logged: &LoggedError) -> (State, String, String) {
    let (what, fix) = match logged {
        LoggedError::Absent(api, ..) if api.version.is_empty() => (
            "It is served now, though the input does not say which version was asked for.",
            "Restart the program, or try again. If that fails too, it needs another version.",
        ),
        LoggedError::Absent(_, Requester::Program, _) => {
            ("It is served now.", "A restart of the program will do.")
        }
        _ => ("It is served now.", "Try again."),
    };
    (State::Over, what.into(), fix.into())
}

#[derive(Serialize)]
pub struct Explanations {
    version: u32,
    explanations: Vec<Explanation>,
    notes: Vec<String>,
}

impl Explanations {
    /// Two errors that get the same explanation are reported once.
    pub fn new(logged_errors: &[LoggedError], catalog: &Catalog, notes: Vec<String>) -> Self {
        let mut explanations = Vec::new();
        for logged in logged_errors {
            let explanation = Explanation::of(&with_group(logged), catalog);
            if !explanations.contains(&explanation) {
                explanations.push(explanation);
            }
        }
        Self {
            version: 1,
            explanations,
            notes,
        }
    }

    pub fn name_cluster(&mut self, flags: &ClusterFlags) {
        for explanation in &mut self.explanations {
            explanation.fix = flags.add_to(&explanation.fix);
        }
    }

    pub fn count(&self, state: State) -> usize {
        self.explanations
            .iter()
            .filter(|it| it.state == state)
            .count()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for explanation in &self.explanations {
            explanation.write(out)?;
        }
        for note in &self.notes {
            writeln!(out, "note: {note}")?;
        }
        let [stand, over, unknown] =
            [State::Stands, State::Over, State::Unknown].map(|state| self.count(state));
        let all = text::count(self.explanations.len(), "fault");
        writeln!(
            out,
            "The input names {all}: {stand} standing, {over} over, {unknown} unknown."
        )
    }
}
