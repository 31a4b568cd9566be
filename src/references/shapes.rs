//! Recognises references by their keys alone, in the fields of custom resources that no rule covers.

use super::{
    Holder, Keys, Origin, Reference,
    fields::{Found, read_lists},
};
use crate::{
    api::{Api, split_api_version},
    document::{Node, Type, json::UNREAD_KEY},
    knowledge::Role,
};

/// Records of the past, schemas, and data that is only passed on.
const UNREAD_KEYS: [&str; 14] = [
    "status",
    "managedFields",
    UNREAD_KEY,
    "fieldRef",
    "involvedObject",
    "regarding",
    "related",
    "resourceAttributes",
    "openAPIV3Schema",
    "values",
    "valuesObject",
    "valuesInline",
    "helmValues",
    "nodeSelector",
];
/// Maps whose keys are free, so that `group`, `version` and `kind` meet by chance.
const UNREAD_LAST_WORDS: [&str; 3] = ["labels", "annotations", "tags"];
const SELECTOR_STEMS: [&str; 11] = [
    "selector",
    "match",
    "exclu",
    "ignor",
    "patch",
    "allowed",
    "denied",
    "allowlist",
    "denylist",
    "whitelist",
    "blacklist",
];
/// Below these keys an object lists the APIs that it provides, not the APIs that it needs.
const PROVIDER_WORDS: [&str; 3] = ["owned", "provided", "provides"];
/// Starts of keys which say that all beside and below them is about another cluster.
const REMOTE_STEMS: [&str; 4] = [
    "kubeconfig",
    "clusterselector",
    "remotecluster",
    "targetcluster",
];

/// What the fields above make of a shape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Plain,
    Embedded,
    Selector,
    Off,
}

/// Every shape has at least one of these keys.
pub(super) fn is_telling_key(key: &[u8]) -> bool {
    matches!(key, b"kind" | b"resource" | b"apiGroups")
}

/// The stems are in lower case. Inlining makes their first letters constants that rule most texts out.
#[inline(always)]
fn starts_with_stem(text: &[u8], stems: &[&str]) -> bool {
    let initial = text.first().map(u8::to_ascii_lowercase);
    stems.iter().any(|stem| {
        initial == stem.bytes().next()
            && text
                .get(..stem.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(stem.as_bytes()))
    })
}

fn starts_word(key: &[u8], index: usize) -> bool {
    index == 0 || key[index].is_ascii_uppercase() || !key[index - 1].is_ascii_alphabetic()
}

/// The rest of a key from the start of each of its words, in camelCase or with separators.
fn word_starts(key: &str) -> impl Iterator<Item = &[u8]> {
    let key = key.as_bytes();
    (0..key.len())
        .filter(|index| starts_word(key, *index))
        .map(|index| &key[index..])
}

/// `group` is the holder's.
fn names_another_cluster(field: Node<'_>, group: &str) -> bool {
    match field.key() {
        "cluster" | "clusterRef" | "clusterRefs" => true,
        // Cluster API's objects name the cluster that they make, and refer to APIs in this one.
        "clusterName" => group != "cluster.x-k8s.io" && !group.ends_with(".cluster.x-k8s.io"),
        "server" => field.get("url").is_some(),
        key => starts_with_stem(key.as_bytes(), &REMOTE_STEMS),
    }
}

impl Context {
    pub fn of_custom_resource(holder: Holder<'_>) -> Self {
        let mut fields = holder
            .root
            .children()
            .chain(holder.root.children_at(&["spec"]));
        if fields.any(|field| names_another_cluster(field, holder.api.group)) {
            Self::Embedded
        } else {
            Self::Plain
        }
    }

    pub fn below(self, key: &str) -> Self {
        if key.is_empty() {
            return self;
        } else if self == Self::Off || UNREAD_KEYS.contains(&key) {
            return Self::Off;
        }
        let mut context = self;
        for rest in word_starts(key) {
            if UNREAD_LAST_WORDS
                .iter()
                .any(|word| rest.eq_ignore_ascii_case(word.as_bytes()))
            {
                return Self::Off;
            } else if starts_with_stem(rest, &SELECTOR_STEMS) {
                context = Self::Selector;
            } else if context == Self::Plain && starts_with_stem(rest, &PROVIDER_WORDS) {
                context = Self::Embedded;
            }
        }
        context
    }
}

#[derive(Default)]
struct Fields<'a> {
    api_version: Option<Node<'a>>,
    group: Option<Node<'a>>,
    version: Option<Node<'a>>,
    kind: Option<Node<'a>>,
    resource: Option<Node<'a>>,
    has_name: bool,
    has_api_groups: bool,
    has_object_body: bool,
    has_other_body: bool,
    has_container: bool,
    names_another_cluster: bool,
}

impl<'a> Fields<'a> {
    fn of(map: Node<'a>, holder_group: &str) -> Self {
        let mut fields = Self::default();
        for child in map.children() {
            fields.has_container |= child.is_container();
            match (child.key_bytes(), child.kind()) {
                (b"apiVersion", _) => fields.api_version = Some(child),
                (b"group" | b"apiGroup", _) => fields.group = Some(child),
                (b"version", _) => fields.version = Some(child),
                (b"kind", _) => fields.kind = Some(child),
                (b"resource", Type::Text) => fields.resource = Some(child),
                (b"name", _) => fields.has_name = true,
                (b"apiGroups", Type::List) => fields.has_api_groups = true,
                (b"metadata" | b"spec" | b"data", _) => fields.has_object_body = true,
                (_, kind) => {
                    fields.names_another_cluster |= names_another_cluster(child, holder_group);
                    if matches!(kind, Type::Map | Type::List) {
                        let points_away = ["Ref", "Refs", "Selector"]
                            .iter()
                            .any(|end| child.key().ends_with(end));
                        fields.has_other_body |= !points_away;
                    }
                }
            }
        }
        fields
    }

    fn is_whole_object(&self) -> bool {
        self.api_version.is_some()
            && self.kind.is_some()
            && (self.has_object_body || !self.has_name && self.has_other_body)
    }

    #[inline(always)]
    fn reference(&self) -> Option<(Api<&'a str>, Keys<'a>, Role)> {
        let named = self.kind.or(self.resource)?;
        let mut kind = plain_text(named).filter(|kind| !kind.is_empty())?;
        if self.kind.is_none() {
            kind = kind.split('/').next()?;
        }
        let keys = Keys {
            kind: named.key(),
            names_resource: self.kind.is_none(),
            ..Keys::default()
        };
        let own_group = self.group.filter(|group| group.as_str() != Some(""));
        let version = match self.api_version {
            // Beside a group, `apiVersion: v1` is the bare version.
            Some(node) if own_group.is_some() && !node.as_str()?.contains('/') => Some(node),
            Some(node) => {
                let text = plain_text(node).filter(|text| !text.is_empty())?;
                let (group, version) = split_api_version(text);
                if is_date(version) {
                    return None;
                }
                return Some((
                    Api {
                        group,
                        version,
                        kind,
                    },
                    Keys {
                        api_version: node.key(),
                        ..keys
                    },
                    Role::Target,
                ));
            }
            None => self.version,
        };
        let version = version.filter(|version| version.as_str() != Some(""));
        let keys = Keys {
            group: self.group?.key(),
            version: version.map_or("", Node::key),
            ..keys
        };
        let api = Api {
            group: plain_text(self.group?)?,
            version: version.map_or(Some(""), plain_text)?,
            kind,
        };
        let role = match version {
            Some(_) if !is_date(split_api_version(api.version).1) => Role::Target,
            None if self.kind.is_some() && !self.has_name => Role::Selector,
            None if self.kind.is_some() && own_group.is_some() => Role::Target,
            _ => return None,
        };
        Some((api, keys, role))
    }
}

/// Text without placeholders, wildcards or prose.
fn plain_text(node: Node<'_>) -> Option<&str> {
    node.as_str().filter(|text| {
        text.bytes()
            .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'.' | b'/' | b'-'))
    })
}

/// Cloud providers version their APIs like `2021-04-01` and `2021-04-01-preview`.
fn is_date(version: &str) -> bool {
    match version.as_bytes().split_at_checked(4) {
        Some((year, [b'-', ..])) => year.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

pub(super) struct Shape<'a> {
    map: Node<'a>,
    fields: Fields<'a>,
    context: Context,
}

impl<'a> Shape<'a> {
    /// `context` is the context for the value of the map's key.
    #[inline]
    pub fn of(map: Node<'a>, mut context: Context, holder_group: &str) -> Self {
        let fields = Fields::of(map, holder_group);
        if context == Context::Plain && (fields.is_whole_object() || fields.names_another_cluster) {
            context = Context::Embedded;
        }
        Self {
            map,
            fields,
            context,
        }
    }

    /// Returns `Off` if the map holds no list or map.
    pub fn context_inside(&self) -> Context {
        if self.fields.has_container {
            self.context
        } else {
            Context::Off
        }
    }

    /// The references that the map itself is.
    #[inline]
    pub fn references(&self) -> Found<'a> {
        if let Some((api, keys, role)) = self.fields.reference() {
            let role = match self.context {
                Context::Selector => Role::Selector,
                Context::Embedded if role == Role::Target => Role::Embedded,
                _ => role,
            };
            Found::One(Reference {
                keys,
                ..Reference::new(self.map, api, role, Origin::Shape)
            })
        } else if self.fields.has_api_groups {
            let keys = Keys {
                group: "apiGroups",
                kind: "kinds",
                ..Keys::default()
            };
            read_lists(self.map, keys, Role::Selector, Origin::Shape)
        } else {
            Found::Nothing
        }
    }
}
