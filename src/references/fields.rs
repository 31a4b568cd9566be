//! Reads a reference from the fields that a rule names.

use std::sync::Arc;

use super::{Choices, Keys, Origin, Reference};
use crate::{
    api::{ANY_GROUP, Api, split_api_version},
    document::{Children, Node, Type},
    knowledge::{Role, Rule, rule::Parts, text_forms::TextForms},
};

pub(super) enum Found<'a> {
    Nothing,
    One(Reference<'a>),
    Listed(ListedKinds<'a>),
}

/// One reference for each listed kind, which any of the listed groups and versions may serve.
pub(super) struct ListedKinds<'a> {
    kinds: Children<'a>,
    /// The listed references share everything but the node and the kind.
    model: Reference<'a>,
}

impl<'a> Iterator for ListedKinds<'a> {
    type Item = Reference<'a>;

    fn next(&mut self) -> Option<Reference<'a>> {
        loop {
            let node = self.kinds.next()?;
            let kind = without_subresource(node.as_str().unwrap_or_default(), self.model.keys);
            if !kind.is_empty() && !is_open(kind) {
                return Some(Reference {
                    node,
                    api: Api {
                        kind,
                        ..self.model.api
                    },
                    ..self.model.clone()
                });
            }
        }
    }
}

/// Whether something will still fill the value in.
fn is_templated(text: &str) -> bool {
    text.contains(['{', '$'])
        && ["{{", "${", "$("]
            .iter()
            .any(|opening| text.contains(opening))
}

fn is_wildcard(text: &str) -> bool {
    text.contains(['*', '?'])
}

/// Whether the text may stand for anything.
fn is_open(text: &str) -> bool {
    is_wildcard(text) || is_templated(text)
}

/// `deployments/scale` needs `deployments`.
fn without_subresource<'a>(kind: &'a str, keys: Keys<'_>) -> &'a str {
    match kind.split_once('/') {
        Some((resource, _)) if keys.names_resource => resource,
        _ => kind,
    }
}

fn keys_of(rule: &Rule) -> Keys<'_> {
    let fields = &rule.fields;
    Keys {
        api_version: fields.api_version.as_deref().unwrap_or_default(),
        group: fields.group.as_deref().unwrap_or_default(),
        version: fields.version.as_deref().unwrap_or_default(),
        kind: fields.kind_or_resource().unwrap_or_default(),
        are_lists: false,
        names_resource: rule.names_resource(),
    }
}

/// The references in a field that the rule applies to.
pub(super) fn read<'a>(rule: &'a Rule, node: Node<'a>) -> Found<'a> {
    let (keys, origin) = (keys_of(rule), Origin::Rule(rule));
    if rule.only_silences() {
        return Found::Nothing;
    }
    if let Some(forms) = &rule.text {
        return read_text(rule, forms, node).map_or(Found::Nothing, Found::One);
    }
    if rule.lists {
        return read_lists(node, keys, rule.role, origin);
    }
    // A path that ends at the kind itself means the keys beside it.
    let node = match node.parent() {
        Some(map) if !node.is_container() && node.key() == keys.kind => map,
        _ => node,
    };
    match read_single(rule, node) {
        Ok(mut api) => {
            api.kind = without_subresource(api.kind, keys);
            Found::One(Reference {
                keys,
                ..Reference::new(node, api, rule.role, origin)
            })
        }
        Err(CannotJudge) => Found::Nothing,
    }
}

/// The field is no reference, or not one that is settled yet.
struct CannotJudge;

/// One part of a reference, or else its default. None if there is neither.
fn part<'a>(
    rule: &Rule,
    node: Node<'a>,
    key: &Option<String>,
    default: &'a Option<String>,
) -> Result<Option<&'a str>, CannotJudge> {
    let Some(field) = key.as_deref().and_then(|key| node.get(key)) else {
        return Ok(default.as_deref());
    };
    match field.as_str() {
        Some("") if rule.default_when_empty => Ok(default.as_deref()),
        Some(text) if !is_templated(text) => Ok(Some(text)),
        _ => Err(CannotJudge),
    }
}

fn has_any_field(fields: &Parts, node: Node<'_>) -> bool {
    [
        &fields.api_version,
        &fields.group,
        &fields.kind,
        &fields.resource,
    ]
    .into_iter()
    .flatten()
    .any(|key| node.get(key).is_some())
}

fn read_single<'a>(rule: &'a Rule, node: Node<'a>) -> Result<Api<&'a str>, CannotJudge> {
    let (fields, defaults) = (&rule.fields, &rule.defaults);
    if node.kind() != Type::Map || rule.optional && !has_any_field(fields, node) {
        return Err(CannotJudge);
    }
    let kind = part(rule, node, &fields.kind, &defaults.kind)?
        .or(part(rule, node, &fields.resource, &defaults.resource)?)
        .unwrap_or_default();
    let (group, version) = match part(rule, node, &fields.api_version, &defaults.api_version)? {
        Some(api_version) if !api_version.is_empty() => split_api_version(api_version),
        _ => (
            part(rule, node, &fields.group, &defaults.group)?.unwrap_or_default(),
            part(rule, node, &fields.version, &defaults.version)?.unwrap_or_default(),
        ),
    };
    let matches_many =
        rule.role == Role::Selector && [group, version, kind].into_iter().any(is_wildcard);
    if kind.is_empty() || matches_many {
        return Err(CannotJudge);
    }
    Ok(Api {
        group,
        version,
        kind,
    })
}

/// A map stands for its `apiVersion` and `kind`, joined with a slash.
fn read_text<'a>(rule: &'a Rule, forms: &'a TextForms, node: Node<'a>) -> Option<Reference<'a>> {
    let keys = keys_of(rule);
    let (prefix, text) = match node.as_str() {
        Some(text) => ("", text),
        None => (
            node.text_at(&[keys.api_version]),
            node.text_at(&[keys.kind]),
        ),
    };
    if text.is_empty() || is_templated(prefix) || is_templated(text) {
        return None;
    }
    let Some(pieces) = forms.split(prefix, text) else {
        return Some(Reference::malformed(
            node,
            text,
            rule.role,
            Origin::Rule(rule),
        ));
    };
    let Api {
        group,
        version,
        kind,
    } = pieces.api;
    let api = Api {
        group: match group {
            "" => rule.defaults.group.as_deref().unwrap_or(ANY_GROUP),
            _ if is_wildcard(group) => ANY_GROUP,
            _ => group,
        },
        version: if is_wildcard(version) { "" } else { version },
        kind: if is_wildcard(kind) { "" } else { kind },
    };
    if api.group == ANY_GROUP && api.kind.is_empty() {
        return None;
    }
    let keys = if node.is_container() {
        keys
    } else {
        Keys::default()
    };
    Some(Reference {
        subresource: pieces.subresource,
        keys: Keys {
            names_resource: pieces.names_resource,
            ..keys
        },
        ..Reference::new(node, api, rule.role, Origin::Rule(rule))
    })
}

/// An empty result means that any value matches.
fn listed<'a>(node: Node<'a>, key: &str) -> Vec<&'a str> {
    if node.texts_at(&[key]).any(is_open) {
        return Vec::new();
    }
    node.texts_at(&[key]).collect()
}

/// The references in a map that lists groups, versions and kinds.
pub(super) fn read_lists<'a>(
    node: Node<'a>,
    keys: Keys<'a>,
    role: Role,
    origin: Origin<'a>,
) -> Found<'a> {
    let Some(kinds) = node.get(keys.kind) else {
        return Found::Nothing;
    };
    let (groups, versions) = (listed(node, keys.group), listed(node, keys.version));
    let api = Api {
        group: groups.first().copied().unwrap_or(ANY_GROUP),
        version: versions.first().copied().unwrap_or_default(),
        kind: "",
    };
    let mut model = Reference::new(node, api, role, origin);
    model.keys = Keys {
        api_version: "",
        are_lists: true,
        ..keys
    };
    if groups.len() > 1 || versions.len() > 1 {
        model.choices = Some(Arc::new(Choices {
            groups: groups.into_iter().collect(),
            versions: versions.into_iter().collect(),
        }));
    }
    Found::Listed(ListedKinds {
        kinds: kinds.children(),
        model,
    })
}
