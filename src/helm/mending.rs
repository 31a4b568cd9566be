//! Rewrites a stored manifest, so that Helm can read it on a cluster that has moved on.

use serde_json::Value;

use super::RecordError;
use crate::{
    api::Api,
    catalog::{Catalog, history, suggest::suggest},
    document::{
        MAX_NODES_IN_OBJECT,
        stream::{self, Chunk, Object},
    },
};

/// What becomes of an object whose API is not served.
#[derive(Clone, Debug, PartialEq)]
pub enum Treatment {
    /// The same stored object is served at this `apiVersion`.
    Move(String),
    /// Its kind is gone, and so is the object.
    Drop,
    /// It may still exist, behind a CRD or an APIService that is out of order.
    CannotTell,
}

/// One object that needs mending.
#[derive(Debug)]
pub struct Mend {
    pub api: Api,
    pub name: String,
    pub treatment: Treatment,
}

/// A manifest with served APIs only, unless one of its mends is [`Treatment::CannotTell`].
#[derive(Debug, Default)]
pub struct Mended {
    pub manifest: String,
    pub mends: Vec<Mend>,
}

/// None if the API is served.
fn treatment(api: Api<&str>, catalog: &Catalog) -> Option<Treatment> {
    // Helm's mapper takes a kind in lower case too.
    let mut namesakes = catalog.kinds_called(api.kind).iter();
    let own =
        namesakes.find(|kind| kind.group == api.group && kind.name.eq_ignore_ascii_case(api.kind));
    if api.version.is_empty()
        || api.kind.is_empty()
        || own.is_some_and(|kind| kind.serving(api.version).is_some())
    {
        return None;
    }
    if catalog.is_unanswered(Api { version: "", ..api }) {
        return Some(Treatment::CannotTell);
    }
    if let Some(kind) = own {
        let version = kind.best_version_for(api.version).or(kind.best_version());
        return Some(version.map_or(Treatment::CannotTell, |version| {
            Treatment::Move(kind.at(version).api_version())
        }));
    }
    // Only built-in kinds have moved between groups with their objects.
    let successor = history::matching(api)
        .next()
        .and_then(|_| suggest(api, catalog));
    Some(successor.map_or(Treatment::Drop, |successor| {
        Treatment::Move(successor.api().api_version())
    }))
}

/// Leaves each document as it is, but for those with an API that `catalog` does not serve.
pub fn mend(manifest: &str, catalog: &Catalog) -> Result<Mended, RecordError> {
    let mut mended = Mended::default();
    let mut copied = 0;
    for chunk in stream::split(manifest) {
        if let Some(text) = mend_document(chunk, catalog, &mut mended.mends)? {
            mended.manifest += &manifest[copied..chunk.offset];
            mended.manifest += &text;
            copied = chunk.offset + chunk.text.len();
        }
    }
    mended.manifest += &manifest[copied..];
    Ok(mended)
}

/// None if it needs no change.
fn mend_document(
    chunk: Chunk<'_>,
    catalog: &Catalog,
    mends: &mut Vec<Mend>,
) -> Result<Option<String>, RecordError> {
    let document = chunk
        .parse(MAX_NODES_IN_OBJECT)
        .map_err(|_| RecordError::Yaml)?;
    let mut objects = Vec::new();
    for object in stream::objects(&document) {
        let api = Api::new(object.api_version, object.kind);
        let treatment = treatment(api, catalog);
        mends.extend(treatment.clone().map(|treatment| Mend {
            api: api.owned(),
            name: object.root.text_at(&["metadata", "name"]).into(),
            treatment,
        }));
        objects.push((object, treatment));
    }
    if objects.iter().all(|(_, treatment)| treatment.is_none()) {
        return Ok(None);
    }

    if let [(object, Some(Treatment::Move(api_version)))] = objects.as_slice()
        && let Some(field) = object.root.get("apiVersion")
        && chunk
            .text
            .get(field.span())
            .is_some_and(|written| written.trim_matches(['"', '\'']) == object.api_version)
    {
        let mut text = chunk.text.to_owned();
        let value = text[field.span()].replace(object.api_version, api_version);
        text.replace_range(field.span(), &value);
        return Ok(Some(text));
    }
    if !document.root().is_shallow() {
        return Err(RecordError::TooLargeToOpen);
    }
    Ok(Some(written_anew(&objects)))
}

/// The objects that stay, each as a document of its own.
fn written_anew(objects: &[(Object<'_>, Option<Treatment>)]) -> String {
    let mut text = String::new();
    for (object, treatment) in objects {
        let api_version = match treatment {
            Some(Treatment::Drop) => continue,
            Some(Treatment::Move(api_version)) => api_version,
            Some(Treatment::CannotTell) | None => object.api_version,
        };
        if let Value::Object(mut fields) = object.root.to_plain() {
            fields.insert("apiVersion".into(), api_version.into());
            fields.insert("kind".into(), object.kind.into());
            text += &format!("---\n{}\n", Value::Object(fields));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{helm::visit_manifest, testing::crd};

    fn catalog() -> Catalog {
        let carts = crd("shop.example.org", "Cart", "v1", "", "");
        Catalog::new(history::inventory(34).with_crds([carts]))
    }

    #[test]
    fn only_the_api_version_changes_and_a_kind_that_is_gone_goes() {
        let manifest = "---\n# Source: a\napiVersion: 'extensions/v1beta1' # old\nkind: Ingress\n\
            ---\napiVersion: policy/v1beta1\nkind: PodSecurityPolicy\n\
            ---\nkind: Cart\napiVersion: shop.example.org/v1beta1\nnote: shop.example.org/v1beta1\n\
            ---\napiVersion: other.example.org/v1\nkind: Cart\n\
            ---\napiVersion: autoscaling/v2beta1\nkind: HorizontalPodAutoscaler\n";
        assert_eq!(
            mend(manifest, &catalog()).unwrap().manifest,
            "---\n# Source: a\napiVersion: 'networking.k8s.io/v1' # old\nkind: Ingress\n---\n\
            ---\nkind: Cart\napiVersion: shop.example.org/v1\nnote: shop.example.org/v1beta1\n---\n\
            ---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n"
        );
    }

    #[test]
    fn the_items_of_a_list_are_mended_one_by_one() {
        let manifest = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: batch/v1beta1, kind: CronJob}\n\
            - {apiVersion: policy/v1beta1, kind: PodSecurityPolicy}\n- {apiVersion: v1, kind: Service}\n";
        let mut apis = Vec::new();
        let mended = mend(manifest, &catalog()).unwrap();
        visit_manifest(&mended.manifest, |object| apis.push(object.api.to_string())).unwrap();
        assert_eq!(apis, ["batch/v1 CronJob", "v1 Service"]);
        assert!(mend(&mended.manifest, &catalog()).unwrap().mends.is_empty());
    }

    #[test]
    fn what_may_only_be_out_of_reach_is_not_dropped() {
        let mut inventory = history::inventory(34);
        inventory.unanswered.insert("far.example.org/v1".into());
        let mended = mend(
            "{apiVersion: far.example.org/v1, kind: Thing}",
            &Catalog::new(inventory),
        );
        assert_eq!(mended.unwrap().mends[0].treatment, Treatment::CannotTell);
    }
}
