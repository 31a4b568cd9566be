//! What a workload needs in order to start: from its annotation, and from what we know of its images.

use std::collections::HashSet;

use super::{Holder, Origin, Reference, Role, RuleSet, Sink, images::Image};
use crate::{
    api::{Api, list_items},
    document::Node,
};

pub const REQUIRES: &str = "gvkguard.io/requires";

pub fn is_workload(api: Api<&str>) -> bool {
    api.group == "apps" && matches!(api.kind, "Deployment" | "StatefulSet" | "DaemonSet")
}

pub fn containers(workload: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let pod = workload.at(&["spec", "template", "spec"]);
    pod.into_iter().flat_map(|pod| {
        pod.children_at(&["containers"])
            .chain(pod.children_at(&["initContainers"]))
    })
}

pub(super) fn find<'a>(holder: Holder<'a>, rules: &'a RuleSet, sink: Sink<'_, 'a>) {
    let is_workload = is_workload(holder.api);
    if !is_workload && !holder.is_custom_resource() {
        return;
    }
    // An API is reported once, though a guess must not hide a certainty that follows it.
    let mut certain = HashSet::new();
    let mut require = |node, api, origin| {
        let is_guess = matches!(
            origin,
            Origin::Image {
                judged_as: Some(_),
                ..
            }
        );
        let is_new = if is_guess {
            !certain.contains(&api)
        } else {
            certain.insert(api)
        };
        is_new.then(|| Reference::new(node, api, Role::Requirement, origin))
    };
    let on_template = holder
        .root
        .at(&["spec", "template", "metadata", "annotations", REQUIRES]);
    for node in holder.annotation(REQUIRES).into_iter().chain(on_template) {
        for item in list_items(node.as_str().unwrap_or_default()) {
            match Api::parse(item) {
                Some(api) => require(node, api, Origin::Annotation)
                    .into_iter()
                    .for_each(&mut *sink),
                None => sink(Reference::malformed(
                    node,
                    item,
                    Role::Requirement,
                    Origin::Annotation,
                )),
            }
        }
    }
    if !is_workload {
        return;
    }
    for node in containers(holder.root).filter_map(|container| container.get("image")) {
        let name = node.as_str().unwrap_or_default();
        let image = Image::parse(name);
        for (apis, judged_as) in rules.images.iter().filter_map(|rule| rule.needs_of(image)) {
            let origin = Origin::Image {
                image: name,
                judged_as,
            };
            apis.filter_map(|api| require(node, api.borrowed(), origin))
                .for_each(&mut *sink);
        }
    }
}
