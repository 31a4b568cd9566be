//! Finds the fields of an object that its CRD does not know, and the values that only a chart's CRD takes.

use crate::{
    catalog::{Catalog, Kind, fields::Fields},
    document::Node,
    finding::{Evidence, Fault, Finding, Impact},
    helm::{Operation, Release},
    references::Holder,
};

/// Reporting more unknown fields for one object would not help.
const MAX_FIELDS: usize = 100;

fn schema_of<'a>(holder: Holder<'_>, catalog: &'a Catalog) -> Option<(&'a Kind, &'a Fields)> {
    let kind = catalog.kinds(holder.api.group, holder.api.kind).first()?;
    Some((kind, kind.serving(holder.api.version)?.fields.as_ref()?))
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
    let Some((kind, fields)) = schema_of(holder, catalog) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for unknown in fields.unknown_in(holder.root).into_iter().take(MAX_FIELDS) {
        let (impact, evidence) = match release {
            _ if is_for_a_tool(unknown.node) => continue,
            None => (Impact::Refused, Evidence::Confirmed),
            Some(release)
                if release.refuses_unknown_fields
                    || release.supplier_of_field(holder, unknown.node).is_some() =>
            {
                (Impact::Breaks, Evidence::Confirmed)
            }
            // The release brings the kind's controller, so a subchart most likely has a newer CRD.
            Some(release)
                if release.operation == Operation::Upgrade
                    && release.may_hide_crd_of(kind)
                    && release.rights().watch(kind) =>
            {
                (Impact::Breaks, Evidence::Inferred)
            }
            // Helm 3 drops it, and the chart's own CRD would too.
            Some(_) => (Impact::Advisory, Evidence::Confirmed),
        };
        let finding = Finding::new(Fault::UnknownField(holder, unknown), impact, catalog);
        findings.push(finding.with_evidence(evidence));
    }
    findings
}

/// The values that the API server would refuse, and that the CRD in the chart's `crds/` takes.
pub fn refused_values<'a>(
    holder: Holder<'a>,
    release: &'a Release,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let in_chart = release
        .all_crds()
        .find(|crd| crd.at("").is_same_kind(holder.api));
    let in_chart = in_chart.and_then(|crd| crd.fields(holder.api.version));
    let Some(((_, fields), in_chart)) = schema_of(holder, catalog).zip(in_chart) else {
        return Vec::new();
    };
    let misfits = fields
        .new_misfits(in_chart, holder.root)
        .into_iter()
        .take(MAX_FIELDS);
    misfits
        .map(|(value, _)| Finding::new(Fault::RefusedValue(holder, value), Impact::Breaks, catalog))
        .collect()
}
