//! Finds the fields of a CRD's schema that look like references, and tells what would judge each.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Holder, Origin};
use crate::{
    api::Api,
    catalog::{
        Kind,
        fields::{Field, Place},
    },
    document::json,
    knowledge::{Plan, Role, RuleSet},
};

/// With `kind`, any of these makes a reference of a map.
const COMPANIONS: [&str; 6] = [
    "apiVersion",
    "group",
    "apiGroup",
    "version",
    "name",
    "namespace",
];

/// What judges a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Cover {
    Rules(BTreeSet<String>),
    /// The field is detected by its shape, with this role.
    Shape(Role),
    Nothing,
}

/// A field that looks like a reference.
#[derive(Debug)]
pub struct Candidate {
    /// The path is spelled as in a rule.
    pub path: String,
    /// As a rule's `fields`: the key that holds each part.
    pub keys: BTreeMap<&'static str, String>,
    /// Each key holds a list.
    pub are_lists: bool,
    pub cover: Cover,
}

#[derive(Clone)]
struct Position<'a> {
    steps: Vec<Place<'a>>,
    plan: Option<&'a Plan>,
    /// These are the rules of the nearest enclosing field that has any, since a rule owns all below it.
    rules: BTreeSet<String>,
}

struct Survey<'a> {
    holder: Api<&'a str>,
    rules: &'a RuleSet,
    found: BTreeMap<String, Candidate>,
}

/// Returns the candidates of all served versions, sorted by path, or None if no schema is known.
pub fn candidates(kind: &Kind, rules: &RuleSet) -> Option<Vec<Candidate>> {
    let mut found = None;
    for version in kind.served() {
        let Some(fields) = &version.fields else {
            continue;
        };
        let holder = kind.at(&version.name);
        let mut survey = Survey {
            holder,
            rules,
            found: found.unwrap_or_default(),
        };
        let top = Position {
            steps: Vec::new(),
            plan: Some(rules.plan(holder)),
            rules: BTreeSet::new(),
        };
        for field in fields.root().children() {
            if !matches!(field.place(), Place::Property("metadata" | "status")) {
                survey.visit(field, &survey.below(&top, field.place()));
            }
        }
        found = Some(survey.found);
    }
    Some(found?.into_values().collect())
}

/// Whether a property is a map, or a list of maps, and so no part of an API's name.
fn has_fields_below(field: Field<'_>, name: &str) -> bool {
    let own = field
        .children()
        .filter(|child| child.place() == Place::Property(name));
    let mut with_items = own.flat_map(|child| child.children().chain([child]));
    with_items.any(|below| below.names().next().is_some())
}

/// The keys of a map that name an API together, each set with whether its keys hold lists.
fn references_in(field: Field<'_>) -> Vec<(BTreeMap<&'static str, String>, bool)> {
    let names: Vec<&str> = field
        .names()
        .filter(|name| !has_fields_below(field, name))
        .collect();
    let pick = |parts: &[(&'static str, &[&str])], prefix: &str| {
        let mut keys = BTreeMap::new();
        for (part, spellings) in parts {
            let is_spelling = |name: &&&str| {
                let rest = name.strip_prefix(prefix).unwrap_or_default();
                spellings
                    .iter()
                    .any(|spelling| rest.eq_ignore_ascii_case(spelling))
            };
            keys.extend(
                names
                    .iter()
                    .find(is_spelling)
                    .map(|name| (*part, (*name).to_owned())),
            );
        }
        keys
    };
    let single: [(&str, &[&str]); 4] = [
        ("apiVersion", &["apiVersion"]),
        ("group", &["group", "apiGroup"]),
        ("version", &["version"]),
        ("kind", &["kind"]),
    ];
    let lists: [(&str, &[&str]); 3] = [
        ("group", &["groups", "apiGroups"]),
        ("version", &["versions", "apiVersions"]),
        ("kind", &["kinds"]),
    ];

    let mut references = Vec::new();
    for (parts, resource, are_lists) in [
        (&single[..], "resource", false),
        (&lists[..], "resources", true),
    ] {
        let mut keys = pick(parts, "");
        let has_group = keys.contains_key("group") || keys.contains_key("apiVersion");
        let is_reference = if keys.contains_key("kind") {
            are_lists || names.iter().any(|name| COMPANIONS.contains(name))
        } else {
            keys.insert("resource", resource.into());
            has_group && names.contains(&resource)
        };
        references.extend(is_reference.then_some((keys, are_lists)));
    }
    for prefix in names.iter().filter_map(|name| name.strip_suffix("Kind")) {
        references.push((pick(&single, prefix), false));
    }
    if field.is_resource() && references.is_empty() {
        references.push((
            ["apiVersion", "kind"].map(|key| (key, key.into())).into(),
            false,
        ));
    }
    references
}

fn path_of(steps: &[Place<'_>]) -> String {
    let is_plain = |key: &str| {
        key.bytes()
            .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-'))
    };
    let mut path = String::new();
    for step in steps {
        match step {
            Place::Items => path += "[]",
            Place::Property(key) if is_plain(key) => path.extend([".", key]),
            Place::Property(_) | Place::Values => path += ".*",
        }
    }
    path.trim_start_matches('.').into()
}

impl<'a> Survey<'a> {
    fn below(&self, position: &Position<'a>, place: Place<'a>) -> Position<'a> {
        let plan = position.plan.and_then(|plan| match place {
            Place::Items => plan.below_item(),
            Place::Values => plan.below_key("*"),
            Place::Property(key) => plan.below_key(key),
        });
        let own = plan
            .into_iter()
            .flat_map(|plan| plan.rules_at(self.holder.version));
        let own: BTreeSet<String> = own.map(|rule| rule.name.clone()).collect();
        Position {
            steps: [&position.steps[..], &[place]].concat(),
            plan,
            rules: if own.is_empty() {
                position.rules.clone()
            } else {
                own
            },
        }
    }

    fn visit(&mut self, field: Field<'a>, position: &Position<'a>) {
        for (keys, are_lists) in references_in(field) {
            let key = keys
                .get("kind")
                .or(keys.get("resource"))
                .map_or("", String::as_str);
            let at_key = field
                .children()
                .find(|child| child.place() == Place::Property(key));
            // A rule's path may end at the key of the kind.
            let at_key = at_key.map_or_else(
                || position.clone(),
                |child| self.below(position, child.place()),
            );
            let cover = if at_key.rules.is_empty() {
                self.by_shape(&position.steps, &keys, are_lists, field)
            } else {
                Cover::Rules(at_key.rules)
            };
            let path = path_of(if key.ends_with("Kind") {
                &at_key.steps
            } else {
                &position.steps
            });
            self.found
                .entry(format!("{path} {key}"))
                .or_insert(Candidate {
                    path,
                    keys,
                    are_lists,
                    cover,
                });
        }
        for child in field.children() {
            self.visit(child, &self.below(position, child.place()));
        }
    }

    /// Asks the real walk, about an object that has nothing but this field.
    fn by_shape(
        &self,
        steps: &[Place<'_>],
        keys: &BTreeMap<&str, String>,
        are_lists: bool,
        field: Field<'_>,
    ) -> Cover {
        let mut sample = json!({});
        for (part, key) in keys {
            let value = match *part {
                "apiVersion" => "example.org/v1",
                "group" => "example.org",
                "version" => "v1",
                _ => "Thing",
            };
            sample[key] = if are_lists {
                json!([value])
            } else {
                json!(value)
            };
        }
        for key in field
            .names()
            .filter(|key| matches!(*key, "name" | "metadata" | "spec"))
        {
            sample[key] = "x".into();
        }
        if field.is_resource() {
            sample["metadata"] = json!({});
        }
        let object = steps.iter().rev().fold(sample, |inner, step| match step {
            Place::Items => Value::Array(vec![inner]),
            Place::Values => json!({"any": inner}),
            Place::Property(key) => json!({*key: inner}),
        });

        let Ok(document) = json::parse(&object.to_string()) else {
            return Cover::Nothing;
        };
        let holder = Holder {
            api: self.holder,
            root: document.root(),
        };
        let shape = super::find(holder, self.rules)
            .find(|reference| matches!(reference.origin, Origin::Shape));
        shape.map_or(Cover::Nothing, |reference| Cover::Shape(reference.role))
    }
}
