//! Asks the judge what the cluster would say to the input, and finds each answer's place in it.

use super::target::Target;
use crate::{
    api::Reason,
    catalog::CRD,
    document::Node,
    finding::{Fault, Finding, ServiceState, Subject, Unresolved, remedy::SafeEdit},
    judge::{Applier, Judgement, OldObject, Question, Verdict},
    knowledge::is_workload,
    references::{Holder, Reference},
    report::{Entry, Gap, Location, Replacement},
    sources::bundle::{Bundle, Part, Rendering},
};

/// The objects of a Helm release are judged with the release, except for what only their file shows.
pub(super) fn about_object(
    object: Holder<'_>,
    part: &Part<'_>,
    target: &Target<'_>,
    replacements: impl Fn(&SafeEdit<'_>) -> Vec<Replacement>,
    gaps: &mut Vec<Gap>,
) -> Vec<Entry> {
    let catalog = &target.after.catalog;
    let with_defaults = catalog.with_defaults(object.api, object.root);
    let holder = Holder {
        root: with_defaults
            .as_ref()
            .map_or(object.root, |document| document.root()),
        ..object
    };

    let is_in_release = target.helm.as_ref().is_some_and(|(rendering, _)| {
        rendering.release.keeps(holder, &target.config.rules) && !part.is_chart_crd()
    });
    let mut questions = if is_in_release {
        vec![Question::Manifest(holder, Applier::Helm)]
    } else {
        vec![
            Question::Manifest(holder, Applier::Kubectl),
            Question::Write(holder, OldObject::Absent),
        ]
    };
    if !is_in_release && is_workload(holder.api) {
        let mut accounts = target.accounts.iter();
        let rights = accounts.find_map(|it| it.of_workload(holder.root, &target.namespace));
        questions.push(Question::Workload(holder, OldObject::Absent, rights));
    }

    let judge = target.judge(
        &target.after,
        holder.namespace_in(&target.namespace, catalog),
    );
    let mut entries = Vec::new();
    for judgement in questions
        .into_iter()
        .flat_map(|question| judge.ask(question))
    {
        if is_worth_telling(&judgement, target, gaps) {
            let node = node_at_fault(&judgement.finding).unwrap_or(holder.root);
            let edit = judgement.finding.safe_edit();
            entries.push(Entry {
                replacements: edit.as_ref().map(&replacements).unwrap_or_default(),
                ..entry(&judgement, Some(part.locate(node)), target)
            });
        }
    }
    entries
}

pub(super) fn about_crds(bundle: &Bundle<'_>, target: &Target<'_>) -> Vec<Entry> {
    let judge = target.judge(&target.before, "");
    let mut entries = Vec::new();
    for (crd, change) in &target.changes {
        for judgement in judge.ask(Question::CrdChange(change)) {
            entries.push(entry(&judgement, Some(crd.location()), target));
        }
    }
    for (name, entry) in &target.stored {
        let crd = bundle.crds.iter().rfind(|crd| crd.kind.resource() == *name);
        entries.push(placed(entry.clone(), crd.map(|crd| crd.location()), target));
    }
    for (backed, location) in &target.without_service {
        for judgement in judge.ask(Question::Service(*backed, ServiceState::Missing)) {
            entries.push(entry(&judgement, Some(location.clone()), target));
        }
    }
    for crd in bundle
        .crds
        .iter()
        .filter(|_| target.is_applied_on_the_client)
    {
        let Some(document) = crd.part.parse() else {
            continue;
        };
        let object = Holder {
            api: CRD,
            root: document.root(),
        };
        for judgement in judge.ask(Question::ClientSideApply(&crd.kind, object)) {
            entries.push(entry(&judgement, Some(crd.location()), target));
        }
    }
    entries
}

pub(super) fn about_release(
    bundle: &Bundle<'_>,
    target: &Target<'_>,
    gaps: &mut Vec<Gap>,
) -> Vec<Entry> {
    let Some((rendering, view)) = &target.helm else {
        return Vec::new();
    };
    let transition = rendering.release.transition(&view.catalog);
    let judge = target.judge(view, &target.namespace);
    let mut entries = Vec::new();
    for judgement in judge.ask(Question::Release(&rendering.release, &transition)) {
        if is_worth_telling(&judgement, target, gaps) {
            let location = locate_in_release(&judgement.finding, rendering, bundle);
            entries.push(entry(&judgement, location, target));
        }
    }
    entries
}

/// What is not known gets one gap for its group, or is only counted, in place of a finding for each.
fn is_worth_telling(judgement: &Judgement<'_>, target: &Target<'_>, gaps: &mut Vec<Gap>) -> bool {
    let Fault::Unresolved(held, why) = &judgement.finding.fault else {
        return true;
    };
    let is_unknown = matches!(why, Unresolved::Unknown);
    if !is_unknown && !target.awaits(held.reference.api) {
        return true;
    }
    if is_unknown || judgement.verdict == Verdict::Deny {
        gaps.extend(target.gap_for(held.reference.api));
    }
    false
}

fn entry(judgement: &Judgement<'_>, location: Option<Location>, target: &Target<'_>) -> Entry {
    placed(Entry::of(judgement), location, target)
}

fn placed(mut entry: Entry, location: Option<Location>, target: &Target<'_>) -> Entry {
    entry.location = location;
    entry.cluster.clone_from(&target.name);
    if let Some(flags) = &target.flags {
        flags.add_to_all(std::slice::from_mut(&mut entry), &mut []);
    }
    entry
}

fn locate_in_release(
    finding: &Finding<'_>,
    rendering: &Rendering<'_>,
    bundle: &Bundle<'_>,
) -> Option<Location> {
    let mut crds = bundle.crds.iter();
    match finding.subject() {
        Subject::Reference(..) | Subject::Field(..) => {
            let part = rendering.parts.get(finding.in_release?.object?.index)?;
            Some(part.locate(node_at_fault(finding)?))
        }
        Subject::ChartCrd(_, kind) => Some(
            crds.find(|crd| std::ptr::eq(crd.kind.as_ref(), kind))?
                .location(),
        ),
        Subject::Crd(kind, _) => Some(
            crds.rfind(|crd| crd.kind.resource() == kind.resource())?
                .location(),
        ),
        Subject::ApiService(_) => None,
    }
}

/// Returns the value to put the caret under, if the finding is in an object.
fn node_at_fault<'a>(finding: &Finding<'a>) -> Option<Node<'a>> {
    match finding.subject() {
        Subject::Reference(_, reference) => Some(field_at_fault(reference, finding.reason())),
        Subject::Field(_, node) => Some(node),
        Subject::Crd(..) | Subject::ChartCrd(..) | Subject::ApiService(_) => None,
    }
}

fn field_at_fault<'a>(reference: &Reference<'a>, reason: Reason) -> Node<'a> {
    let node = reference.node;
    let keys = reference.keys;
    let suspects = match reason {
        Reason::KindNotServed | Reason::NoScaleSubresource | Reason::ContractMismatch => {
            [keys.kind, keys.api_version, keys.group]
        }
        Reason::GroupNotServed => [keys.api_version, keys.group, keys.kind],
        _ => [keys.api_version, keys.version, keys.kind],
    };
    suspects
        .into_iter()
        .filter(|key| !key.is_empty())
        .find_map(|key| node.get(key))
        .unwrap_or(node)
}
