//! Picks out the objects that point to more to render, and those that such a pointer refers to.

use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde_json::Value;

use super::{
    repository::Repository,
    unit::{Name, Origin},
    values::{data_of, some_text, text},
};
use crate::{
    document::stream,
    judge::ArgoCluster,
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
    ResourceSet,
    K3sChart,
}

impl PointerKind {
    fn of(object: Holder<'_>) -> Option<Self> {
        match (object.api.group, object.api.kind) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::Kustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") => Some(Self::ApplicationSet),
            ("fluxcd.controlplane.io", "ResourceSet") => Some(Self::ResourceSet),
            ("helm.cattle.io", "HelmChart") => Some(Self::K3sChart),
            _ => None,
        }
    }

    fn name(self, object: Holder<'_>, namespace: &str) -> Name {
        let sort = match self {
            Self::Kustomization => Sort::Kustomization,
            _ => Sort::Release,
        };
        Name::of(sort, object.api.kind, namespace, object.metadata("name"))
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

    /// Returns a text that is equal for pointers which lead to the same.
    pub fn identity(&self, parent: &Origin) -> String {
        let spec = &self.object["spec"];
        match self.kind {
            // All Applications are in the cluster that runs Argo CD, and their own namespace changes nothing.
            PointerKind::Application | PointerKind::ApplicationSet => {
                format!("{} {} {spec}", parent.tree, self.object["metadata"]["name"])
            }
            _ => {
                let cluster = &parent.scope.destination;
                format!("{} {cluster} {} {spec}", parent.tree, self.name.label)
            }
        }
    }
}

/// Looking for a word is far cheaper than parsing.
pub(super) fn may_point(yaml: &str) -> bool {
    let groups = [
        ".toolkit.fluxcd.io/",
        "argoproj.io/v1",
        "fluxcd.controlplane.io/",
        "helm.cattle.io/",
    ];
    groups.iter().any(|group| yaml.contains(group))
}

/// Whether an Application may be made of this, as of the values of a chart.
pub(super) fn names_a_source(yaml: &str) -> bool {
    yaml.contains("repoURL")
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
                let name = kind.name(object, object.metadata("namespace"));
                skipped.push(name.within(&part.source.name).skipped("it takes --render"));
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

#[derive(Clone, Default)]
pub(super) struct Index {
    /// Flux's sources, and ConfigMaps and Secrets, by kind and then by name.
    objects: HashMap<String, BTreeMap<String, Vec<Indexed>>>,
    /// The clusters of Argo CD that the config file or a live cluster gives.
    pub registered: Vec<ArgoCluster>,
}

impl Index {
    /// Takes in the documents, and returns their pointers. `default` is their namespace.
    pub fn add(&mut self, parts: &[Part<'_>], tree: Option<usize>, default: &str) -> Vec<Pointer> {
        let words = [
            "fluxcd.io/",
            "argoproj.io/",
            "fluxcd.controlplane.io/",
            "helm.cattle.io/",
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
                    let of_kind = self.objects.entry(object.api.kind.into()).or_default();
                    let namesakes = of_kind.entry(object.metadata("name").into()).or_default();
                    namesakes.push(Indexed {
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
        let of_kind = self.index.objects.get(kind);
        let namesakes = of_kind.and_then(|it| it.get(name)).into_iter().flatten();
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
        let of_kind = self.index.objects.get(kind).into_iter().flatten();
        let mut all: Vec<_> = of_kind.flat_map(|(_, namesakes)| namesakes).collect();
        all.sort_by_key(|it| it.tree != self.pointer.tree);
        all.into_iter().map(|it| it.object.as_ref()).collect()
    }

    /// Returns the clusters that are known from outside the repository. More may yet be rendered.
    pub fn registered_clusters(&self) -> &'a [ArgoCluster] {
        self.has_guessed.set(true);
        &self.index.registered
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
