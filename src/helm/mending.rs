//! Rewrites a stored manifest, so that Helm can read it on a cluster that has moved on.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{RecordError, live_fields::release_fields};
use crate::{
    api::Api,
    catalog::{Catalog, CustomKinds, Kind, history, suggest::suggest},
    document::{
        Document, MAX_NODES_IN_OBJECT,
        stream::{self, Chunk, Object},
    },
};

#[derive(Debug, thiserror::Error)]
pub enum MendError {
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error(
        "{0} is not served, but its objects may still exist; fix its CRD or its APIService first"
    )]
    OutOfReach(String),
    #[error(
        "{0} is not served, and whether its objects still exist cannot be told without the right to list customresourcedefinitions"
    )]
    CrdsUnread(String),
    #[error("the cluster does not serve a successor of {0} yet; name an earlier --kube-version")]
    TooEarly(String),
    #[error(
        "the fields of {0} were renamed, and those of the field manager {1:?} cannot be told from the release's; \
         if the release may take them over, remove that manager's entry from metadata.managedFields"
    )]
    SharedFields(String, String),
}

/// What becomes of an object in the new revision.
#[derive(Clone, Debug, PartialEq)]
pub enum Treatment {
    /// The same stored object is served at this `apiVersion`.
    Move(String),
    /// Its kind is gone, and so is the object.
    DropKind,
    /// The object has been deleted.
    DropDeleted,
    /// This failed revision created it, and the new one takes it over.
    Adopt(u64),
    /// Only this failed revision has it, and the new one leaves that revision behind.
    LeaveBehind(u64),
}

#[derive(Debug)]
pub struct Mend {
    pub api: Api,
    pub name: String,
    pub treatment: Treatment,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub api: Api,
    /// The namespace is empty for a cluster-scoped kind.
    pub namespace: String,
    pub name: String,
}

impl Address {
    /// Whether both name one object, at whatever version.
    pub fn is_same_object(&self, other: &Self) -> bool {
        self.api.borrowed().is_same_kind(other.api.borrowed())
            && (&self.namespace, &self.name) == (&other.namespace, &other.name)
    }
}

/// One object of a stored manifest.
pub struct Recorded {
    /// This is the API as the manifest spells it.
    pub api: Api,
    pub name: String,
    /// The address is None if the kind is gone.
    pub address: Option<Address>,
    /// Whether Helm can read it as it is written.
    pub is_served: bool,
    fields: Value,
}

impl Recorded {
    pub fn mend(&self, treatment: Treatment) -> Mend {
        Mend {
            api: self.api.clone(),
            name: self.name.clone(),
            treatment,
        }
    }

    /// The object at its served version, with the values that it has in the cluster.
    fn as_live(&self, live: &Value) -> Result<Value, MendError> {
        release_fields(&self.fields, live).map_err(|manager| {
            MendError::SharedFields(format!("{} {}", self.api.kind, self.name), manager)
        })
    }

    /// A document to append to a manifest.
    pub fn to_document(&self, live: &Value) -> Result<String, MendError> {
        Ok(document_of(&self.as_live(live)?))
    }
}

pub struct Mender<'a> {
    pub now: &'a Catalog,
    /// This is what the cluster will serve after a planned upgrade, or the same as `now`.
    pub then: &'a Catalog,
    /// The namespace of the objects that name none.
    pub namespace: &'a str,
}

/// The objects that exist, among those that were looked up.
pub type LiveObjects = BTreeMap<Address, Value>;

impl Mender<'_> {
    /// Returns the kind that has the objects of `api`, or None if the objects are gone.
    fn kind_of(&self, api: Api<&str>) -> Result<Option<&Kind>, MendError> {
        // Helm's mapper takes a kind in lower case too.
        let mut namesakes = self.then.kinds_called(api.kind).iter();
        let own = namesakes
            .find(|kind| kind.group == api.group && kind.name.eq_ignore_ascii_case(api.kind));
        let is_served = own.is_some_and(|kind| kind.serving(api.version).is_some());
        if !is_served && self.now.is_unanswered(Api { version: "", ..api }) {
            return Err(MendError::OutOfReach(api.to_string()));
        }
        if let Some(kind) = own {
            return Ok(Some(kind));
        }
        // Only built-in kinds have moved between groups with their objects.
        if history::matching(api).next().is_some() {
            return Ok(suggest(api, self.then).map(|successor| successor.kind));
        }
        // Discovery does not list a CRD that serves no version.
        match self.now.inventory().custom_kinds {
            CustomKinds::FromCrds => Ok(None),
            _ => Err(MendError::CrdsUnread(api.to_string())),
        }
    }

    /// The version that is served both now and then: the written one, or else the best.
    fn version_of(&self, kind: &Kind, api: Api<&str>) -> Result<String, MendError> {
        let mut usable = kind.clone();
        usable
            .versions
            .retain(|version| self.now.serves(kind.at(&version.name)));
        if kind.group == api.group && usable.serving(api.version).is_some() {
            return Ok(api.version.into());
        }
        let best = usable.best_version_for(api.version);
        if history::is_builtin_group(&kind.group) {
            best.ok_or_else(|| MendError::TooEarly(api.to_string()))
        } else {
            best.or(usable.best_version())
                .ok_or_else(|| MendError::OutOfReach(api.to_string()))
        }
        .map(String::from)
    }

    fn recorded(&self, object: Object<'_>) -> Result<Recorded, MendError> {
        let api = Api::new(object.api_version, object.kind);
        let name = object.root.text_at(&["metadata", "name"]);
        let mut recorded = Recorded {
            api: api.owned(),
            name: name.into(),
            address: None,
            is_served: api.version.is_empty() || api.kind.is_empty(),
            fields: object.root.to_plain(),
        };
        if recorded.is_served {
            return Ok(recorded);
        }
        let Some(kind) = self.kind_of(api)? else {
            return Ok(recorded);
        };
        let version = self.version_of(kind, api)?;
        let namespace = match object.root.text_at(&["metadata", "namespace"]) {
            _ if !kind.namespaced => "",
            "" => self.namespace,
            written => written,
        };
        recorded.is_served = kind.group == api.group && version == api.version;
        recorded.address = Some(Address {
            api: kind.at(&version).owned(),
            namespace: namespace.into(),
            name: name.into(),
        });
        // The items of a List may leave their type to it.
        if let Some(fields) = recorded.fields.as_object_mut() {
            fields.insert("apiVersion".into(), kind.at(&version).api_version().into());
            fields.insert("kind".into(), object.kind.into());
        }
        Ok(recorded)
    }

    fn objects_in(&self, document: &Document) -> Result<Vec<Recorded>, MendError> {
        let objects = stream::objects(document).into_iter();
        objects.map(|object| self.recorded(object)).collect()
    }

    pub fn objects(&self, manifest: &str) -> Result<Vec<Recorded>, MendError> {
        let mut objects = Vec::new();
        for chunk in stream::split(manifest) {
            objects.extend(self.objects_in(&parse(chunk)?)?);
        }
        Ok(objects)
    }

    /// Rewrites the documents that have an API which is not served, and leaves the others as they
    /// are. `live` is None for a hook, whose object exists only while it runs.
    pub fn mend(
        &self,
        manifest: &mut String,
        live: Option<&LiveObjects>,
    ) -> Result<Vec<Mend>, MendError> {
        let mut mends = Vec::new();
        let mut mended = String::new();
        let mut copied = 0;
        for chunk in stream::split(manifest) {
            let document = parse(chunk)?;
            let objects = self.objects_in(&document)?;
            if objects.iter().all(|object| object.is_served) {
                continue;
            }
            let mut kept = Vec::new();
            for object in &objects {
                let (fields, treatment) = treat(object, live)?;
                kept.extend(fields);
                mends.extend(treatment.map(|treatment| object.mend(treatment)));
            }
            mended += &manifest[copied..chunk.offset];
            mended += &match (objects.as_slice(), kept.as_slice()) {
                ([object], [fields]) if object.fields == *fields => {
                    with_api_version(chunk, &document, fields)
                }
                _ => None,
            }
            .unwrap_or_else(|| kept.iter().map(document_of).collect());
            copied = chunk.offset + chunk.text.len();
        }
        *manifest = mended + &manifest[copied..];
        Ok(mends)
    }
}

fn parse(chunk: Chunk<'_>) -> Result<Document, RecordError> {
    let document = chunk
        .parse(MAX_NODES_IN_OBJECT)
        .map_err(|_| RecordError::Yaml)?;
    if !document.root().is_shallow() {
        return Err(RecordError::TooLargeToOpen);
    }
    Ok(document)
}

/// The object as the new revision has it, if at all, and what has changed.
fn treat(
    object: &Recorded,
    live: Option<&LiveObjects>,
) -> Result<(Option<Value>, Option<Treatment>), MendError> {
    if object.is_served {
        return Ok((Some(object.fields.clone()), None));
    }
    let Some(address) = &object.address else {
        return Ok((None, Some(Treatment::DropKind)));
    };
    let fields = match live.map(|live| live.get(address)) {
        None => object.fields.clone(),
        Some(Some(live)) => object.as_live(live)?,
        Some(None) => return Ok((None, Some(Treatment::DropDeleted))),
    };
    let api_version = address.api.borrowed().api_version();
    Ok((Some(fields), Some(Treatment::Move(api_version))))
}

/// Keeps the document's comments and layout. Returns None unless it spells its `apiVersion` out.
fn with_api_version(chunk: Chunk<'_>, document: &Document, fields: &Value) -> Option<String> {
    let root = document.root();
    let field = root
        .get("apiVersion")
        .filter(|_| root.get("items").is_none())?;
    let old = field.as_str()?;
    let written = chunk.text.get(field.span())?;
    if written.trim_matches(['"', '\'']) != old {
        return None;
    }
    let mut text = chunk.text.to_owned();
    text.replace_range(
        field.span(),
        &written.replace(old, fields["apiVersion"].as_str()?),
    );
    Some(text)
}

/// Writes JSON, since every YAML parser reads its values alike.
fn document_of(fields: &Value) -> String {
    format!("\n---\n{fields:#}\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{catalog::Inventory, helm::visit_manifest, testing::crd};

    fn inventory(minor: u32) -> Inventory {
        Inventory {
            custom_kinds: CustomKinds::FromCrds,
            ..history::inventory(minor).with_crds([crd("shop.example.org", "Cart", "v1", "", "")])
        }
    }

    fn mended(manifest: &str, now: Inventory, minor: u32) -> Result<String, MendError> {
        let mender = Mender {
            then: &Catalog::new(history::moved_to(&now, minor)),
            now: &Catalog::new(now),
            namespace: "shop",
        };
        let mut manifest = manifest.to_owned();
        mender.mend(&mut manifest, None)?;
        Ok(manifest)
    }

    #[test]
    fn in_a_hook_only_the_api_version_changes_and_a_kind_that_is_gone_goes() {
        let manifest = "---\n# Source: a\napiVersion: 'extensions/v1beta1' # old\nkind: Ingress\n\
            ---\napiVersion: policy/v1beta1\nkind: PodSecurityPolicy\n\
            ---\nkind: Cart\napiVersion: shop.example.org/v1beta1\nnote: shop.example.org/v1beta1\n\
            ---\napiVersion: other.example.org/v1\nkind: Cart\n\
            ---\napiVersion: autoscaling/v2beta1\nkind: HorizontalPodAutoscaler\n";
        assert_eq!(
            mended(manifest, inventory(34), 34).unwrap(),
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
        let once = mended(manifest, inventory(34), 34).unwrap();
        visit_manifest(&once, |object| apis.push(object.api.to_string())).unwrap();
        assert_eq!(apis, ["batch/v1 CronJob", "v1 Service"]);
        assert_eq!(mended(&once, inventory(34), 34).unwrap(), once);
    }

    #[test]
    fn what_may_only_be_out_of_reach_is_not_dropped() {
        let mut inventory = inventory(34);
        inventory.unanswered.insert("far.example.org/v1".into());
        let result = mended(
            "{apiVersion: far.example.org/v1, kind: Thing}",
            inventory,
            34,
        );
        assert!(matches!(result, Err(MendError::OutOfReach(_))));
    }

    #[test]
    fn ahead_of_time_an_object_moves_only_to_a_version_that_is_served_already() {
        let autoscaler = "{apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler}";
        assert_eq!(
            mended(autoscaler, inventory(23), 26).unwrap(),
            autoscaler.replace("v2beta2", "v2")
        );
        let ingress = "{apiVersion: extensions/v1beta1, kind: Ingress}";
        for manifest in [autoscaler, ingress] {
            let result = mended(manifest, inventory(18), 26);
            assert!(matches!(result, Err(MendError::TooEarly(_))), "{manifest}");
        }
    }
}
