//! What `gvkguard explain` says of each error in a log.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use serde::Serialize;

use super::{
    diagnosis::{Diagnosis, Probes, diagnose, kinds_meant, sharpened},
    logged_error::{LoggedError, Requester},
};
use crate::{
    api::{ANY_GROUP, Api, Reason},
    catalog::{Catalog, Kind, Manager},
    document::Document,
    finding::{Fault, Finding, Unresolved},
    report::{
        ClusterFlags,
        text::{self, clean, list, sentences, shell_word},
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
    #[serde(skip)]
    pub reason: Reason,
    pub reference: Api,
    /// The message, without the API in front.
    #[serde(skip)]
    pub cause: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    message: String,
    /// The `apiVersion`s at which the kind, or else the group, is served.
    served: BTreeSet<String>,
    /// Who keeps the CRD, where that is known.
    managed_by: BTreeSet<String>,
    pub fix: String,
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
    let (crd, version) = match (logged, logged.api(), kinds) {
        (_, Some(api), [kind]) if !api.kind.is_empty() && api.group == ANY_GROUP => {
            return kind.at(&api.version).owned();
        }
        (_, Some(api), _) => return api.clone(),
        (LoggedError::StoredVersion { crd, version }, ..) => (crd.as_str(), version.as_str()),
        (LoggedError::TooLarge(crd), ..) => (crd.as_str(), ""),
        _ => return Api::default(),
    };
    let (kind, group) = crd.split_once('.').unwrap_or((crd, ""));
    kinds
        .first()
        .map_or(
            Api {
                group,
                version,
                kind,
            },
            |kind| kind.at(version),
        )
        .owned()
}

fn reason(diagnosis: &Diagnosis<'_>, logged: &LoggedError) -> Reason {
    match (diagnosis, logged) {
        (Diagnosis::Stands(_), LoggedError::Absent(_, Requester::HelmRecord, _)) => {
            Reason::ReleaseStranded
        }
        (Diagnosis::Stands(finding), _) => finding.reason(),
        (_, LoggedError::UnknownField(..)) => Reason::UnknownField,
        (_, LoggedError::StoredVersion { .. }) => Reason::CrdOutdated,
        (_, LoggedError::Conversion(_)) => Reason::ConversionFailing,
        (_, LoggedError::DroppedVersion(_)) => Reason::OldWriter,
        (_, LoggedError::TooLarge(_)) => Reason::CrdTooLarge,
        _ => Reason::Unknown,
    }
}

impl Explanation {
    pub fn of(logged: &LoggedError, catalog: &Catalog, probes: &Probes) -> Self {
        let logged = &sharpened(logged, catalog);
        let kinds = kinds_meant(logged, catalog);
        let blank = Document::empty();
        let reference = asked(logged, &kinds);
        let field = match logged {
            LoggedError::UnknownField(_, path) | LoggedError::OldClient(path) => {
                Some(text::escape(path))
            }
            _ => None,
        };
        let diagnosis = diagnose(logged, catalog, probes, &blank);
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
                "" => what.clone(),
                api => format!("{api}: {what}"),
            },
            cause: what,
            reason: reason(&diagnosis, logged),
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
        Diagnosis::StalledThoughServed => (
            State::Unknown,
            "It is served now, and the input does not say why its watch did not begin.".into(),
            "Restart the program. If that fails too, it lacks the right to list this kind, or needs another version.",
        ),
        Diagnosis::ConversionFails => (
            State::Stands,
            "The conversion webhook of its CRD fails, so its objects cannot be read at every version.".into(),
            "Bring that webhook back, or mend its address or caBundle in the CRD's spec.conversion.",
        ),
        Diagnosis::Converts => (State::Over, "No conversion of it fails now.".into(), "Try again."),
        Diagnosis::NamesDroppedVersion(kind) => {
            let what = format!("The managedFields of {} objects name this version, which their CRD lacks, so server-side apply fails.", clean(&kind.name));
            let fix = format!("Run `gvkguard crds migrate {} --write`.", shell_word(&kind.resource()));
            return (State::Stands, what, fix);
        }
        Diagnosis::NoDroppedVersion => (State::Over, "No object names a dropped version now.".into(), "Try again."),
        Diagnosis::ObjectsUnread => (
            State::Unknown,
            "Only its objects can tell whether this stands, and they could not be read.".into(),
            "Run `gvkguard audit` with the right to list them. If no client can list them, put the version or the webhook back into their CRD.",
        ),
        Diagnosis::TooLarge => (
            State::Stands,
            "Its CRD is too large for a client-side apply, so the cluster keeps its old CRD or has none.".into(),
            wording::APPLY_ON_THE_SERVER,
        ),
        Diagnosis::Unnamed => (
            State::Unknown,
            "Some API was missing, and the input does not name it.".into(),
            "`gvkguard doctor` compares the program's role with what the cluster serves.",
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
    pub fn new(
        logged_errors: &[LoggedError],
        catalog: &Catalog,
        probes: &Probes,
        notes: Vec<String>,
    ) -> Self {
        let mut explanations = Vec::new();
        for logged in logged_errors {
            let explanation = Explanation::of(logged, catalog, probes);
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
