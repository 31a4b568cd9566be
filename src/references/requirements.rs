//! What a workload needs in order to start: from its annotation, and from what we know of its images.

use std::collections::HashSet;

use super::{Holder, Origin, Reference};
use crate::{
    api::{Api, list_items},
    document::Node,
    knowledge::{Role, RuleSet, images::Image, is_workload},
};

const REQUIRES: &str = "gvkguard.io/requires";

/// The containers of a workload's pods, and then their init containers.
pub fn containers(workload: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let pod = workload.at(&["spec", "template", "spec"]);
    pod.into_iter().flat_map(|pod| {
        pod.children_at(&["containers"])
            .chain(pod.children_at(&["initContainers"]))
    })
}

/// Each API that the holder needs, once.
pub(super) fn find<'a>(
    holder: Holder<'a>,
    rules: &'a RuleSet,
) -> impl Iterator<Item = Reference<'a>> {
    let mut certain = HashSet::new();
    declared(holder)
        .chain(of_images(holder, rules))
        .filter(move |reference| is_news(reference, &mut certain))
}

/// A guess must not hide a certainty that follows it.
fn is_news<'a>(reference: &Reference<'a>, certain: &mut HashSet<Api<&'a str>>) -> bool {
    match reference.origin {
        _ if reference.malformed.is_some() => true,
        Origin::Image {
            judged_as: Some(_), ..
        } => !certain.contains(&reference.api),
        _ => certain.insert(reference.api),
    }
}

fn declared(holder: Holder<'_>) -> impl Iterator<Item = Reference<'_>> {
    let annotations = if is_workload(holder.api) || holder.is_custom_resource() {
        let on_template = ["spec", "template", "metadata", "annotations", REQUIRES];
        [holder.annotation(REQUIRES), holder.root.at(&on_template)]
    } else {
        [None, None]
    };
    annotations.into_iter().flatten().flat_map(items_of)
}

fn items_of(annotation: Node<'_>) -> impl Iterator<Item = Reference<'_>> {
    list_items(annotation.as_str().unwrap_or_default()).map(move |item| match Api::parse(item) {
        Some(api) => Reference::new(annotation, api, Role::Requirement, Origin::Annotation),
        None => Reference::malformed(annotation, item, Role::Requirement, Origin::Annotation),
    })
}

fn of_images<'a>(holder: Holder<'a>, rules: &'a RuleSet) -> Vec<Reference<'a>> {
    let mut needs = Vec::new();
    if !is_workload(holder.api) {
        return needs;
    }
    let mut seen = HashSet::new();
    for node in containers(holder.root).filter_map(|container| container.get("image")) {
        let image = node.as_str().unwrap_or_default();
        for rule in &rules.images {
            let Some((apis, judged_as)) = rule.needs_of(Image::parse(image)) else {
                continue;
            };
            for api in apis.filter(|api| seen.insert((*api, judged_as.is_some()))) {
                let origin = Origin::Image { image, judged_as };
                needs.push(Reference::new(
                    node,
                    api.borrowed(),
                    Role::Requirement,
                    origin,
                ));
            }
        }
    }
    needs
}
