//! The format of a rule: how one field's reference is resolved. `docs/writing-rules.md` explains each key.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::text_forms::TextForms;
use crate::{
    api::{Api, Glob, Reason},
    document::{Node, Type, Value},
};

/// What a controller does with a reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The controller fails without it.
    #[default]
    Target,
    Owner,
    Requirement,
    /// An object that the controller will create in this cluster.
    Created,
    /// The field is a whole object whose destination is unknown.
    Embedded,
    Selector,
    /// The reference points into another cluster.
    Remote,
    /// The field is not a reference.
    Skip,
}

/// How a controller gets from a reference to a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Resolve {
    #[default]
    Exact,
    AnyVersion,
    /// The version comes from a label on the CRD.
    Contract,
    /// The plural is made from the kind by rule, without discovery.
    Guess,
    /// The plural is guessed without the rule that turns `y` into `ies`.
    GuessSimple,
}

impl Resolve {
    /// Whether the version that a reference names plays no part.
    pub fn ignores_version(self) -> bool {
        matches!(self, Self::AnyVersion | Self::Contract)
    }
}

/// Which wrong spellings of a kind the controller still understands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Case {
    #[default]
    Any,
    /// The kind may be all in lower case, as client-go's REST mapper allows.
    Mapper,
    Strict,
}

/// What a rule makes of one reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Deny,
    Warn,
    Silent,
}

/// One text for each part of a reference: its key, or its default.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Parts {
    pub api_version: Option<String>,
    pub group: Option<String>,
    pub version: Option<String>,
    pub kind: Option<String>,
    /// A reference by plural has this in place of `kind`.
    pub resource: Option<String>,
}

impl Parts {
    /// The kind, or the resource that stands for it.
    pub fn kind_or_resource(&self) -> Option<&str> {
        self.kind.as_deref().or(self.resource.as_deref())
    }
}

/// The labels that a controller reads from a CRD, in order.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Contract {
    /// Tells which generation of the controller is installed.
    pub if_served: Option<Api>,
    pub labels: Vec<String>,
}

/// Kinds whose CRD a controller makes from something that is applied with the holder.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct LateKinds {
    /// These kinds may be installed later in any group, and at any version.
    pub kinds: Vec<Glob>,
    /// Outside these groups, any kind may come later unless it is a typo of a served kind.
    pub except_in_groups: Vec<Glob>,
}

/// Fields, each with the patterns of which its value must match one.
pub type Conditions = BTreeMap<String, Vec<Glob>>;

/// How one controller resolves the references in some fields.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Rule {
    pub name: String,
    #[serde(default)]
    pub source: String,
    pub holders: Vec<String>,
    pub paths: Vec<String>,
    #[serde(default)]
    pub when: Conditions,
    #[serde(default)]
    pub unless: Conditions,
    #[serde(default)]
    pub role: Role,
    #[serde(default = "api_version_and_kind")]
    pub fields: Parts,
    /// Each field is a list, and every combination counts.
    #[serde(default)]
    pub lists: bool,
    /// The reference is one piece of text.
    pub text: Option<TextForms>,
    #[serde(default)]
    pub defaults: Parts,
    #[serde(default)]
    pub default_when_empty: bool,
    /// If none of the fields is set there is no reference, even with defaults.
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub resolve: Resolve,
    #[serde(default)]
    pub case: Case,
    /// The other names for the core group that work. Unless given, both `core` and `v1` may.
    pub core_aliases: Option<Vec<String>>,
    #[serde(default)]
    pub scale: bool,
    #[serde(default)]
    pub contract: Vec<Contract>,
    #[serde(default)]
    pub accepts: Vec<Api>,
    pub may_arrive_later: Option<LateKinds>,
    #[serde(default)]
    pub warn_only: bool,
    #[serde(default)]
    pub severity: BTreeMap<Reason, Severity>,
    #[serde(default)]
    pub advice: String,
    /// Stored config files may have this key, which has no effect.
    pub edition: Option<u32>,
}

fn api_version_and_kind() -> Parts {
    Parts {
        api_version: Some("apiVersion".into()),
        kind: Some("kind".into()),
        ..Parts::default()
    }
}

impl Rule {
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        if self.holders.is_empty() || self.paths.is_empty() {
            return Err("holders and paths must not be empty");
        }
        if self.fields.kind_or_resource().is_none() && self.defaults.kind_or_resource().is_none() {
            return Err("fields or defaults must give the kind");
        }
        let parts = [&self.fields, &self.defaults];
        if parts.iter().any(|parts| parts.kind.is_some())
            && parts.iter().any(|parts| parts.resource.is_some())
        {
            return Err("a reference has a kind or a resource, not both");
        }
        if self.resolve == Resolve::Contract && self.contract.is_empty() {
            return Err("`resolve: contract` needs `contract`");
        }
        if self.severity.get(&Reason::Unknown) == Some(&Severity::Deny) {
            return Err("`unknown` can never deny");
        }
        self.text.as_ref().map_or(Ok(()), TextForms::validate)
    }

    /// Whether the rule does nothing but turn off detection by shape.
    pub fn only_silences(&self) -> bool {
        matches!(self.role, Role::Skip | Role::Remote)
    }

    /// Whether its fields hold a plural in place of a kind.
    pub fn names_resource(&self) -> bool {
        self.fields.resource.is_some()
            || self.defaults.resource.is_some()
            || self.fields.kind.as_deref() == Some("resource")
    }

    /// Whether the conditions let the rule apply to the field `node` of the object `root`.
    pub(super) fn applies(&self, node: Node<'_>, root: Node<'_>) -> bool {
        self.when
            .iter()
            .all(|(path, patterns)| matches_any(locate(path, node, root), patterns))
            && !self
                .unless
                .iter()
                .any(|(path, patterns)| matches_any(locate(path, node, root), patterns))
    }
}

/// Follows `a.b` from the root, `./a` from the node, and `../a` from its parent.
fn locate<'a>(mut path: &str, mut node: Node<'a>, root: Node<'a>) -> Option<Node<'a>> {
    if !path.starts_with('.') {
        node = root;
    }
    while let Some(rest) = path.strip_prefix("../") {
        (path, node) = (rest, node.parent()?);
    }
    path.trim_start_matches("./")
        .split('.')
        .try_fold(node, Node::get)
}

fn matches_any(field: Option<Node<'_>>, patterns: &[Glob]) -> bool {
    let value = match field {
        None => "",
        Some(field) if field.kind() == Type::False => "false",
        Some(field) => field.as_str().unwrap_or("true"),
    };
    if let Some(Value::Integer(number)) = field.map(Node::value)
        && patterns
            .iter()
            .any(|pattern| pattern.matches(&number.to_string()))
    {
        return true;
    }
    patterns.iter().any(|pattern| pattern.matches(value))
}
