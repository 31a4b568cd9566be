//! Decides what becomes of one CRD, and in which order. It does no I/O.
//!
//! An object that is stored in a version which its CRD lacks cannot be read. So storage moves first,
//! then every object is rewritten, then `storedVersions` shrinks, and only then does the version go.

use std::sync::Arc;

use jiff::civil::Date;

use super::definition::Definition;
use crate::{
    api::version,
    catalog::{CrdChange, HelmOwner, Kind, MANY_FIELDS, Manager, Newer},
    helm::{Operation, Release},
    report::output::crd_plan::{Action, CrdSummary, Obstacle},
};

/// One write, or one pass over a kind's objects. Each can be run twice.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Makes this version of the cluster's own CRD the storage version.
    MoveStorage(String),
    /// Applies the new CRD together with the old versions.
    AddVersions,
    /// Rewrites every object, repairs its `managedFields`, and trims `storedVersions`.
    Migrate,
    /// Only repairs `managedFields`.
    Repair,
    /// Stops serving the versions that go, so that no writer can name them again.
    Unserve,
    Apply,
}

/// A CRD that the cluster is to have.
pub struct Wanted {
    pub definition: Definition,
    /// Whether it is in a release's manifest, so that Helm applies it.
    pub is_template: bool,
    /// Whether the release has an object at a version that the cluster does not serve yet.
    pub is_needed_by_helm: bool,
}

/// The command that a plan is for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The release that Helm installs or upgrades between the first steps and the last.
    pub release: Option<&'a Release>,
    pub take_ownership: bool,
    pub today: Date,
}

/// All that is to happen to one CRD.
pub struct CrdPlan {
    pub wanted: Definition,
    pub live: Option<Definition>,
    pub is_template: bool,
    pub is_for_release: bool,
    pub first_steps: Vec<Step>,
    /// These follow a Helm command that has succeeded.
    pub last_steps: Vec<Step>,
    /// An entry of `managedFields` at any other version moves to the storage version.
    pub kept_versions: Vec<String>,
    /// The changes that the stored objects pass through, for the judge.
    pub changes: Vec<CrdChange>,
    pub summary: CrdSummary,
}

impl CrdPlan {
    fn new(wanted: Definition, live: Option<Definition>, action: Action) -> Self {
        let kept = wanted
            .kind
            .served_names()
            .chain([wanted.kind.storage_version()]);
        Self {
            kept_versions: names(kept),
            summary: CrdSummary::new(wanted.kind.resource(), action),
            wanted,
            live,
            is_template: false,
            is_for_release: false,
            first_steps: Vec::new(),
            last_steps: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Brings `live` up to `wanted`. `objects` is how many the kind has, if that is known.
    pub fn upgrade(
        wanted: &Wanted,
        live: Option<Definition>,
        objects: Option<usize>,
        request: Request<'_>,
    ) -> anyhow::Result<Self> {
        let definition = wanted.definition.with_conversion_of(live.as_ref())?;
        let action = match &live {
            _ if wanted.is_template => Action::LeaveToHelm,
            Some(_) => Action::Update,
            None => Action::Create,
        };
        let mut plan = Self::new(definition, live.clone(), action);
        plan.is_template = wanted.is_template;
        plan.is_for_release = request.release.is_some();
        plan.summary.objects = objects;
        match live {
            Some(live) => plan.update(&live, wanted.is_needed_by_helm, request)?,
            None if wanted.is_template && !wanted.is_needed_by_helm => {}
            None => {
                plan.summary.action = Action::Create;
                plan.summary.added_versions = names(plan.wanted.kind.served_names());
                plan.first_steps.push(Step::Apply);
            }
        }
        Ok(plan)
    }

    /// Moves the objects of `live` to its storage version. `stale` objects need a repair.
    pub fn migration(
        live: Definition,
        kept_versions: Vec<String>,
        stale: usize,
        today: Date,
    ) -> Self {
        let kind = live.kind.clone();
        let mut plan = Self::new(live.clone(), Some(live), Action::Migrate);
        plan.kept_versions = kept_versions;
        if has_old_stored_versions(&kind) {
            plan.first_steps.push(Step::Migrate);
            plan.add_rewrites(&kind, &kind);
        } else {
            plan.first_steps.push(Step::Repair);
            plan.summary.objects_to_repair = Some(stale);
        }
        plan.summary.is_confirmed = plan.changes.iter().any(|it| it.is_confirmed(today));
        if let Some(obstacle) = platform_of(&kind) {
            plan.refuse(obstacle);
        }
        plan
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.first_steps.iter().chain(&self.last_steps)
    }

    /// Leaves the CRD as it is, and the whole plan undone.
    pub fn refuse(&mut self, obstacle: Obstacle) {
        self.summary.action = Action::Refuse;
        self.summary.obstacle = Some(obstacle);
        self.first_steps.clear();
        self.last_steps.clear();
    }

    fn update(
        &mut self,
        live: &Definition,
        is_needed: bool,
        request: Request<'_>,
    ) -> anyhow::Result<()> {
        let owner = other_owner(live, self.is_template, request.release);
        if self.wanted.has_spec_of(live) && (owner.is_some() || self.wanted.has_marks_of(live)) {
            self.summary.action = Action::Unchanged;
            return Ok(());
        }
        let change = change_in(Kind::clone(&live.kind), &self.wanted, request.release);
        self.summary.describe(&change, owner.clone());
        self.summary.is_confirmed = change.is_confirmed(request.today);
        self.changes.push(change);

        let newer = live.kind.newer_than(&self.wanted.kind);
        match (
            newer.filter(|_| !self.summary.is_confirmed),
            self.is_template,
        ) {
            (None, _) | (Some(Newer::MoreFields), true) => {}
            (Some(_), true) => {
                self.refuse(Obstacle::Downgrade);
                return Ok(());
            }
            (Some(sign), false) => {
                self.summary.action = Action::KeepNewer;
                let change = self.changes.pop().filter(|_| sign == Newer::MoreFields);
                self.summary.confirmation =
                    change.as_ref().map(|it| it.confirmation(request.today));
                // An upgrade that retires a few fields looks the same, so their use must not pass in silence.
                let is_install = request
                    .release
                    .is_some_and(|it| it.operation == Operation::Install);
                self.changes.extend(
                    change.filter(|it| !is_install && it.dropped_fields.len() < MANY_FIELDS),
                );
                return Ok(());
            }
        }

        if let Err(obstacle) = self.order_steps(live, is_needed) {
            self.refuse(obstacle);
            return Ok(());
        }
        if self.steps().next().is_none() {
            return Ok(());
        }
        self.summary.action = Action::Update;
        if let Some(Step::MoveStorage(version)) = self.first_steps.first()
            && live.kind.has_conversion_webhook()
        {
            // The new CRD meets the objects as the webhook has converted them.
            let change = change_in(
                stored_as(&live.kind, version),
                &self.wanted,
                request.release,
            );
            self.summary.describe(&change, owner.clone());
            self.changes = vec![change];
        }
        if self.first_steps.contains(&Step::Migrate) {
            let stored_in = match self.first_steps.first() {
                Some(Step::AddVersions) => self.wanted.with_versions_of(live)?,
                Some(Step::MoveStorage(version)) => self.wanted.with_storage_in(live, version)?,
                _ => live.clone(),
            };
            self.add_rewrites(&live.kind, &stored_in.kind);
            self.summary.is_confirmed =
                self.changes.iter().any(|it| it.is_confirmed(request.today));
        }

        let is_terminating = live.kind.crd.as_ref().is_some_and(|crd| crd.terminating);
        let obstacle = platform_of(&live.kind)
            .or(is_terminating.then_some(Obstacle::Terminating))
            .or((owner.is_some() && !request.take_ownership).then_some(Obstacle::Owned));
        if let Some(obstacle) = obstacle {
            self.refuse(obstacle);
        }
        Ok(())
    }

    fn order_steps(&mut self, live: &Definition, is_needed: bool) -> Result<(), Obstacle> {
        let (old, new) = (&live.kind, &self.wanted.kind);
        let drops = !self.wanted.dropped_from(live).is_empty();
        let stops_serving = old.served_names().any(|name| new.serving(name).is_none());
        let mut steps = Vec::new();
        if old.stored_versions().any(|name| !new.defines(name)) {
            let needs_webhook = old.has_conversion_webhook() || new.has_conversion_webhook();
            if needs_webhook && self.summary.objects != Some(0) {
                // The running operator converts only between the versions of the cluster's CRD.
                let common = common_version(old, new).ok_or_else(|| Obstacle::NoCommonVersion {
                    old: old.storage_version().into(),
                    new: new.storage_version().into(),
                })?;
                steps.extend(
                    (common != old.storage_version()).then(|| Step::MoveStorage(common.into())),
                );
            } else {
                self.summary.is_bridged = common_version(old, new).is_none();
                steps.push(Step::AddVersions);
            }
            steps.push(Step::Migrate);
        } else if (drops || stops_serving) && self.is_template {
            steps.push(Step::Repair);
        } else if stops_serving {
            steps.push(Step::AddVersions);
        }

        let mut finish = match drops {
            true => vec![Step::Unserve, Step::Repair, Step::Apply],
            false if self.is_template => Vec::new(),
            false => vec![Step::Apply],
        };
        // The webhook takes an entry of Helm's in managedFields for a release that would be stranded.
        if stops_serving && !self.is_template && !steps.contains(&Step::Migrate) {
            finish.insert(0, Step::Repair);
        }
        // Helm reads the objects of the last revision and of the next, so both must be served.
        let waits_for_helm = self.is_template || self.is_for_release && (drops || stops_serving);
        if !waits_for_helm {
            steps.append(&mut finish);
        } else if (is_needed || !self.is_template) && !steps.contains(&Step::AddVersions) {
            steps.push(Step::AddVersions);
        }
        (self.first_steps, self.last_steps) = (steps, finish);
        Ok(())
    }

    /// Without a conversion webhook, a rewrite drops the fields that the storage version lacks. Only
    /// a read at the old stored version shows them.
    fn add_rewrites(&mut self, live: &Kind, stored_in: &Arc<Kind>) {
        self.summary.migrates_to = Some(stored_in.storage_version().into());
        for old in live.stored_versions() {
            let is_judged = self.changes.iter().any(|change| {
                let after = change.after.as_ref().map(|after| after.storage_version());
                change.before.storage_version() == old && after == Some(stored_in.storage_version())
            });
            if is_judged
                || old == stored_in.storage_version()
                || live.serving(old).is_none()
                || stored_in.has_conversion_webhook()
            {
                continue;
            }
            let before = stored_as(live, old);
            self.changes
                .push(CrdChange::new(Arc::new(before), Some(stored_in.clone())));
        }
    }
}

/// Whether objects may be stored in another version than the storage version.
pub fn has_old_stored_versions(kind: &Kind) -> bool {
    kind.stored_versions()
        .any(|name| name != kind.storage_version())
}

/// The versions that `crds migrate` leaves in `managedFields`. A webhook may rename fields, so
/// entries at a version that it still serves move only if they are named in `from`.
pub fn versions_kept_by_migration(kind: &Kind, from: &[String]) -> Vec<String> {
    let mut kept = names(kind.served_names());
    kept.retain(|name| !kind.is_superseded(name) && !from.contains(name));
    kept.push(kind.storage_version().into());
    kept
}

/// The kind, as if all its objects were stored in that version.
fn stored_as(kind: &Kind, version: &str) -> Kind {
    let mut kind = kind.clone();
    if let Some(crd) = &mut kind.crd {
        crd.storage_version = version.into();
        crd.stored_versions = vec![version.into()];
    }
    kind
}

fn names<'a>(versions: impl Iterator<Item = &'a str>) -> Vec<String> {
    versions.map(String::from).collect()
}

/// The CRD counts as the release's own, since Helm goes on to rewrite the release's objects.
fn change_in(mut before: Kind, wanted: &Definition, release: Option<&Release>) -> CrdChange {
    if let Some((crd, release)) = before.crd.as_mut().zip(release) {
        crd.helm_owner = Some(HelmOwner {
            release: release.name.clone(),
            namespace: release.namespace.clone(),
            is_kept: true,
        });
    }
    CrdChange::new(Arc::new(before), Some(wanted.kind.clone()))
}

/// The storage version that needs the fewest rewrites, of those that both CRDs have.
fn common_version<'a>(old: &'a Kind, new: &'a Kind) -> Option<&'a str> {
    let is_common = |name: &&str| old.serving(name).is_some() && new.defines(name);
    [old.storage_version(), new.storage_version()]
        .into_iter()
        .find(is_common)
        .or_else(|| version::highest(old.served_names().filter(is_common)))
}

fn platform_of(kind: &Kind) -> Option<Obstacle> {
    kind.platform_mark()
        .map(|mark| Obstacle::Platform(mark.into()))
}

/// Who else keeps the CRD up to date, in words.
fn other_owner(live: &Definition, is_template: bool, release: Option<&Release>) -> Option<String> {
    if let Some(owner) = live.kind.helm_owner() {
        let is_ours =
            release.is_some_and(|it| it.name == owner.release && it.namespace == owner.namespace);
        return (!is_ours)
            .then(|| format!("the Helm release {}/{}", owner.namespace, owner.release));
    }
    let owner = &live.json["metadata"]["ownerReferences"][0];
    if let Some((kind, name)) = owner["kind"].as_str().zip(owner["name"].as_str()) {
        return Some(format!("{kind} {name}"));
    }
    match &live.kind.crd.as_ref()?.manager {
        Some(Manager::Controller(name)) => Some(name.clone()),
        Some(Manager::Provider(_)) => Some("the platform".into()),
        // Helm does not adopt an object without its annotations either.
        _ => is_template.then(|| "whoever applied it outside Helm".into()),
    }
}
