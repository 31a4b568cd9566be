//! Confirms a complaint against the cluster, and says how sure it is that a program is broken by it.

use super::complaint::{Complaint, Logged, Source};
use crate::{
    api::{ANY_GROUP, Api},
    explain::{Explanation, LoggedError, Naming, Probes, Requester, Sighting, State},
    finding::Evidence,
    judge::{Judge, Verdict},
    knowledge::{RuleSet, images::TableSays},
    rbac::{Accounts, account_of},
    references::IGNORE,
    report::{Entry, text},
};

/// A program that only probes for an API says so once, or once for each of a few controllers.
const MANY_LINES: usize = 3;

pub(super) struct Examiner<'a> {
    pub judge: Judge<'a>,
    pub accounts: Option<&'a Accounts>,
    pub probes: &'a Probes,
}

impl Examiner<'_> {
    pub fn entries(&self, complaint: &Complaint) -> Vec<Entry> {
        match (&complaint.sighting.error, &complaint.source) {
            (LoggedError::Unnamed, Source::Log(log)) => self.by_role(complaint, log),
            // The deploy tools that log these also work on other clusters. Their objects' conditions tell more.
            (
                LoggedError::Absent(_, Requester::Manifest | Requester::HelmRecord, _)
                | LoggedError::TooLarge(_)
                | LoggedError::StoredVersion { .. },
                Source::Log(_),
            ) => Vec::new(),
            (error, _) => Vec::from_iter(self.entry(complaint, error)),
        }
    }

    /// The clients of Python, Rust and JavaScript log a 404 without its API, so the role has to name it.
    fn by_role(&self, complaint: &Complaint, log: &Logged) -> Vec<Entry> {
        let account = log
            .pod
            .root()
            .get("spec")
            .map(account_of)
            .unwrap_or_default();
        let Some(rights) = self
            .accounts
            .and_then(|it| it.rights(&complaint.holder.namespace, account))
        else {
            return Vec::new();
        };
        let catalog = &self.judge.view.catalog;
        let mut missing = rights.missing_kinds(catalog);
        if missing.is_empty() {
            missing = rights.missing_watched(catalog);
        }
        let errors = missing
            .iter()
            .map(|api| LoggedError::Absent(api.owned(), Requester::Program, Naming::Resource));
        let mut entries = Vec::from_iter(errors.filter_map(|error| self.entry(complaint, &error)));
        for entry in &mut entries {
            entry.path += "; its role names the API, which the log does not";
            if missing.len() > 1 {
                (entry.verdict, entry.evidence) = (Verdict::Warn, Evidence::Doubtful);
            }
        }
        entries
    }

    fn entry(&self, complaint: &Complaint, error: &LoggedError) -> Option<Entry> {
        let explanation = Explanation::of(error, &self.judge.view.catalog, self.probes);
        let api = explanation.reference.borrowed();
        let sighting = &complaint.sighting;
        let (place, ignored) = match &complaint.source {
            Source::Log(log) => (
                format!("log of {}", text::clean(&log.container)),
                log.pod.root().text_at(&["metadata", "annotations", IGNORE]),
            ),
            Source::Event => ("Event".into(), ""),
            Source::Condition => ("status".into(), ""),
        };
        let (evidence, why) = match (explanation.state, &complaint.source) {
            (State::Stands, Source::Condition) => (Evidence::Confirmed, "certain"),
            (State::Stands, Source::Event) if sighting.count >= MANY_LINES => {
                (Evidence::Inferred, "likely, as it repeats")
            }
            (State::Stands, Source::Event) => (Evidence::Doubtful, "unsure, as it was said once"),
            (State::Stands, Source::Log(log)) => {
                weigh(sighting, log, api, &self.judge.config.rules)
            }
            (State::Over, Source::Log(log))
                if !log.is_ready && matches!(error, LoggedError::Absent(..)) =>
            {
                (Evidence::Doubtful, "the container is not ready")
            }
            _ => return None,
        };
        let mut verdict = self.judge.verdict_on_complaint(api, evidence, ignored)?;
        let mut fix = explanation.fix;
        if explanation.state == State::Over {
            (verdict, fix) = (Verdict::Warn, "Restart it.".into());
        }
        Some(Entry {
            cause: explanation.cause,
            fix,
            ..Entry::plain(
                verdict,
                explanation.reason,
                evidence,
                complaint.holder.clone(),
                format!("{place} ({why})"),
                explanation.reference,
            )
        })
    }
}

fn weigh(
    sighting: &Sighting,
    log: &Logged,
    api: Api<&str>,
    rules: &RuleSet,
) -> (Evidence, &'static str) {
    let pod = log.pod.root();
    let containers = ["containers", "initContainers"]
        .into_iter()
        .flat_map(|key| pod.children_at(&["spec", key]));
    let own = containers.filter(|it| it.text_at(&["name"]) == log.container);
    let table_says = own
        .flat_map(|it| rules.images.programs(it, pod))
        .map(|it| it.table_says(api))
        .max();
    let is_loud = !sighting.is_quiet;
    // client-go logs at the level info that the API server has dropped a field.
    if let LoggedError::UnknownField(api, _) = &sighting.error {
        return match api.group.as_str() {
            ANY_GROUP => (Evidence::Doubtful, "unsure, as the log names no kind"),
            _ => (Evidence::Inferred, "likely, as it writes that field"),
        };
    }
    match table_says {
        Some(TableSays::Needed) => (
            Evidence::Confirmed,
            "certain, as this release needs the API",
        ),
        _ if is_loud && sighting.is_watch => {
            (Evidence::Confirmed, "certain, as it cannot watch the API")
        }
        Some(TableSays::NotNeeded) => (
            Evidence::Doubtful,
            "unlikely, as this release can do without the API",
        ),
        _ if is_loud && log.is_previous && !log.is_ready => {
            (Evidence::Inferred, "likely, as it has crashed since")
        }
        _ if is_loud && sighting.count >= MANY_LINES => {
            (Evidence::Inferred, "likely, as it repeats the error")
        }
        _ => (
            Evidence::Doubtful,
            "unsure, as it may only probe for the API",
        ),
    }
}
