//! The annotation with which an object's author drops findings.

use std::{cell::OnceCell, collections::HashMap};

use super::policy::Policy;
use crate::{
    api::{ANY_GROUP, Api, list_items},
    document::Node,
    references::{Holder, Origin, Reference, Role},
};

pub const IGNORE: &str = "gvkguard.io/ignore";

type ByGroup<'a> = HashMap<&'a str, Vec<Api<&'a str>>>;

pub struct Ignored<'a> {
    annotation: Option<Node<'a>>,
    /// None for `*`. Made when the first finding asks.
    patterns: OnceCell<Option<ByGroup<'a>>>,
}

impl<'a> Ignored<'a> {
    pub fn of(holder: Holder<'a>, policy: &Policy) -> Self {
        Self {
            annotation: holder.annotation(IGNORE).filter(|_| policy.allow_overrides),
            patterns: OnceCell::new(),
        }
    }

    fn items(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        list_items(self.annotation.and_then(Node::as_str).unwrap_or_default())
    }

    pub(super) fn malformed(&self) -> impl Iterator<Item = Reference<'a>> {
        let items = self
            .items()
            .filter(|item| *item != "*" && Api::parse(item).is_none());
        items.filter_map(|item| {
            Some(Reference::malformed(
                self.annotation?,
                item,
                Role::Selector,
                Origin::Annotation,
            ))
        })
    }

    pub fn covers(&self, api: Api<&str>) -> bool {
        let patterns = self.patterns.get_or_init(|| {
            let mut by_group: ByGroup<'_> = HashMap::new();
            self.items()
                .filter_map(Api::parse)
                .for_each(|pattern| by_group.entry(pattern.group).or_default().push(pattern));
            self.items().all(|item| item != "*").then_some(by_group)
        });
        let Some(patterns) = patterns else {
            return true;
        };
        let covers = |patterns: &Vec<Api<&str>>| patterns.iter().any(|pattern| pattern.covers(api));
        match api.with_version_outside_group().group {
            ANY_GROUP => patterns.values().any(covers),
            group => patterns.get(group).is_some_and(covers),
        }
    }
}
