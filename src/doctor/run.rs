//! Gathers the complaints in one cluster, and joins those that stand with what the audit finds.

use std::{sync::Arc, time::Duration};

use anyhow::ensure;
use indicatif::ProgressBar;
use jiff::Timestamp;
use tokio::time::{Instant, sleep_until};

use super::{
    conditions::Reader,
    origin::Origins,
    pods::{Picked, is_suspect, read_logs},
    verdicts::Examiner,
};
use crate::{
    api::Reason,
    audit::audit,
    catalog::{Backed, CRD, Catalog, Detail},
    clock::today,
    cluster::{Cluster, holders::Unread, mirror::Mirror},
    explain::{LoggedError, Scanner, may_be_same},
    finding::ServiceState,
    judge::{Config, Judge, Question, View},
    knowledge::Role,
    rbac::Accounts,
    report::{Entry, output::Report, text},
};

/// controller-runtime logs a missing kind at this interval.
const POLL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub namespace: Option<&'a str>,
    /// The name of a workload or a pod.
    pub name: Option<&'a str>,
    pub reads_all_pods: bool,
}

pub struct Doctor<'a> {
    pub cluster: &'a Cluster,
    pub config: &'a Config,
    pub scope: Scope<'a>,
    pub bar: &'a ProgressBar,
}

/// One look at the logs, Events and conditions.
struct Round {
    report: Report,
    view: View,
    accounts: Option<Arc<Accounts>>,
    has_pod: bool,
}

impl Doctor<'_> {
    /// Looks again and again until `wait` is over, or until two looks in a row find an error.
    pub async fn run(&self, wait: Duration) -> anyhow::Result<Report> {
        let (scanner, end) = (Scanner::new()?, Instant::now() + wait);
        let mut round = self.look(&scanner).await?;
        let mut had_error = false;
        while Instant::now() < end {
            // The CRD may come a moment after its operator.
            let has_error = round.report.entries.iter().any(Entry::denies);
            if std::mem::replace(&mut had_error, has_error) && has_error {
                break;
            }
            sleep_until(end.min(Instant::now() + POLL)).await;
            round = self.look(&scanner).await?;
        }
        let Round {
            mut report,
            view,
            accounts,
            has_pod,
        } = round;
        if let Some(name) = self.scope.name {
            ensure!(
                has_pod || !report.entries.is_empty() || !report.gaps.is_empty(),
                "no pod belongs to {name:?}"
            );
        }

        let judge = Judge::of_audit(self.config, &view, today());
        self.bar.reset();
        self.bar.set_message("kinds");
        let audited = audit(
            self.cluster,
            judge,
            accounts.as_deref(),
            self.scope.namespace,
            None,
            self.bar,
        )
        .await?;
        self.add_audit(audited, judge, &mut report);
        let origins = Origins {
            cluster: self.cluster,
            catalog: &view.catalog,
            rules: &self.config.rules,
        };
        let of_programs = report
            .entries
            .iter_mut()
            .filter(|it| it.role == Role::Requirement);
        origins.explain(of_programs, &mut report.notes).await;
        Ok(report)
    }

    async fn look(&self, scanner: &Scanner) -> anyhow::Result<Round> {
        let cluster = self.cluster;
        let namespace = self.scope.namespace.unwrap_or_default();
        let (before, _) = Mirror::read_once(cluster, Detail::Versions).await?;
        let accounts = cluster.accounts().await.ok();
        let mut report = Report::default();

        let pods = self
            .pick_pods(accounts.as_deref(), &before.catalog, &mut report)
            .await;
        self.bar.reset();
        self.bar.set_message("pods");
        self.bar.set_length(pods.len() as u64);
        let mut complaints = read_logs(&pods, cluster, scanner, self.bar, &mut report.gaps).await;
        let reader = Reader {
            cluster,
            scanner,
            namespace,
        };
        let mut others = reader.conditions(&before.catalog, &mut report).await;
        others.extend(reader.events(&before.catalog, &mut report).await);
        complaints.extend(
            others
                .into_iter()
                .filter(|it| self.is_in_scope(&it.holder.name)),
        );

        // A fault that has ended meanwhile must not be reported, so the catalog is read after the logs.
        let errors = Vec::from_iter(complaints.iter().map(|it| it.sighting.error.clone()));
        let view = match errors.iter().any(LoggedError::needs_schemas) {
            _ if errors.is_empty() => before,
            true => Mirror::read_once(cluster, Detail::Schemas).await?.0,
            false => Mirror::read_once(cluster, Detail::Versions).await?.0,
        };
        let examiner = Examiner {
            judge: Judge::of_audit(self.config, &view, today()),
            accounts: accounts.as_deref(),
            probes: &cluster.probe(&errors, &view.catalog).await,
        };
        let mut entries = Vec::from_iter(complaints.iter().flat_map(|it| examiner.entries(it)));
        // Of several lines about one API, the surest and the most exact counts.
        entries.sort_by_key(|it| {
            (
                it.evidence,
                it.api.kind.is_empty(),
                it.api.version.is_empty(),
            )
        });
        for entry in entries {
            if !report
                .entries
                .iter()
                .any(|known| known.holder == entry.holder && is_same_cause(known, &entry))
            {
                report.entries.push(entry);
            }
        }
        Ok(Round {
            report,
            view,
            accounts,
            has_pod: !pods.is_empty(),
        })
    }

    async fn pick_pods(
        &self,
        accounts: Option<&Accounts>,
        catalog: &Catalog,
        report: &mut Report,
    ) -> Vec<Picked> {
        let Scope {
            namespace,
            name,
            reads_all_pods,
        } = self.scope;
        let now = Timestamp::now();
        let mut picked = Vec::new();
        let mut total = 0;
        let listing = self
            .cluster
            .visit_pods(namespace.unwrap_or_default(), |root| {
                total += 1;
                let pod = Picked::of(root);
                if name.map_or(reads_all_pods || is_suspect(root, accounts, now), |it| {
                    pod.is_called(it)
                }) {
                    picked.push(pod);
                }
            });
        if let Err(error) = listing.await
            && let Some(kind) = catalog.kinds("", "Pod").first()
        {
            report.gaps.push(Unread { kind, error }.gap());
        }
        let others = match name {
            None if picked.len() < total => {
                " The others are ready, have not restarted, and watch no custom kind; --all-pods reads them too."
            }
            _ => "",
        };
        report.notes.push(format!(
            "Looked at the logs of {} of {}.{others}",
            picked.len(),
            text::count(total, "pod")
        ));
        picked
    }

    fn is_in_scope(&self, name: &str) -> bool {
        self.scope.name.is_none_or(|wanted| wanted == name)
    }

    /// Adds what is broken now, unless a complaint has told of it.
    fn add_audit(&self, mut audited: Report, judge: Judge<'_>, report: &mut Report) {
        for dead in judge.view.catalog.dead_api_services() {
            let name = dead.api().api_version();
            if audited.gaps.extract_if(.., |gap| gap.what == name).count() > 0 {
                let question =
                    Question::Service(Backed::ApiService(dead), ServiceState::NotAnswering);
                audited
                    .entries
                    .extend(judge.ask(question).map(|it| Entry::of(&it)));
            }
        }
        audited.entries.retain(|entry| {
            let mut same = report
                .entries
                .iter()
                .filter(|known| is_same_cause(known, entry));
            let is_of_chart = entry.holder.kind == CRD.kind && entry.reason == Reason::CrdOutdated;
            let is_told = same.any(|known| {
                known.denies()
                    && (is_of_chart || known.holder.to_string() == entry.holder.to_string())
            });
            (entry.denies() || entry.reason == Reason::NoController)
                && self.is_in_scope(&entry.holder.name)
                && !is_told
        });
        report.helm_releases = audited.helm_releases;
        report.absorb(audited);
        report.gaps.sort();
        report.gaps.dedup();
    }
}

fn is_same_cause(a: &Entry, b: &Entry) -> bool {
    let is_of_field = |entry: &Entry| entry.reason == Reason::UnknownField;
    may_be_same(a.api.borrowed(), b.api.borrowed())
        && (a.cause == b.cause || !is_of_field(a) && !is_of_field(b))
}
