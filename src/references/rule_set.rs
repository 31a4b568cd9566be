//! All rules, compiled once and indexed by the holder's kind.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use serde::Deserialize;

use super::{
    HolderPattern, Rule,
    images::ImageRule,
    is_workload,
    plan::{PathStep, Plan, expand_braces, parse_path},
};
use crate::{
    api::{Api, Glob},
    catalog::history,
};

const BUILT_IN_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rule_files.rs"));

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct RuleFile {
    pub ecosystem: String,
    pub rules: Vec<Rule>,
    pub images: Vec<ImageRule>,
    /// Patterns of `group/Kind` for types that no cluster serves, by design.
    pub look_alikes: Vec<Glob>,
}

impl RuleFile {
    pub fn built_in() -> Result<Vec<Self>, String> {
        let read = |(name, text): &(&str, &str)| {
            serde_saphyr::from_str(text).map_err(|error: serde_saphyr::Error| {
                format!("{name}: {}", error.without_snippet())
            })
        };
        BUILT_IN_FILES.iter().map(read).collect()
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.rules
            .iter()
            .map(|rule| &rule.name)
            .chain(self.images.iter().map(|image| &image.name))
    }
}

#[derive(Debug, Default)]
pub struct RuleSet {
    /// By group, then kind. The empty kind has the rules for all other kinds of its group.
    plans: HashMap<String, HashMap<String, Plan>>,
    for_any_holder: Plan,
    pub(super) images: Vec<ImageRule>,
    look_alikes: Vec<Glob>,
}

struct Compiled {
    rule: Arc<Rule>,
    holders: Vec<HolderPattern>,
    paths: Vec<Vec<PathStep>>,
}

impl Compiled {
    fn new(rule: Rule) -> Result<Self, String> {
        fn each<T>(
            texts: &[String],
            parse: fn(&str) -> Result<T, String>,
        ) -> Result<Vec<T>, String> {
            let expanded: Vec<Vec<String>> = texts
                .iter()
                .map(|text| expand_braces(text))
                .collect::<Result<_, _>>()?;
            expanded.iter().flatten().map(|text| parse(text)).collect()
        }
        let named = |cause: String| format!("rule {:?}: {cause}", rule.name);
        rule.validate().map_err(|cause| named(cause.into()))?;
        let holders = each(&rule.holders, str::parse).map_err(named)?;
        let paths = each(&rule.paths, parse_path).map_err(named)?;
        Ok(Self {
            rule: Arc::new(rule),
            holders,
            paths,
        })
    }
}

fn plan_for(holder: Option<(&str, &str)>, rules: &[Compiled]) -> Plan {
    let mut plan = Plan::default();
    for Compiled {
        rule,
        holders,
        paths,
    } in rules
    {
        for HolderPattern(pattern) in holders {
            let version = match (pattern, holder) {
                (None, _) => "",
                (Some(api), Some((group, kind)))
                    if api.group == group && (api.kind.is_empty() || api.kind == kind) =>
                {
                    &api.version
                }
                _ => continue,
            };
            paths
                .iter()
                .for_each(|path| plan.insert(path, version, rule));
        }
    }
    plan
}

impl RuleSet {
    /// The built-in rules, less the `disabled`, with the user's `own` in front and in place of their namesakes.
    pub fn new(own: RuleFile, disabled: &[String]) -> Result<Self, String> {
        let mut files = RuleFile::built_in()?;
        if let Some(name) = disabled
            .iter()
            .find(|name| !files.iter().flat_map(RuleFile::names).any(|n| n == *name))
        {
            return Err(format!(
                "disabledRules: no built-in rule is called {name:?}"
            ));
        }
        let mut replaced = HashSet::new();
        if let Some(name) = own.names().find(|name| !replaced.insert(*name)) {
            return Err(format!("two rules are called {name:?}"));
        }
        replaced.extend(disabled);
        for file in &mut files {
            file.rules.retain(|rule| !replaced.contains(&rule.name));
            file.images.retain(|image| !replaced.contains(&image.name));
        }
        let mut set = Self::default();
        let mut rules = Vec::new();
        for file in std::iter::once(own).chain(files) {
            rules.extend(
                file.rules
                    .into_iter()
                    .map(Compiled::new)
                    .collect::<Result<Vec<_>, _>>()?,
            );
            set.images.extend(file.images);
            set.look_alikes.extend(file.look_alikes);
        }
        for api in rules
            .iter()
            .flat_map(|rule| &rule.holders)
            .filter_map(|pattern| pattern.0.as_ref())
        {
            let plan = set
                .plans
                .entry(api.group.clone())
                .or_default()
                .entry(api.kind.clone());
            plan.or_insert_with(|| plan_for(Some((&api.group, &api.kind)), &rules));
        }
        set.for_any_holder = plan_for(None, &rules);
        Ok(set)
    }

    fn own_plan(&self, holder: Api<&str>) -> Option<&Plan> {
        let kinds = self.plans.get(holder.group)?;
        kinds.get(holder.kind).or_else(|| kinds.get(""))
    }

    pub(super) fn plan(&self, holder: Api<&str>) -> &Plan {
        self.own_plan(holder).unwrap_or(&self.for_any_holder)
    }

    pub fn has_rules_for(&self, holder: Api<&str>) -> bool {
        self.own_plan(holder).is_some() || is_workload(holder)
    }

    /// Whether the webhook judges objects of this kind. Pods are too many and too urgent.
    pub fn is_holder(&self, api: Api<&str>) -> bool {
        history::is_custom_group(api.group)
            || self.has_rules_for(api) && (api.group, api.kind) != ("", "Pod")
    }

    pub fn is_look_alike(&self, api: Api<&str>) -> bool {
        let name = format!("{}/{}", api.group, api.kind);
        self.look_alikes
            .iter()
            .any(|pattern| pattern.matches(&name))
    }
}
