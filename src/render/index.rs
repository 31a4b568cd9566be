//! Picks out the objects that point to more to render, and those that such a pointer refers to.

use std::{cell::Cell, collections::HashMap, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use super::{
    repository::Repository,
    unit::Name,
    values::{some_text, text},
};
use crate::{
    document::stream,
    references::Holder,
    report::{
        Location,
        coverage::{Skipped, Sort},
    },
    sources::bundle::Part,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PointerKind {
    Kustomization,
    HelmRelease,
    Application,
    ApplicationSet,
}

impl PointerKind {
    fn of(object: Holder<'_>) -> Option<Self> {
        match (object.api.group, object.api.kind) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::Kustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") => Some(Self::ApplicationSet),
            _ => None,
        }
    }

    fn name(self, object: Holder<'_>, namespace: &str) -> Name {
        let name = object.metadata("name");
        let whole = if namespace.is_empty() {
            name.into()
        } else {
            format!("{namespace}/{name}")
        };
        Name {
            sort: if self == Self::Kustomization {
                Sort::Kustomization
            } else {
                Sort::Release
            },
            label: format!("{} {whole}", object.api.kind),
            keys: vec![name.into(), whole],
        }
    }
}

/// An object of Flux or Argo CD that has something rendered and applied.
pub(super) struct Pointer {
    pub kind: PointerKind,
    pub name: Name,
    pub at: Location,
    pub namespace: String,
    pub object: Value,
    /// A pointer in a file that is read as it is has no tree.
    pub tree: Option<usize>,
}

impl Pointer {
    pub fn is_release(&self) -> bool {
        self.kind == PointerKind::HelmRelease
    }
}

/// Looking for a word is far cheaper than parsing.
pub(super) fn may_point(yaml: &str) -> bool {
    yaml.contains(".toolkit.fluxcd.io/") || yaml.contains("argoproj.io/v1")
}

/// Lists the releases among documents that are checked as they are.
pub fn unrendered_releases(parts: &[Part<'_>]) -> Vec<Skipped> {
    let mut skipped = Vec::new();
    for part in parts.iter().filter(|part| may_point(part.chunk.text)) {
        let Some(document) = part.parse() else {
            continue;
        };
        for object in stream::objects(&document).into_iter().map(Holder::from) {
            if let Some(kind) =
                PointerKind::of(object).filter(|kind| *kind != PointerKind::Kustomization)
            {
                let mut name = kind.name(object, object.metadata("namespace"));
                name.label += &format!(" in {}", part.source.name);
                skipped.push(name.skipped("it takes --render"));
            }
        }
    }
    skipped
}

#[derive(Clone)]
struct Indexed {
    tree: Option<usize>,
    namespace: String,
    object: Arc<Value>,
}

/// Flux's sources, and ConfigMaps and Secrets, by kind and name.
#[derive(Clone, Default)]
pub(super) struct Index(HashMap<(String, String), Vec<Indexed>>);

impl Index {
    /// Takes in the documents, and returns their pointers. `default` is their namespace.
    pub fn add(&mut self, parts: &[Part<'_>], tree: Option<usize>, default: &str) -> Vec<Pointer> {
        let words = [
            "fluxcd.io/",
            "argoproj.io/",
            "kind: ConfigMap",
            "kind: Secret",
            "\"ConfigMap\"",
            "\"Secret\"",
        ];
        let mut pointers = Vec::new();
        for part in parts
            .iter()
            .filter(|part| words.iter().any(|word| part.chunk.text.contains(word)))
        {
            let Some(document) = part.parse().filter(|document| document.root().is_shallow())
            else {
                continue;
            };
            for object in stream::objects(&document).into_iter().map(Holder::from) {
                let namespace = Some(object.metadata("namespace"))
                    .filter(|own| !own.is_empty())
                    .unwrap_or(default);
                if let Some(kind) = PointerKind::of(object) {
                    pointers.push(Pointer {
                        kind,
                        name: kind.name(object, namespace),
                        at: part.locate(object.root.get("kind").unwrap_or(object.root)),
                        namespace: namespace.into(),
                        object: object.root.to_plain(),
                        tree,
                    });
                } else if is_referred_to(object) {
                    let key = (object.api.kind.into(), object.metadata("name").into());
                    self.0.entry(key).or_default().push(Indexed {
                        tree,
                        namespace: namespace.into(),
                        object: Arc::new(object.root.to_plain()),
                    });
                }
            }
        }
        pointers
    }
}

fn is_referred_to(object: Holder<'_>) -> bool {
    match object.api.group {
        "" => matches!(object.api.kind, "ConfigMap" | "Secret"),
        group => matches!(
            group,
            "source.toolkit.fluxcd.io" | "source.extensions.fluxcd.io"
        ),
    }
}

pub(super) struct Lookup<'a> {
    pub repository: &'a Repository,
    index: &'a Index,
    pointer: &'a Pointer,
    has_guessed: Cell<bool>,
}

impl<'a> Lookup<'a> {
    pub fn new(repository: &'a Repository, index: &'a Index, pointer: &'a Pointer) -> Self {
        Self {
            repository,
            index,
            pointer,
            has_guessed: Cell::new(false),
        }
    }

    /// Whether a setting was not found in the pointer's own tree, which may yet render it.
    pub fn has_guessed(&self) -> bool {
        self.has_guessed.get()
    }

    fn candidates(&self, kind: &str, name: &str, namespace: &str) -> Vec<&'a Indexed> {
        let namesakes = self
            .index
            .0
            .get(&(kind.into(), name.into()))
            .into_iter()
            .flatten();
        let mut candidates: Vec<&Indexed> = namesakes
            .filter(|it| {
                it.namespace == namespace || it.namespace.is_empty() || namespace.is_empty()
            })
            .collect();
        candidates.sort_by_key(|it| (it.tree != self.pointer.tree, it.namespace != namespace));
        candidates
    }

    /// Finds the object that a `sourceRef` or a `chartRef` names.
    pub fn source(&self, reference: &Value) -> Option<&'a Value> {
        let namespace = some_text(reference, "/namespace").unwrap_or(&self.pointer.namespace);
        let candidates = self.candidates(
            text(reference, "/kind"),
            text(reference, "/name"),
            namespace,
        );
        Some(&candidates.first()?.object)
    }

    /// Lists all objects of a kind, with those of the pointer's own tree first.
    pub fn all(&self, kind: &str) -> Vec<&'a Value> {
        let mut all: Vec<_> = self
            .index
            .0
            .iter()
            .filter(|((own, _), _)| own == kind)
            .flat_map(|(key, all)| all.iter().map(move |it| (key, it)))
            .collect();
        all.sort_by_key(|(key, it)| (it.tree != self.pointer.tree, *key));
        all.into_iter().map(|(_, it)| it.object.as_ref()).collect()
    }

    /// Returns the data of the ConfigMap or Secret that an item of `valuesFrom` or `substituteFrom` names, or None if
    /// it is not in the repository, is encrypted, or could be one of several.
    pub fn data(&self, reference: &Value) -> Option<Vec<(String, String)>> {
        let kind = text(reference, "/kind");
        let candidates = self.candidates(kind, text(reference, "/name"), &self.pointer.namespace);
        let first = candidates.first();
        if first.is_none_or(|first| first.tree != self.pointer.tree) {
            self.has_guessed.set(true);
            // Another environment's settings would be worse than none.
            if candidates
                .windows(2)
                .any(|pair| data_of(&pair[0].object) != data_of(&pair[1].object))
            {
                return None;
            }
        }
        data_of(&first?.object)
    }
}

fn data_of(object: &Value) -> Option<Vec<(String, String)>> {
    if object.get("sops").is_some() {
        return None;
    }
    let mut data = Vec::new();
    for field in ["data", "stringData"] {
        for (key, value) in object[field].as_object().into_iter().flatten() {
            let mut value = value.as_str()?.to_owned();
            if field == "data" && object["kind"] == "Secret" {
                value = String::from_utf8(BASE64_STANDARD.decode(value).ok()?).ok()?;
            }
            data.push((key.clone(), value));
        }
    }
    Some(data)
}
