//! Finds the signs that a workload is newer than its CRDs, without a copy of those CRDs to compare.

use crate::{
    api::release::leading_numbers,
    catalog::{Catalog, Kind, ReleaseLead, VERSION_LABEL, last_written},
    document::Node,
    finding::{Evidence, Fault, Finding, Impact, Sign},
    helm::{LiveObject, Operation, Release},
    knowledge::{RuleSet, images::Image},
    rbac::Rights,
    references::{Holder, containers, is_scaled_to_zero},
};

/// The kinds that the workload's account reconciles and the cluster lacks. `namespace` is the one that it is deployed to.
pub fn missing_kinds<'a>(
    workload: Holder<'a>,
    rights: &'a Rights,
    release: Option<(&Release, &str)>,
    rules: &RuleSet,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let root = workload.root;
    let mut findings = Vec::new();
    if rights.allow_on_crds("create") || is_scaled_to_zero(root) {
        return findings;
    }
    for api in rights.missing_kinds(catalog) {
        let mut programs = containers(root).flat_map(|it| rules.images.programs(it, root));
        // The table and the chart's own CRDs both say more than a role.
        if programs.any(|program| program.knows_resource(api.group, api.kind))
            || release.is_some_and(|(it, _)| it.all_crds().any(|crd| crd.group == api.group))
            || catalog.may_hide(api)
        {
            continue;
        }
        let is_new_in_subchart = release.is_some_and(|(release, namespace)| {
            let old = release
                .live_accounts
                .as_ref()
                .and_then(|live| live.of_workload(root, namespace));
            release.operation == Operation::Upgrade
                && catalog
                    .kinds_in(api.group)
                    .iter()
                    .any(|kind| release.may_hide_crd_of(kind))
                && old.is_some_and(|old| !old.reconcile(api.group, api.kind))
        });
        let evidence = if is_new_in_subchart {
            Evidence::Inferred
        } else {
            Evidence::Doubtful
        };
        let account = root.at(&["spec", "template", "spec", "serviceAccountName"]);
        let node = account.or(root.get("spec")).unwrap_or(root);
        let fault = Fault::AheadOfCrds(workload, node, api, Sign::Role);
        findings.push(Finding::new(fault, Impact::Breaks, catalog).with_evidence(evidence));
    }
    findings
}

/// Compares the workload's version label with that of the CRDs that have its name and instance labels.
pub fn later_label<'a>(workload: Holder<'a>, catalog: &'a Catalog) -> Option<Finding<'a>> {
    let labels = workload.root.at(&["metadata", "labels"])?;
    let name = labels.get("app.kubernetes.io/name")?.as_str()?;
    let kinds = catalog.kinds_of_app(name, labels.text_at(&["app.kubernetes.io/instance"]));
    // A CRD that the project has retired keeps its old label for good, so the newest counts.
    let releases = kinds.into_iter().filter_map(|kind| {
        let marks = &kind.crd.as_ref()?.release_marks;
        Some((
            marks.iter().find(|(mark, _)| mark == VERSION_LABEL)?.1,
            kind,
        ))
    });
    let (earlier, kind) = releases.rev().max_by_key(|(release, _)| *release)?;
    let label = labels.get(VERSION_LABEL)?;
    let later = leading_numbers(label.as_str()?).filter(|later| *later > earlier)?;
    let lead = ReleaseLead {
        mark: VERSION_LABEL,
        later,
        earlier,
    };
    Some(doubtful(
        workload,
        label,
        kind,
        Sign::Label(kind, lead),
        catalog,
    ))
}

/// The first controller that moves to a new minor release, while the CRDs of a subchart may stay behind.
pub fn new_minor_of_subchart<'a>(
    release: &'a Release,
    catalog: &'a Catalog,
) -> Option<Finding<'a>> {
    if release.may_write_crds_first() {
        return None;
    }
    let mut controllers = release.subchart_controllers(catalog).into_iter();
    controllers.find_map(|(workload, kinds)| {
        let LiveObject::Present(live) = &workload.live else {
            return None;
        };
        let deployed = last_written(live.root());
        let mut crds = kinds.iter().filter_map(|kind| kind.crd.as_ref());
        if crds.any(|crd| crd.written.as_str() > deployed) {
            return None;
        }
        let holder = workload.holder();
        let mut images = containers(holder.root).filter_map(|it| it.get("image"));
        let image = images.find(|image| is_new_minor(*image, live.root()))?;
        Some(doubtful(
            holder,
            image,
            kinds.first()?,
            Sign::NewMinor,
            catalog,
        ))
    })
}

fn is_new_minor(image: Node<'_>, live: Node<'_>) -> bool {
    let minor =
        |image: Image<'_>| leading_numbers(image.tag).map(|[major, minor, _]| [major, minor]);
    let new = Image::parse(image.as_str().unwrap_or_default());
    containers(live).any(|container| {
        let old = Image::parse(container.text_at(&["image"]));
        old.index_keys()[0] == new.index_keys()[0]
            && minor(old).is_some()
            && minor(old) < minor(new)
    })
}

fn doubtful<'a>(
    workload: Holder<'a>,
    node: Node<'a>,
    kind: &'a Kind,
    sign: Sign<'a>,
    catalog: &'a Catalog,
) -> Finding<'a> {
    let fault = Fault::AheadOfCrds(workload, node, kind.at(""), sign);
    Finding::new(fault, Impact::Breaks, catalog).with_evidence(Evidence::Doubtful)
}
