//! References that are one piece of text, such as `apps/v1/Deployment`, in a grammar that a rule gives.

use serde::Deserialize;

use crate::api::{Api, version};

const MOST_PIECES: usize = 4;
/// These are kubectl's forms. The group comes last, since it has dots of its own.
const DOTTED_FORMS: [&str; 4] = [
    "kind.group",
    "kind.version.group",
    "resource.group",
    "resource.version.group",
];

/// The grammar of a reference that is one piece of text.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TextForms {
    /// The first form that fits, such as `version/kind`, is taken.
    pub forms: Vec<String>,
    /// The last piece is split at dots as well.
    #[serde(default)]
    dots_in_last_piece: bool,
}

/// A text, taken apart. What its form lacks is empty.
#[derive(Default)]
pub struct Pieces<'a> {
    pub form: &'a str,
    pub api: Api<&'a str>,
    pub subresource: &'a str,
    /// `api.kind` holds a plural.
    pub names_resource: bool,
}

impl TextForms {
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        if self.forms.is_empty() || !self.forms.iter().all(|form| is_form(form)) {
            return Err(
                "each text form joins group, version, kind and subresource with /, and has a kind; \
                 or it is kind.group or kind.version.group. A resource may stand for the kind",
            );
        }
        Ok(())
    }

    /// Takes `prefix/text` apart by the first form that fits.
    pub fn split<'a>(&'a self, prefix: &'a str, text: &'a str) -> Option<Pieces<'a>> {
        let most = MOST_PIECES + 1;
        let mut pieces: Vec<&str> = prefix
            .split_terminator('/')
            .chain(text.split('/'))
            .take(most)
            .collect();
        let is_one_piece = pieces.len() == 1;
        if self.dots_in_last_piece
            && let Some(last) = pieces.pop()
        {
            pieces.extend(last.split('.').take(most));
        }
        self.forms
            .iter()
            .find_map(|form| match form.split('.').count() {
                1 => fit(form, &pieces),
                count if is_one_piece => fit(form, &Vec::from_iter(text.splitn(count, '.'))),
                _ => None,
            })
    }
}

impl Pieces<'_> {
    /// The API in the same form, if that is a dotted one with a kind.
    pub fn dotted(&self, api: Api<&str>) -> Option<String> {
        let mut pieces = match self.form {
            "kind.group" => vec![api.kind, api.group],
            "kind.version.group" => vec![api.kind, api.version, api.group],
            _ => return None,
        };
        pieces.retain(|piece| !piece.is_empty());
        Some(pieces.join("."))
    }
}

fn fit<'a>(form: &'a str, texts: &[&'a str]) -> Option<Pieces<'a>> {
    let places = form.split(['/', '.']);
    if places.clone().count() != texts.len() {
        return None;
    }
    let mut pieces = Pieces {
        form,
        ..Pieces::default()
    };
    for (place, text) in places.zip(texts) {
        pieces.names_resource |= place == "resource";
        match place {
            "group" => pieces.api.group = text,
            "version" => pieces.api.version = text,
            "subresource" => pieces.subresource = text,
            _ => pieces.api.kind = text,
        }
    }
    let Api {
        group,
        version,
        kind,
    } = pieces.api;
    // After a group, nothing but a version can stand, however it is spelled.
    let follows_group = !group.is_empty() && !form.contains('.');
    let has_version = !form.contains("version")
        || follows_group
        || version == "*"
        || version::is_version(version);
    // `*/status` is a subresource of any kind, not a kind at any version.
    let is_subresource =
        texts.len() == 2 && version == "*" && kind.starts_with(|c: char| c.is_ascii_lowercase());
    (has_version && !is_subresource).then_some(pieces)
}

fn is_form(form: &str) -> bool {
    let is_kind = |place: &str| matches!(place, "kind" | "resource");
    let is_place =
        |place: &str| is_kind(place) || matches!(place, "group" | "version" | "subresource");
    DOTTED_FORMS.contains(&form) || form.split('/').any(is_kind) && form.split('/').all(is_place)
}
