//! Carries a plan out. Each step reads the CRD afresh, so a run that was killed can be repeated.

use std::{
    collections::{BTreeSet, HashMap},
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use hyper::StatusCode;
use indicatif::ProgressBar;
use jiff::Timestamp;
use serde_json::json;
use tokio::time::{Instant, sleep, sleep_until};

use super::{
    backup,
    definition::Definition,
    migrate::Migration,
    plan::{CrdPlan, Step},
};
use crate::{
    catalog::{CONFIRM, CrdChange},
    clock::today,
    cluster::{ApiError, Cluster, Right, crd_reads::crds},
    report::text,
};

/// Every API server must have seen a new storage version before an object is rewritten. Kubernetes
/// gives the others as long before it establishes a CRD: see `sync` in
/// pkg/controller/establish of kubernetes/apiextensions-apiserver.
const PROPAGATION: Duration = Duration::from_secs(5);
const RETRIES: usize = 3;
const DISCOVERY_TIMEOUT: Duration = Duration::from_secs(60);
const DISCOVERY_POLL: Duration = Duration::from_millis(50);

/// Writes the steps of a plan that the judge has passed.
pub struct Executor<'a> {
    cluster: &'a Cluster,
    plans: &'a [CrdPlan],
    bar: &'a ProgressBar,
    /// The generation of each CRD that the plan was made for, or that we have written since.
    generations: HashMap<String, i64>,
    storage_moved: Option<Instant>,
}

impl<'a> Executor<'a> {
    pub fn new(cluster: &'a Cluster, plans: &'a [CrdPlan], bar: &'a ProgressBar) -> Self {
        let generation = |plan: &CrdPlan| plan.live.as_ref().map_or(0, Definition::generation);
        Self {
            cluster,
            plans,
            bar,
            generations: plans
                .iter()
                .map(|plan| (plan.summary.name.clone(), generation(plan)))
                .collect(),
            storage_moved: None,
        }
    }

    /// Checks the caller's rights, tries each CRD's first write as a dry run, saves a backup, and
    /// runs the first steps. Returns the backup.
    pub async fn start(&mut self, backup_folder: Option<&Path>) -> anyhow::Result<Option<PathBuf>> {
        self.check_rights().await?;
        for plan in self.plans {
            if let Some(step) = plan.first_steps.first()
                && let Some(next) = next_form(plan, step, plan.live.as_ref())?
            {
                let applying = self.apply(plan, &next, plan.live.as_ref(), true).await;
                applying.with_context(|| {
                    format!(
                        "nothing was changed, since the CRD {} is refused",
                        plan.summary.name
                    )
                })?;
            }
        }
        let backup = backup::save(self.cluster, self.plans, backup_folder).await?;
        if let Some(file) = &backup {
            self.say(&format!("Saved a backup in {}.", file.display()));
        }
        self.run(|plan| &plan.first_steps).await?;
        Ok(backup)
    }

    /// Runs the steps that follow Helm. It and the new operator may have written the CRDs.
    pub async fn finish(&mut self) -> anyhow::Result<()> {
        self.generations.clear();
        self.run(|plan| &plan.last_steps).await
    }

    async fn check_rights(&self) -> anyhow::Result<()> {
        let mut rights = BTreeSet::new();
        for plan in self.plans {
            let (name, kind) = (&plan.summary.name, &plan.wanted.kind);
            for step in plan.steps() {
                match step {
                    Step::Migrate | Step::Repair => rights.extend(
                        ["get", "list", "patch"].map(|verb| Right::on_kind(verb, kind, "")),
                    ),
                    _ => rights.extend([Right::on_crd("patch", name, "")]),
                }
                rights.extend(
                    (*step == Step::Migrate).then(|| Right::on_crd("patch", name, "status")),
                );
                rights.extend(
                    plan.live
                        .is_none()
                        .then(|| Right::on_crd("create", name, "")),
                );
            }
        }
        let mut missing = Vec::new();
        for right in rights {
            if !self
                .cluster
                .may(&right)
                .await
                .context("cannot check your rights")?
            {
                missing.push(right.to_string());
            }
        }
        ensure!(
            missing.is_empty(),
            "nothing was changed, since you lack these rights: {}",
            text::list(missing.iter().map(String::as_str))
        );
        Ok(())
    }

    /// The CRDs take turns, so that one wait serves all that move their storage.
    async fn run(&mut self, steps_of: impl Fn(&CrdPlan) -> &Vec<Step>) -> anyhow::Result<()> {
        let rounds = self.plans.iter().map(|plan| steps_of(plan).len()).max();
        for round in 0..rounds.unwrap_or_default() {
            for plan in self.plans {
                if let Some(step) = steps_of(plan).get(round) {
                    let mut result = self.take(plan, step).await;
                    // The API server writes a CRD's status after each change, and may get in between.
                    for _ in 0..RETRIES {
                        if result.as_ref().is_err_and(is_conflict) {
                            result = self.take(plan, step).await;
                        }
                    }
                    result.with_context(|| {
                        format!(
                            "stopped at the CRD {}, and the same command goes on from there",
                            plan.summary.name
                        )
                    })?;
                }
            }
        }
        Ok(())
    }

    async fn take(&mut self, plan: &CrdPlan, step: &Step) -> anyhow::Result<()> {
        let name = &plan.summary.name;
        let live = self.read(name).await?;
        if let Some(live) = &live
            && matches!(step, Step::Migrate | Step::Repair)
        {
            let migration = Migration::new(self.cluster, &live.kind, &plan.kept_versions, self.bar);
            return match step {
                Step::Migrate => self.migrate(&migration, live).await,
                _ => migration.repair().await,
            };
        }
        let Some(next) = next_form(plan, step, live.as_ref())? else {
            return Ok(());
        };
        let written = self.apply(plan, &next, live.as_ref(), false).await?;
        self.generations.insert(name.clone(), written.generation());
        if live
            .as_ref()
            .is_none_or(|live| live.kind.storage_version() != written.kind.storage_version())
        {
            self.storage_moved = Some(Instant::now());
        }
        self.await_discovery(&written, live.as_ref()).await?;
        let versions = text::list(
            written
                .kind
                .versions
                .iter()
                .filter(|it| it.served)
                .map(|it| it.name.as_str()),
        );
        let what = match step {
            Step::Apply if live.is_none() => "created".into(),
            Step::Apply => "updated".into(),
            _ => format!(
                "serves {versions} and stores {} for now",
                written.kind.storage_version()
            ),
        };
        self.say(&format!("{name}: {what}."));
        Ok(())
    }

    /// Fails if the CRD is no longer the one that was judged.
    async fn read(&self, name: &str) -> anyhow::Result<Option<Definition>> {
        let live = self.cluster.definition(name).await?;
        let generation = live.as_ref().map_or(0, Definition::generation);
        ensure!(
            self.generations
                .get(name)
                .is_none_or(|known| *known == generation),
            "somebody else has just changed it"
        );
        Ok(live)
    }

    async fn migrate(&self, migration: &Migration<'_>, live: &Definition) -> anyhow::Result<()> {
        let (name, storage) = (live.kind.resource(), live.kind.storage_version());
        sleep(PROPAGATION.saturating_sub(time_since_last_write(live))).await;
        if let Some(moved) = self.storage_moved {
            sleep_until(moved + PROPAGATION).await;
        }
        let listed = live.kind.version_to_list();
        let mut versions = live.json["spec"]["versions"]
            .as_array()
            .into_iter()
            .flatten();
        let has_status = versions
            .any(|it| it["name"].as_str() == listed && it["subresources"]["status"].is_object());
        migration.rewrite(has_status).await?;

        let live = self.read(&name).await?.context("it has been deleted")?;
        let trimmed = json!({
            "metadata": {"resourceVersion": live.json["metadata"]["resourceVersion"]},
            "status": {"storedVersions": [storage]},
        });
        self.cluster
            .merge_patch(&crds(), &name, "status", &trimmed, false)
            .await?;
        self.say(&format!("{name}: all objects are stored as {storage}."));
        Ok(())
    }

    async fn apply(
        &self,
        plan: &CrdPlan,
        next: &Definition,
        live: Option<&Definition>,
        dry_run: bool,
    ) -> anyhow::Result<Definition> {
        let mut json = next.json.clone();
        let mut ends_webhook = false;
        if let Some(live) = live {
            if !dry_run {
                json["metadata"]["resourceVersion"] =
                    live.json["metadata"]["resourceVersion"].clone();
            }
            // The webhook sees each write alone, and cannot know what the plan has been judged by.
            let change = CrdChange::new(live.kind.clone(), Some(next.kind.clone()));
            if plan.summary.is_confirmed || change.may_lose_data() && plan.is_for_release {
                json["metadata"]["annotations"][CONFIRM] = change.confirmation(today()).into();
            }
            // An apply cannot remove the fields of the webhook that others own.
            ends_webhook =
                live.kind.has_conversion_webhook() && !next.kind.has_conversion_webhook();
            if ends_webhook {
                json["spec"]["conversion"] = live.json["spec"]["conversion"].clone();
            }
        }
        // Helm 4 would conflict with any other manager of a CRD in its manifest.
        let manager = if plan.is_template { "helm" } else { "gvkguard" };
        let name = &plan.summary.name;
        let mut written = self
            .cluster
            .apply(&crds(), name, &json, manager, dry_run)
            .await?;
        if ends_webhook && !dry_run {
            let patch = json!({"spec": {"conversion": {"strategy": "None", "webhook": null}}});
            self.cluster
                .merge_patch(&crds(), name, "", &patch, false)
                .await?;
            written = self
                .cluster
                .get_whole(&crds(), name)
                .await?
                .unwrap_or_default();
        }
        Definition::new(written)
    }

    async fn await_discovery(
        &self,
        written: &Definition,
        before: Option<&Definition>,
    ) -> anyhow::Result<()> {
        let kind = &written.kind;
        let deadline = Instant::now() + DISCOVERY_TIMEOUT;
        for version in kind
            .versions
            .iter()
            .chain(before.iter().flat_map(|it| &it.kind.versions))
        {
            let is_served = kind
                .versions
                .iter()
                .any(|it| it.served && it.name == version.name);
            while self.cluster.discovers(kind, &version.name).await? != is_served {
                if Instant::now() > deadline {
                    bail!(
                        "the API server does not serve it as written; `kubectl describe crd` shows why"
                    );
                }
                sleep(DISCOVERY_POLL).await;
            }
        }
        Ok(())
    }

    fn say(&self, line: &str) {
        let _ = self
            .bar
            .suspend(|| writeln!(io::stderr(), "{}", text::escape(line)));
    }
}

/// The CRD that a step writes over `live`. None if there is nothing to write.
fn next_form(
    plan: &CrdPlan,
    step: &Step,
    live: Option<&Definition>,
) -> anyhow::Result<Option<Definition>> {
    let wanted = plan.wanted.with_conversion_of(live)?;
    let Some(live) = live else {
        return Ok((*step == Step::Apply).then_some(wanted));
    };
    let next = match step {
        Step::MoveStorage(version) => wanted.with_storage_in(live, version)?,
        Step::AddVersions => wanted.with_versions_of(live)?,
        Step::Unserve => wanted.with_dropped_unserved_in(live)?,
        Step::Apply if plan.is_template && wanted.dropped_from(live).is_empty() => return Ok(None),
        Step::Apply => return Ok(Some(wanted)),
        Step::Migrate | Step::Repair => return Ok(None),
    };
    Ok((!next.has_spec_of(live)).then_some(next))
}

/// An earlier run may have moved the storage version just before it was killed.
fn time_since_last_write(crd: &Definition) -> Duration {
    let entries = crd.json["metadata"]["managedFields"]
        .as_array()
        .into_iter()
        .flatten();
    let last = entries
        .filter_map(|entry| entry["time"].as_str()?.parse::<Timestamp>().ok())
        .max();
    last.and_then(|time| Timestamp::now().duration_since(time).try_into().ok())
        .unwrap_or_default()
}

fn is_conflict(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<ApiError>()
        .is_some_and(|error| error.is(StatusCode::CONFLICT))
}
