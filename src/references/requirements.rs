//! What a workload needs in order to start: from its annotation, and from what we know of its images.

use std::collections::HashSet;

use super::{Holder, Origin, Reference};
use crate::{
    api::{Api, list_items},
    document::{Node, Value},
    knowledge::{
        Role, RuleSet,
        images::{Need, Truth},
        is_workload,
    },
};

const REQUIRES: &str = "gvkguard.io/requires";

/// How it is known that an image needs an API.
#[derive(Clone, Copy)]
pub struct ImageNeed<'a> {
    pub image: &'a str,
    /// The release that the image is taken for, if its tag leaves a doubt.
    pub judged_as: Option<&'a str>,
    pub doubt: Option<Doubt>,
}

/// Why a workload may do without what its image needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    ScaledToZero,
    /// The need rests on a setting that the pod does not show.
    Setting,
    /// The source did not settle it.
    Unconfirmed,
}

impl ImageNeed<'_> {
    /// A surer need sorts lower.
    fn uncertainty(&self) -> impl Ord + use<> {
        (self.doubt, self.judged_as.is_some())
    }
}

pub fn is_scaled_to_zero(workload: Node<'_>) -> bool {
    workload
        .at(&["spec", "replicas"])
        .is_some_and(|replicas| replicas.value() == Value::Integer(0))
}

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
    let mut seen = HashSet::new();
    declared(holder)
        .chain(of_images(holder, rules))
        .filter(move |reference| reference.malformed.is_some() || seen.insert(reference.api))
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

/// Of several needs for one API, the surest is kept.
fn of_images<'a>(holder: Holder<'a>, rules: &'a RuleSet) -> Vec<Reference<'a>> {
    let mut found: Vec<(&Api, Node<'_>, ImageNeed<'_>)> = Vec::new();
    if !is_workload(holder.api) {
        return Vec::new();
    }
    for container in containers(holder.root) {
        let Some(node) = container.get("image") else {
            continue;
        };
        for (api, need) in needs_of(container, holder.root, rules) {
            match found.iter_mut().find(|(known, ..)| *known == api) {
                Some(known) if need.uncertainty() < known.2.uncertainty() => {
                    *known = (api, node, need)
                }
                Some(_) => {}
                None => found.push((api, node, need)),
            }
        }
    }
    found
        .into_iter()
        .map(|(api, node, need)| {
            Reference::new(node, api.borrowed(), Role::Requirement, Origin::Image(need))
        })
        .collect()
}

fn needs_of<'a>(
    container: Node<'a>,
    workload: Node<'a>,
    rules: &'a RuleSet,
) -> Vec<(&'a Api, ImageNeed<'a>)> {
    let mut needs = Vec::new();
    for program in rules.images.programs(container, workload) {
        for (need, truth) in program.needs().filter(|(_, truth)| *truth != Truth::No) {
            for api in &need.apis {
                needs.push((
                    api,
                    ImageNeed {
                        image: container.text_at(&["image"]),
                        judged_as: program.judged_as(),
                        doubt: doubt_about(need, truth, workload),
                    },
                ));
            }
        }
    }
    needs
}

fn doubt_about(need: &Need, truth: Truth, workload: Node<'_>) -> Option<Doubt> {
    if !need.confirmed {
        Some(Doubt::Unconfirmed)
    } else if truth == Truth::Unknown {
        Some(Doubt::Setting)
    } else {
        is_scaled_to_zero(workload).then_some(Doubt::ScaledToZero)
    }
}
