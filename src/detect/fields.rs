//! Finds the fields of an object that the API server drops, now or after a change to its CRD.

use crate::{
    catalog::{Catalog, Kind, fields::UnknownField},
    document::{Node, Step},
    finding::{Evidence, Fault, Finding, Impact},
    helm::Release,
    references::Holder,
};

fn kind_of<'a>(holder: Holder<'_>, catalog: &'a Catalog) -> Option<&'a Kind> {
    Some(catalog.kinds(holder.api.group, holder.api.kind).first()?)
}

/// These never reach a cluster: the directives of a patch, and what SOPS adds to a file.
fn is_for_a_tool(field: Node<'_>) -> bool {
    let is_at_top = field.parent().is_some_and(|map| map.parent().is_none());
    field.key().starts_with('$') || is_at_top && field.key() == "sops"
}

/// The fields that the object's CRD does not know. Without a `release`, kubectl applies it.
pub fn unknown<'a>(
    holder: Holder<'a>,
    release: Option<&Release>,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let version = kind_of(holder, catalog).and_then(|kind| kind.serving(holder.api.version));
    let Some(fields) = version.and_then(|version| version.fields.as_ref()) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for unknown in fields.unknown_in(holder.root) {
        let impact = match release {
            _ if is_for_a_tool(unknown.node) => continue,
            None => Impact::Refused,
            Some(release)
                if release.refuses_unknown_fields
                    || release.supplier_of_field(holder, unknown.node).is_some() =>
            {
                Impact::Breaks
            }
            // Helm 3 drops it, and the chart's own CRD would too.
            Some(_) => Impact::Advisory,
        };
        findings.push(Finding::of_second_edition(
            Fault::UnknownField(holder, unknown),
            Evidence::Confirmed,
            impact,
            catalog,
        ));
    }
    findings
}

/// The fields of a stored object that `before` keeps and `after` drops.
pub fn dropped<'a>(
    holder: Holder<'a>,
    before: &'a Catalog,
    after: &'a Catalog,
) -> Vec<Finding<'a>> {
    let Some((old, new)) = kind_of(holder, before).zip(kind_of(holder, after)) else {
        return Vec::new();
    };
    let version = holder.api.version;
    if std::ptr::eq(old, new) || old.fields(version).is_none() {
        return Vec::new();
    }

    let mut lost: Vec<UnknownField<'_>> = new
        .fields(version)
        .map(|fields| fields.unknown_in(holder.root))
        .unwrap_or_default();
    if let Some(stored) = new.fields_for_storing(version)
        && old.storage_version() != new.storage_version()
    {
        for unknown in stored.unknown_in(holder.root) {
            if new
                .fields(version)
                .is_none_or(|fields| fields.keeps(unknown.node, holder.root))
            {
                lost.push(unknown);
            }
        }
    }

    let defaults = old
        .serving(version)
        .and_then(|version| version.defaults.as_ref());
    let mut findings = Vec::new();
    for UnknownField { node, .. } in lost {
        // Nobody chose that value.
        if defaults.is_some_and(|defaults| defaults.is_default(node, holder.root)) {
            continue;
        }
        // A controller writes its status anew.
        let is_status = matches!(
            node.steps_from(holder.root).first(),
            Some(Step::Key("status"))
        );
        let impact = if is_status {
            Impact::Advisory
        } else {
            Impact::Breaks
        };
        findings.push(Finding::of_second_edition(
            Fault::FieldInUse(holder, node),
            Evidence::Confirmed,
            impact,
            after,
        ));
    }
    findings
}
