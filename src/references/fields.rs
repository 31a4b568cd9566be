//! Reads a reference from the fields that a rule names.

use std::sync::Arc;

use super::{Choices, Keys, Origin, Reference, Role, Rule, Sink, rule::Parts};
use crate::{
    api::{ANY_GROUP, Api, split_api_version},
    document::{Node, Type},
};

/// Whether something will still fill the value in.
pub(super) fn is_templated(text: &str) -> bool {
    text.contains(['{', '$'])
        && ["{{", "${", "$("]
            .iter()
            .any(|opening| text.contains(opening))
}

pub(super) fn is_wildcard(text: &str) -> bool {
    text.contains(['*', '?'])
}

impl Parts {
    fn keys(&self) -> Keys<'_> {
        let [api_version, group, version, kind] =
            [&self.api_version, &self.group, &self.version, &self.kind]
                .map(|key| key.as_deref().unwrap_or_default());
        Keys {
            api_version,
            group,
            version,
            kind,
        }
    }
}

pub(super) fn read<'a>(rule: &'a Rule, node: Node<'a>, sink: Sink<'_, 'a>) {
    let (keys, origin) = (rule.fields.keys(), Origin::Rule(rule));
    if let Some(forms) = &rule.text {
        forms.read(rule, node).into_iter().for_each(sink);
    } else if rule.lists {
        read_lists(node, keys, rule.role, origin, sink);
    } else if let Some(api) = read_single(rule, node) {
        sink(Reference {
            keys,
            ..Reference::new(node, api, rule.role, origin)
        });
    }
}

fn read_single<'a>(rule: &'a Rule, node: Node<'a>) -> Option<Api<&'a str>> {
    // The outer None is a value that we cannot judge, the inner one an absent value.
    let part = |key: &Option<String>, default: &'a Option<String>| -> Option<Option<&'a str>> {
        match key
            .as_deref()
            .and_then(|key| node.get(key))
            .map(Node::as_str)
        {
            None => Some(default.as_deref()),
            Some(Some("")) if rule.default_when_empty => Some(default.as_deref()),
            Some(text) => text.filter(|text| !is_templated(text)).map(Some),
        }
    };
    let (fields, defaults) = (&rule.fields, &rule.defaults);
    if rule.optional
        && [&fields.api_version, &fields.group, &fields.kind]
            .into_iter()
            .flatten()
            .all(|key| node.get(key).is_none())
    {
        return None;
    }
    let kind = part(&fields.kind, &defaults.kind)?
        .filter(|kind| !kind.is_empty() && node.kind() == Type::Map)?;
    let (group, version) = match part(&fields.api_version, &defaults.api_version)? {
        Some(api_version) if !api_version.is_empty() => split_api_version(api_version),
        _ => (
            part(&fields.group, &defaults.group)?.unwrap_or_default(),
            part(&fields.version, &defaults.version)?.unwrap_or_default(),
        ),
    };
    let matches_many =
        rule.role == Role::Selector && [group, version, kind].into_iter().any(is_wildcard);
    (!matches_many).then_some(Api {
        group,
        version,
        kind,
    })
}

/// One reference for each listed kind, which any of the listed groups and versions may serve.
pub(super) fn read_lists<'a>(
    node: Node<'a>,
    keys: Keys<'a>,
    role: Role,
    origin: Origin<'a>,
    sink: Sink<'_, 'a>,
) {
    let is_open = |text: &str| is_wildcard(text) || is_templated(text);
    let listed = |key| {
        if node.texts_at(&[key]).any(is_open) {
            Vec::new()
        } else {
            node.texts_at(&[key]).collect()
        }
    };
    let (groups, versions) = (listed(keys.group), listed(keys.version));
    let (group, version) = (
        *groups.first().unwrap_or(&ANY_GROUP),
        *versions.first().unwrap_or(&""),
    );
    let choices = (groups.len() > 1 || versions.len() > 1).then(|| {
        Arc::new(Choices {
            groups: groups.into_iter().collect(),
            versions: versions.into_iter().collect(),
        })
    });
    for item in node.children_at(&[keys.kind]) {
        if let Some(kind) = item
            .as_str()
            .filter(|kind| !kind.is_empty() && !is_open(kind))
        {
            sink(Reference {
                choices: choices.clone(),
                ..Reference::new(
                    item,
                    Api {
                        group,
                        version,
                        kind,
                    },
                    role,
                    origin,
                )
            });
        }
    }
}
