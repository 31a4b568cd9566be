//! All rules, compiled once and indexed by the holder's kind.
//!
//! Where several rules apply to one field, the first of these wins:
//!
//! 1. The user's own rules, in the order in which they are written.
//! 2. Built-in rules that have `when`.
//! 3. The other built-in rules.
//!
//! Within a step, an ecosystem's rules keep their written order. Two ecosystems never claim one
//! field in the same step, as a test checks, so the order of files plays no part.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, LazyLock},
};

use serde::Deserialize;

use super::{
    HolderPattern, Rule,
    images::{ImageRule, ImageTable, OperatorFile},
    is_workload,
    plan::{PathStep, Plan, expand_braces, parse_path},
    read_files,
};
use crate::{
    api::{Api, Glob},
    catalog::history,
};

const BUILT_IN_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// One ecosystem's rules, or the user's own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct RuleFile {
    pub ecosystem: String,
    pub rules: Vec<Rule>,
    /// Only the user's file has images, since each built-in operator has its own file.
    #[serde(skip)]
    pub images: Vec<ImageRule>,
    /// Patterns of `group/Kind` for types that no cluster serves, by design.
    pub look_alikes: Vec<Glob>,
}

static BUILT_IN: LazyLock<Result<Vec<RuleFile>, String>> =
    LazyLock::new(|| read_files(BUILT_IN_FILES));

impl RuleFile {
    pub fn built_in() -> Result<Vec<Self>, String> {
        BUILT_IN.clone()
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
    /// The disabled names that no built-in rule has, as happens when a release drops a rule.
    pub unknown_disabled: Vec<String>,
    /// Plans are keyed by group, then kind. The empty kind covers all other kinds of its group.
    plans: HashMap<String, HashMap<String, Plan>>,
    for_any_holder: Plan,
    pub images: ImageTable,
    look_alikes: Vec<Glob>,
}

struct Compiled {
    rule: Arc<Rule>,
    holders: Vec<HolderPattern>,
    paths: Vec<Vec<PathStep>>,
}

impl Compiled {
    fn new(rule: Rule) -> Result<Self, String> {
        rule.validate()?;
        Ok(Self {
            holders: parse_each(&rule.holders, str::parse)?,
            paths: parse_each(&rule.paths, parse_path)?,
            rule: Arc::new(rule),
        })
    }
}

fn parse_each<T>(texts: &[String], parse: fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    let mut all = Vec::new();
    for text in texts {
        for spelled_out in expand_braces(text)? {
            all.push(parse(&spelled_out)?);
        }
    }
    Ok(all)
}

fn unknown_names(names: &[String], built_in: &[RuleFile]) -> Result<Vec<String>, String> {
    let mut known: HashSet<&String> = built_in.iter().flat_map(RuleFile::names).collect();
    for file in OperatorFile::built_in()? {
        known.extend(file.images.iter().map(|image| &image.name));
    }
    Ok(names
        .iter()
        .filter(|name| !known.contains(name))
        .cloned()
        .collect())
}

/// The built-in rules that are disabled, or that the user's own replace.
fn displaced_names(own: &RuleFile, disabled: &[String]) -> Result<HashSet<String>, String> {
    let mut names = HashSet::new();
    for name in own.names() {
        if !names.insert(name.clone()) {
            return Err(format!("two rules are called {name:?}"));
        }
    }
    names.extend(disabled.iter().cloned());
    Ok(names)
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
            for path in paths {
                plan.insert(path, version, rule);
            }
        }
    }
    plan
}

impl RuleSet {
    /// Loads the built-in rules that are not `disabled`. The user's `own` replace rules of the same name.
    pub fn new(own: RuleFile, disabled: &[String]) -> Result<Self, String> {
        let files = RuleFile::built_in()?;
        let displaced = displaced_names(&own, disabled)?;

        let mut set = Self {
            images: ImageTable::new(own.images, &displaced)?,
            look_alikes: own.look_alikes,
            unknown_disabled: unknown_names(disabled, &files)?,
            ..Self::default()
        };
        let mut built_in = Vec::new();
        for mut file in files {
            file.rules.retain(|rule| !displaced.contains(&rule.name));
            built_in.extend(file.rules);
            set.look_alikes.extend(file.look_alikes);
        }
        built_in.sort_by_key(|rule| rule.when.is_empty());

        let mut rules = Vec::new();
        for rule in own.rules.into_iter().chain(built_in) {
            let name = rule.name.clone();
            rules.push(Compiled::new(rule).map_err(|cause| format!("rule {name:?}: {cause}"))?);
        }
        set.make_plans(&rules);
        Ok(set)
    }

    fn make_plans(&mut self, rules: &[Compiled]) {
        for HolderPattern(pattern) in rules.iter().flat_map(|rule| &rule.holders) {
            let Some(api) = pattern else { continue };
            let of_group = self.plans.entry(api.group.clone()).or_default();
            of_group
                .entry(api.kind.clone())
                .or_insert_with(|| plan_for(Some((&api.group, &api.kind)), rules));
        }
        self.for_any_holder = plan_for(None, rules);
    }

    fn own_plan(&self, holder: Api<&str>) -> Option<&Plan> {
        let kinds = self.plans.get(holder.group)?;
        kinds.get(holder.kind).or_else(|| kinds.get(""))
    }

    pub fn plan(&self, holder: Api<&str>) -> &Plan {
        self.own_plan(holder).unwrap_or(&self.for_any_holder)
    }

    /// Whether anything is known of this very kind or group.
    pub fn has_rules_for(&self, holder: Api<&str>) -> bool {
        self.own_plan(holder).is_some() || is_workload(holder)
    }

    /// Whether the webhook judges objects of this kind. Pods are too many and too urgent.
    pub fn is_holder(&self, api: Api<&str>) -> bool {
        history::is_custom_group(api.group)
            || self.has_rules_for(api) && (api.group, api.kind) != ("", "Pod")
    }

    /// Whether this is a type that no cluster serves, by design.
    pub fn is_look_alike(&self, api: Api<&str>) -> bool {
        let name = format!("{}/{}", api.group, api.kind);
        self.look_alikes
            .iter()
            .any(|pattern| pattern.matches(&name))
    }
}
