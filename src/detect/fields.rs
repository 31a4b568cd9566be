//! Finds the fields of an object that its CRD does not know.

use crate::{
    catalog::{Catalog, Kind},
    document::Node,
    finding::{Fault, Finding, Impact},
    helm::Release,
    references::Holder,
};

/// Reporting more unknown fields for one object would not help.
const MAX_FIELDS: usize = 100;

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
    for unknown in fields.unknown_in(holder.root).into_iter().take(MAX_FIELDS) {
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
        findings.push(Finding::new(
            Fault::UnknownField(holder, unknown),
            impact,
            catalog,
        ));
    }
    findings
}
