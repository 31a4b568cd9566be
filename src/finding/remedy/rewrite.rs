//! The edits that make a reference name another API, under the keys that it uses.

use crate::{
    api::{ANY_GROUP, Api},
    references::{Origin, Reference},
};

/// How to change a reference.
pub enum Rewrite {
    Fields(Vec<Edit>),
    /// The reference is one piece of text, and should be this.
    Text(String),
    /// The reference has no field that could say this.
    Name(Api),
}

/// A new value for one key of a reference.
pub struct Edit {
    pub key: String,
    pub value: String,
    /// The key holds a list, of which the value is one item.
    pub is_item: bool,
}

impl Rewrite {
    pub fn of(reference: &Reference<'_>, target: Api<&str>) -> Self {
        if let Some(text) = as_text(reference, target) {
            return Self::Text(text);
        }
        let edits = edits(reference, target);
        if edits.is_empty() {
            Self::Name(target.owned())
        } else {
            Self::Fields(edits)
        }
    }
}

fn as_text(reference: &Reference<'_>, target: Api<&str>) -> Option<String> {
    let written = reference.api;
    let version = if written.version.is_empty() {
        ""
    } else {
        target.version
    };
    if matches!(reference.origin, Origin::Annotation) {
        return Some(Api { version, ..target }.item());
    }

    let forms = reference.rule()?.text.as_ref()?;
    let pieces = forms.split("", reference.node.as_str()?);
    if let Some(pieces) = pieces.filter(|pieces| pieces.names_resource || pieces.form.contains('.'))
    {
        return pieces.dotted(target);
    }
    let group = if written.group == ANY_GROUP {
        ""
    } else {
        target.group
    };
    let version = if version.is_empty() && !group.is_empty() {
        "*"
    } else {
        version
    };
    let mut pieces = vec![group, version, target.kind, reference.subresource];
    pieces.retain(|piece| !piece.is_empty());
    let text = pieces.join("/");
    forms.split("", &text).is_some().then_some(text)
}

fn edits(reference: &Reference<'_>, target: Api<&str>) -> Vec<Edit> {
    let (written, keys) = (reference.api, reference.keys);
    let (old_api_version, new_api_version) = (written.api_version(), target.api_version());

    // A rule may allow both spellings, and the reference has one of them.
    let has_group_field = !keys.group.is_empty() && reference.node.get(keys.group).is_some();
    let mut changes = Vec::new();
    if !keys.api_version.is_empty() && !has_group_field {
        changes.push((
            keys.api_version,
            old_api_version.as_str(),
            new_api_version.as_str(),
        ));
    } else {
        // A list that allows any group or any version already allows the right one.
        if !keys.are_lists || written.group != ANY_GROUP {
            changes.push((keys.group, written.group, target.group));
        }
        if !keys.are_lists || !written.version.is_empty() {
            changes.push((keys.version, written.version, target.version));
        }
    }
    if !reference.names_resource() {
        changes.push((keys.kind, written.kind, target.kind));
    }

    changes.retain(|(key, old, new)| !key.is_empty() && old != new);
    changes
        .into_iter()
        .map(|(key, _, value)| Edit {
            key: key.into(),
            value: value.into(),
            is_item: keys.are_lists,
        })
        .collect()
}
