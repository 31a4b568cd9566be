//! References that are one piece of text, such as `apps/v1/Deployment`, in a grammar that a rule gives.

use serde::Deserialize;

use super::{
    Origin, Reference, Rule,
    fields::{is_templated, is_wildcard},
};
use crate::{
    api::{ANY_GROUP, Api, version},
    document::Node,
};

const PLACES: [&str; 4] = ["group", "version", "kind", "subresource"];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TextForms {
    /// Such as `version/kind`. The first that fits is taken.
    pub forms: Vec<String>,
    /// The last piece is split at dots as well.
    #[serde(default)]
    dots_in_last_piece: bool,
}

impl TextForms {
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        let is_form = |form: &String| {
            form.contains("kind") && form.split('/').all(|place| PLACES.contains(&place))
        };
        let is_valid = !self.forms.is_empty() && self.forms.iter().all(is_form);
        is_valid.then_some(()).ok_or(
            "each text form joins group, version, kind and subresource with /, and has a kind",
        )
    }

    /// A map stands for its `apiVersion` and `kind` joined with a slash.
    pub(super) fn read<'a>(&self, rule: &'a Rule, node: Node<'a>) -> Option<Reference<'a>> {
        let field = |key: &Option<String>| key.as_deref().map_or("", |key| node.text_at(&[key]));
        let (prefix, text) = node.as_str().map_or(
            (field(&rule.fields.api_version), field(&rule.fields.kind)),
            |t| ("", t),
        );
        if text.is_empty() || is_templated(prefix) || is_templated(text) {
            return None;
        }
        let most = PLACES.len() + 1;
        let mut pieces: Vec<&str> = prefix
            .split_terminator('/')
            .chain(text.split('/'))
            .take(most)
            .collect();
        if let Some(last) = pieces.pop_if(|_| self.dots_in_last_piece) {
            pieces.extend(last.split('.').take(most));
        }
        let Some([group, version, kind, subresource]) =
            self.forms.iter().find_map(|form| fit(form, &pieces))
        else {
            return Some(Reference::malformed(
                node,
                text,
                rule.role,
                Origin::Rule(rule),
            ));
        };
        let group = if group.is_empty() || is_wildcard(group) {
            ANY_GROUP
        } else {
            group
        };
        let [version, kind] =
            [version, kind].map(|piece| if is_wildcard(piece) { "" } else { piece });
        let reference = Reference::new(
            node,
            Api {
                group,
                version,
                kind,
            },
            rule.role,
            Origin::Rule(rule),
        );
        (group != ANY_GROUP || !kind.is_empty()).then_some(Reference {
            subresource,
            ..reference
        })
    }
}

/// The pieces in the order of [`PLACES`], if they fit the form.
fn fit<'a>(form: &str, pieces: &[&'a str]) -> Option<[&'a str; 4]> {
    if form.split('/').count() != pieces.len() {
        return None;
    }
    let mut parts = [""; 4];
    for (place, piece) in form.split('/').zip(pieces) {
        parts[PLACES.iter().position(|known| *known == place)?] = piece;
    }
    let [group, version, kind, _] = parts;
    // After a group, nothing but a version can stand, however it is spelled.
    let has_version = !form.contains("version")
        || !group.is_empty()
        || version == "*"
        || version::is_version(version);
    // `*/status` is a subresource of any kind, not a kind at any version.
    let is_subresource =
        pieces.len() == 2 && version == "*" && kind.starts_with(|c: char| c.is_ascii_lowercase());
    (has_version && !is_subresource).then_some(parts)
}
