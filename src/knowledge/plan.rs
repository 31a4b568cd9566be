//! Compiles the paths of all rules for one kind into a tree, which the walk descends along with the object.

use std::{str::FromStr, sync::Arc};

use serde::Deserialize;

use super::Rule;
use crate::{api::Api, document::Node};

const MAX_EXPANSIONS: usize = 1000;
const MAX_PATH_BYTES: usize = 1000;

/// `group/version/Kind`, `group/Kind`, `v1/Kind`, `group/*` or `*`. An empty version or kind means any.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct HolderPattern(pub(super) Option<Api>);

impl FromStr for HolderPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let api = match text.strip_suffix("/*") {
            _ if text == "*" => return Ok(Self(None)),
            Some(group) => {
                Api::parse(&format!("{group}/Any")).map(|api| Api { kind: "", ..api }.owned())
            }
            None => Api::parse(text)
                .filter(|api| !api.kind.is_empty())
                .map(Api::owned),
        };
        api.map(|api| Self(Some(api))).ok_or_else(|| {
            format!("holder {text:?} is not group/Kind, group/version/Kind, v1/Kind, group/* or *")
        })
    }
}

impl TryFrom<String> for HolderPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl HolderPattern {
    /// Whether an object of this type is among those meant.
    pub fn matches(&self, holder: Api<&str>) -> bool {
        self.0
            .as_ref()
            .is_none_or(|api| api.borrowed().covers(holder))
    }
}

/// Spells out `a.{b,c}` as `a.b` and `a.c`.
pub fn expand_braces(text: &str) -> Result<Vec<String>, String> {
    if text.len() > MAX_PATH_BYTES {
        return Err(format!(
            "a path or holder is longer than {MAX_PATH_BYTES} bytes"
        ));
    }
    let mut done = vec![String::new()];
    let mut rest = text;
    while let Some((before, opened)) = rest.split_once('{') {
        let (options, after) = opened
            .split_once('}')
            .ok_or_else(|| format!("{text:?} lacks a closing brace"))?;
        let heads = std::mem::take(&mut done);
        for head in heads {
            done.extend(
                options
                    .split(',')
                    .map(|option| format!("{head}{before}{option}")),
            );
        }
        if options.contains('{') || done.len() > MAX_EXPANSIONS {
            return Err(format!(
                "{text:?} has nested braces, or more than {MAX_EXPANSIONS} combinations"
            ));
        }
        rest = after;
    }
    Ok(done.into_iter().map(|head| head + rest).collect())
}

pub(super) enum PathStep {
    Key(String),
    AnyKey,
    AnyItem,
}

/// Reads a path that has no braces.
pub(super) fn parse_path(path: &str) -> Result<Vec<PathStep>, String> {
    let mut steps = Vec::new();
    for segment in path.split('.') {
        let key = segment.trim_end_matches("[]");
        if key.is_empty() || key.contains(['[', ']', '}']) {
            return Err(format!(
                "path {path:?} is not keys between dots, with [] after a list"
            ));
        }
        steps.push(if key == "*" {
            PathStep::AnyKey
        } else {
            PathStep::Key(key.into())
        });
        steps.extend((0..(segment.len() - key.len()) / 2).map(|_| PathStep::AnyItem));
    }
    Ok(steps)
}

/// The rules for one field, and the plans for the fields below it.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Each rule for this field has the holder version that it is limited to. The first that applies wins.
    rules: Vec<(String, Arc<Rule>)>,
    keys: Vec<(String, Plan)>,
    any_key: Option<Box<Plan>>,
    any_item: Option<Box<Plan>>,
}

impl Plan {
    pub(super) fn insert(&mut self, path: &[PathStep], version: &str, rule: &Arc<Rule>) {
        let Some((step, rest)) = path.split_first() else {
            return self.rules.push((version.into(), rule.clone()));
        };
        // A named key inherits all that `*` leads to, so that the walk follows one branch only.
        match step {
            PathStep::AnyItem => self
                .any_item
                .get_or_insert_default()
                .insert(rest, version, rule),
            PathStep::AnyKey => {
                for (_, plan) in &mut self.keys {
                    plan.insert(rest, version, rule);
                }
                self.any_key
                    .get_or_insert_default()
                    .insert(rest, version, rule);
            }
            PathStep::Key(key) => {
                let index = self
                    .keys
                    .iter()
                    .position(|(known, _)| known == key)
                    .unwrap_or_else(|| {
                        self.keys.push((
                            key.clone(),
                            self.any_key.as_deref().cloned().unwrap_or_default(),
                        ));
                        self.keys.len() - 1
                    });
                self.keys[index].1.insert(rest, version, rule);
            }
        }
    }

    /// The rule for the field `node` of the object `root`, which is at `version`.
    pub fn rule_for(&self, node: Node<'_>, root: Node<'_>, version: &str) -> Option<&Rule> {
        self.rules_at(version).find(|rule| rule.applies(node, root))
    }

    /// The rules for this very field at that version of the holder, whatever their conditions.
    pub fn rules_at(&self, version: &str) -> impl Iterator<Item = &Rule> {
        let rules = self
            .rules
            .iter()
            .filter(move |(only_at, _)| only_at.is_empty() || only_at == version);
        rules.map(|(_, rule)| rule.as_ref())
    }

    pub fn below_key(&self, key: &str) -> Option<&Plan> {
        self.keys
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, plan)| plan)
            .or(self.any_key.as_deref())
    }

    pub fn below_item(&self) -> Option<&Plan> {
        self.any_item.as_deref()
    }
}
