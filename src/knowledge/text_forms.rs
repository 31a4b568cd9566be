//! References that are one piece of text, such as `apps/v1/Deployment`, in a grammar that a rule gives.

use serde::Deserialize;

use crate::api::version;

const PLACES: [&str; 4] = ["group", "version", "kind", "subresource"];

/// The grammar of a reference that is one piece of text.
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
    /// Finds the mistakes that the types let through.
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        if self.forms.is_empty() || !self.forms.iter().all(|form| is_form(form)) {
            return Err(
                "each text form joins group, version, kind and subresource with /, and has a kind",
            );
        }
        Ok(())
    }

    /// Group, version, kind and subresource, by the first form that fits `prefix/text`.
    pub fn split<'a>(&self, prefix: &'a str, text: &'a str) -> Option<[&'a str; 4]> {
        let most = PLACES.len() + 1;
        let mut pieces: Vec<&str> = prefix
            .split_terminator('/')
            .chain(text.split('/'))
            .take(most)
            .collect();
        if self.dots_in_last_piece
            && let Some(last) = pieces.pop()
        {
            pieces.extend(last.split('.').take(most));
        }
        self.forms.iter().find_map(|form| fit(form, &pieces))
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

fn is_form(form: &str) -> bool {
    form.contains("kind") && form.split('/').all(|place| PLACES.contains(&place))
}
