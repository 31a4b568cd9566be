//! Makes the plan for all CRDs of a command, and asks the judge about it before anything is written.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Context;
use indicatif::ProgressBar;

use super::{
    definition::Definition,
    migrate::Migration,
    plan::{CrdPlan, Request, Step, Wanted, has_old_stored_versions, versions_kept_by_migration},
};
use crate::{
    api::{Api, Reason},
    audit::{StoredObjects, UsageSearch},
    catalog::{Catalog, Detail, Kind, Reading, Transition},
    clock::today,
    cluster::{
        Cluster, Collection,
        crd_reads::crds,
        holders::{Depth, Listing, Unread},
        mirror::Mirror,
    },
    finding::{CrdFault, Fault, Impact, UsageSource},
    helm::{Release, Store},
    judge::{Applier, Config, Judge, Judgement, Novelty, Question, UsageFilter, Verdict, View},
    report::{
        ClusterFlags, Entry, Gap, UsageName,
        output::{
            Report,
            crd_plan::{Action, CrdSummary, Obstacle, PlanReport},
        },
    },
};

const MAX_ENTRIES_OF_A_SORT: usize = 10;

/// What a command will do to a cluster's CRDs.
#[derive(Default)]
pub struct Plan {
    pub crds: Vec<CrdPlan>,
    /// The names of the CRDs that have nothing to migrate.
    migrated: Vec<String>,
    entries: Vec<Entry>,
    notes: Vec<String>,
    /// How many findings each API has, by whether they deny.
    counts: BTreeMap<(Api, bool), usize>,
}

/// The cluster that a plan is made for.
pub struct Planner<'a> {
    cluster: &'a Cluster,
    config: &'a Config,
    pub view: View,
    bar: &'a ProgressBar,
}

impl Cluster {
    /// None if there is no such CRD.
    pub(super) async fn definition(&self, name: &str) -> anyhow::Result<Option<Definition>> {
        let crd = self.get_whole(&crds(), name).await;
        let crd = crd.with_context(|| format!("cannot read the CRD {name}"))?;
        crd.map(Definition::new).transpose()
    }

    /// None if that cannot be read.
    pub(super) async fn number_of_objects(&self, kind: &Kind) -> Option<usize> {
        let objects = Collection::of(kind, kind.version_to_list()?, "");
        self.count(&objects).await.ok()?.0
    }
}

impl<'a> Planner<'a> {
    /// Reads what the cluster serves.
    pub async fn new(
        cluster: &'a Cluster,
        config: &'a Config,
        bar: &'a ProgressBar,
    ) -> anyhow::Result<Self> {
        let (view, _) = Mirror::read_once(cluster, Detail::Versions).await?;
        Ok(Self {
            cluster,
            config,
            view,
            bar,
        })
    }

    /// For `crds apply` and `helm`.
    pub async fn upgrade(&self, wanted: &[Wanted], request: Request<'_>) -> anyhow::Result<Plan> {
        let mut plan = Plan::default();
        for wanted in wanted {
            let live = self
                .cluster
                .definition(&wanted.definition.kind.resource())
                .await?;
            let objects = match &live {
                Some(live) if !wanted.definition.has_spec_of(live) => {
                    self.cluster.number_of_objects(&live.kind).await
                }
                _ => None,
            };
            plan.crds
                .push(CrdPlan::upgrade(wanted, live, objects, request)?);
        }
        self.judge(&mut plan, request.release).await;
        Ok(plan)
    }

    /// For `crds migrate`. `from` has further versions that `managedFields` are to lose.
    pub async fn migration(&self, kinds: &[&Arc<Kind>], from: &[String]) -> anyhow::Result<Plan> {
        let mut plan = Plan::default();
        for kind in kinds {
            let kept = versions_kept_by_migration(kind, from);
            let mut stale = 0;
            if !has_old_stored_versions(kind) {
                stale = Migration::new(self.cluster, kind, &kept, self.bar)
                    .count_stale()
                    .await?;
            }
            if stale == 0 && !has_old_stored_versions(kind) {
                plan.migrated.push(kind.resource());
            } else if let Some(live) = self.cluster.definition(&kind.resource()).await? {
                let mut crd = CrdPlan::migration(live, kept, stale, today());
                crd.summary.objects = self.cluster.number_of_objects(kind).await;
                plan.crds.push(crd);
            }
        }
        self.judge(&mut plan, None).await;
        Ok(plan)
    }

    async fn judge(&self, plan: &mut Plan, release: Option<&Release>) {
        let now = &self.view.catalog;
        let judge = Judge::of_audit(self.config, &self.view, today());
        let applied = plan
            .crds
            .iter()
            .filter(|crd| crd.summary.action.is_applied());
        let after = now
            .inventory()
            .clone()
            .with_crds(applied.map(|crd| crd.wanted.kind.clone()));
        let mut changes = Vec::from_iter(plan.crds.iter().flat_map(|crd| crd.changes.clone()));
        if let Some(release) = release {
            let of_helm = release.transition(now).changes.into_iter();
            changes.extend(of_helm.filter(|change| change.after.is_none()));
        }
        let mut transition = Transition::new(now, Some(after), changes);

        let stored = StoredObjects::of(self.cluster);
        stored
            .judge(judge, &mut transition, release, |it| plan.add(it))
            .await;
        for change in &transition.changes {
            if let Reading::Failed(error) = &change.count.reading
                && let Some(crd) = plan.crd_of(change.before.at(""))
                && crd.first_steps.contains(&Step::Migrate)
            {
                crd.refuse(Obstacle::Unreadable(error.clone()));
            }
        }
        match release {
            Some(release) => {
                let judgements = judge.ask(Question::Release(release, &transition));
                judgements
                    .filter(|it| it.change.is_some())
                    .for_each(|it| plan.add(&it));
                plan.add_unserved_objects(release, judge, transition.after());
            }
            None => {
                for change in &transition.changes {
                    judge
                        .ask(Question::CrdChange(change))
                        .for_each(|it| plan.add(&it));
                }
            }
        }

        let mut updates = transition
            .changes
            .iter()
            .filter(|change| change.after.is_some());
        if updates.any(|change| change.lost_versions().next().is_some()) {
            self.judge_dependents(plan, judge, &transition, release)
                .await;
            self.judge_releases(plan, judge, transition.after(), release)
                .await;
        }
    }

    async fn judge_dependents(
        &self,
        plan: &mut Plan,
        judge: Judge<'_>,
        transition: &Transition<'_>,
        release: Option<&Release>,
    ) {
        let listing = Listing {
            progress: Some(self.bar),
            ..Listing::new(self.cluster, transition.before, &self.config.rules)
        };
        let unread = listing
            .visit(|holder| {
                let owner = (holder.helm_release_namespace(), holder.helm_release());
                if !is_own(release, owner) {
                    let question = Question::Dependent(holder, transition, None);
                    judge.ask(question).for_each(|it| plan.add(&it));
                }
            })
            .await;
        plan.add_gaps(unread.iter().map(Unread::gap));
    }

    /// Finds the other releases whose stored manifests have a version that goes.
    async fn judge_releases(
        &self,
        plan: &mut Plan,
        judge: Judge<'_>,
        then: &Catalog,
        release: Option<&Release>,
    ) {
        let now = &self.view.catalog;
        let mut search = UsageSearch::new(judge, UsageFilter::Going(Some(then)));
        let mut report = Report::default();
        for store in [Store::Secret, Store::ConfigMap] {
            for kind in now.kinds("", store.kind()) {
                let listing = self
                    .cluster
                    .visit_kind(kind, "", Depth::Metadata, |it| search.see(it));
                if let Err(error) = listing.await {
                    report.gaps.push(Unread { kind, error }.gap());
                }
            }
        }
        let listing = Listing::new(self.cluster, now, &self.config.rules);
        search.finish(listing, &mut report).await;
        for entry in report.entries {
            if let Some(UsageName::Record { release: other, .. }) = &entry.source
                && entry.novelty == Some(Novelty::New)
                && !is_own(release, (&other.namespace, &other.name))
                && plan.counts_in(entry.api.borrowed(), entry.denies())
            {
                plan.entries.push(entry);
            }
        }
        plan.add_gaps(report.gaps.into_iter());
    }
}

fn is_own(release: Option<&Release>, (namespace, name): (&str, &str)) -> bool {
    release.is_some_and(|release| release.namespace == namespace && release.name == name)
}

impl Plan {
    /// Whether nothing may be written.
    pub fn is_refused(&self) -> bool {
        self.entries.iter().any(Entry::denies)
            || self
                .crds
                .iter()
                .any(|crd| crd.summary.action == Action::Refuse)
    }

    pub fn has_steps(&self) -> bool {
        self.crds.iter().any(|crd| crd.steps().next().is_some())
    }

    pub fn report(&self, flags: &ClusterFlags) -> PlanReport {
        let mut report = PlanReport {
            findings: self.entries.clone(),
            notes: self.notes.clone(),
            left_out: self
                .counts
                .values()
                .map(|count| count.saturating_sub(MAX_ENTRIES_OF_A_SORT))
                .sum(),
            is_refused: self.is_refused(),
            has_steps: self.has_steps(),
            ..PlanReport::default()
        };
        for crd in &self.crds {
            let mut summary = crd.summary.clone();
            let is_denied = self
                .counts
                .contains_key(&(crd.wanted.kind.at("").owned(), true));
            if is_denied {
                summary.action = Action::Refuse;
            }
            if is_denied
                || summary
                    .obstacle
                    .as_ref()
                    .is_some_and(Obstacle::can_be_confirmed)
            {
                summary.confirmation = crd
                    .changes
                    .first()
                    .map(|change| change.confirmation(today()));
            }
            report.crds.push(summary);
        }
        let unchanged = |name: &String| CrdSummary::new(name.clone(), Action::Unchanged);
        report.crds.extend(self.migrated.iter().map(unchanged));
        report.name_cluster(flags);
        report
    }

    fn crd_of(&mut self, api: Api<&str>) -> Option<&mut CrdPlan> {
        self.crds
            .iter_mut()
            .find(|crd| crd.wanted.kind.at("").is_same_kind(api))
    }

    /// Counts a finding about that API, and returns whether it is to be shown.
    fn counts_in(&mut self, api: Api<&str>, denies: bool) -> bool {
        if self.crd_of(api).is_some_and(|crd| crd.summary.is_confirmed) {
            return false;
        }
        let count = self
            .counts
            .entry((Api { version: "", ..api }.owned(), denies))
            .or_default();
        *count += 1;
        *count <= MAX_ENTRIES_OF_A_SORT
    }

    /// Takes what the plan's own steps do not take care of.
    fn add(&mut self, judgement: &Judgement<'_>) {
        let finding = &judgement.finding;
        let denies = judgement.verdict == Verdict::Deny;
        match (&finding.fault, self.crd_of(finding.api())) {
            (Fault::UsesVersion(usage), crd) => {
                if let (UsageSource::Writer(writer), Some(crd)) = (usage.source, crd) {
                    crd.summary.add_old_writer(writer.manager);
                }
                return;
            }
            (Fault::Crd(.., CrdFault::ChangesFixedField(field)), Some(crd)) => {
                return crd.refuse(Obstacle::FixedField(field));
            }
            (Fault::Crd(..), _) if finding.impact != Impact::LosesData => return,
            (_, Some(crd)) if crd.summary.action == Action::KeepNewer && !denies => return,
            (Fault::FieldInUse(..), Some(crd))
                if crd.summary.is_bridged && !crd.summary.is_confirmed =>
            {
                crd.refuse(Obstacle::ObjectsDoNotFit);
            }
            _ => {}
        }
        if self.counts_in(finding.api(), denies) {
            self.entries.push(Entry::of(judgement));
        }
    }

    /// Finds the release's objects at a version that its own CRDs will not serve.
    fn add_unserved_objects(&mut self, release: &Release, judge: Judge<'_>, then: &Catalog) {
        let view = View {
            catalog: then.clone(),
            ..View::default()
        };
        let judge = Judge {
            view: &view,
            ..judge
        };
        for object in &release.objects {
            for judgement in judge.ask(Question::Manifest(object.holder(), Applier::Helm)) {
                let finding = &judgement.finding;
                if finding.reason() == Reason::VersionNotServed
                    && self.crd_of(finding.api()).is_some()
                {
                    self.entries.push(Entry::of(&judgement));
                }
            }
        }
    }

    fn add_gaps(&mut self, gaps: impl Iterator<Item = Gap>) {
        self.notes.extend(gaps.map(|gap| gap.message()));
    }
}
