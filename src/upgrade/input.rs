//! Takes the CRDs out of files, or out of a chart that Helm has rendered.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};

use super::definition::Definition;
use crate::{catalog::CRD, document::stream, references::Holder, sources::bundle::Part};

/// The CRDs in these documents, by name. Two copies of one CRD must agree.
pub fn definitions<'a>(
    parts: impl IntoIterator<Item = &'a Part<'a>>,
) -> anyhow::Result<BTreeMap<String, Definition>> {
    let mut found = BTreeMap::new();
    for part in parts.into_iter().filter(|part| part.mentions_crd) {
        let Some(document) = part.parse() else {
            continue;
        };
        let objects = stream::objects(&document).into_iter().map(Holder::from);
        for crd in objects.filter(|object| object.api.is_same_kind(CRD)) {
            let file = part.rendered_from.unwrap_or(&part.source.name);
            let place = || format!("cannot use the CRD {:?} in {file}", crd.metadata("name"));
            ensure!(
                crd.root.is_shallow(),
                "{}: it is nested too deeply",
                place()
            );
            let definition = Definition::of_manifest(crd.root.to_plain()).with_context(place)?;
            let name = definition.kind.resource();
            let definition = match found.remove(&name) {
                Some(other) => {
                    newer_of(other, definition, part.rendered_from.is_some()).with_context(place)?
                }
                None => definition,
            };
            found.insert(name, definition);
        }
    }
    Ok(found)
}

/// Subcharts often bring copies of one CRD. Of those the newer counts, or else the first, as in Helm 3.
fn newer_of(
    first: Definition,
    second: Definition,
    is_in_chart: bool,
) -> anyhow::Result<Definition> {
    ensure!(
        is_in_chart || first.json["spec"] == second.json["spec"],
        "the input has two different copies of it"
    );
    Ok(match second.kind.newer_than(&first.kind) {
        Some(_) => second,
        None => first,
    })
}
