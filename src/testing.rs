//! A small cluster, and a short way to judge objects on it.

use std::sync::Arc;

use crate::{
    api::Api,
    catalog::{Catalog, CustomKinds, Detail, Inventory, Kind, history},
    document::{Document, MAX_NODES_IN_OBJECT, stream},
    judge::{Config, Judge, NamespaceModes, OldObject, Question, RequestContext, Verdict, View},
    references::Holder,
    report::admission::{Outcome, Reviewed},
};

pub fn document(yaml: &str) -> Document {
    stream::split(yaml)[0].parse(MAX_NODES_IN_OBJECT).unwrap()
}

pub fn holder(document: &Document) -> Holder<'_> {
    let root = document.root();
    Holder {
        api: Api::new(root.text_at(&["apiVersion"]), root.text_at(&["kind"])),
        root,
    }
}

/// `versions` is such as `-v1alpha1 v1beta1! v1`: not served, deprecated, and last, the stored one.
pub fn crd_yaml(group: &str, kind: &str, versions: &str, metadata: &str, status: &str) -> String {
    let version = |word: &str| {
        let name = word.trim_matches(['-', '!']);
        let storage = versions.ends_with(word);
        format!(
            "{{name: {name}, served: {}, deprecated: {}, storage: {storage}}}",
            !word.starts_with('-'),
            word.ends_with('!')
        )
    };
    let versions: Vec<String> = versions.split(' ').map(version).collect();
    format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{{metadata}}}, status: {{{status}}},
          spec: {{group: {group}, names: {{kind: {kind}, plural: {}s}}, versions: [{}]}}}}",
        kind.to_lowercase(),
        versions.join(", ")
    )
}

pub fn crd(group: &str, kind: &str, versions: &str, metadata: &str, status: &str) -> Arc<Kind> {
    Arc::new(
        Kind::from_crd(
            document(&crd_yaml(group, kind, versions, metadata, status)).root(),
            Detail::Versions,
        )
        .unwrap(),
    )
}

pub fn catalog_with(crds: Vec<Arc<Kind>>) -> Catalog {
    let unanswered = ["metrics.k8s.io/v1beta1".into()].into();
    Catalog::new(
        Inventory {
            custom_kinds: CustomKinds::FromCrds,
            unanswered,
            ..history::inventory(34)
        }
        .with_crds(crds),
    )
}

pub fn catalog() -> Catalog {
    let refused = "conditions: [{type: Established, status: 'False', reason: InvalidCABundle, message: bad PEM}]";
    let installing = "conditions: [{type: Established, status: 'False', reason: Installing}]";
    catalog_with(vec![
        crd("shop.example.org", "Cart", "v1", "", ""),
        crd(
            "shop.example.org",
            "Voucher",
            "-v1alpha1 v1alpha2! v1beta1",
            "",
            "",
        ),
        crd(
            "shop.example.org",
            "Till",
            "v1beta1",
            "annotations: {meta.helm.sh/release-name: shop}",
            "",
        ),
        crd(
            "shop.example.org",
            "Shelf",
            "v1beta1",
            "labels: {addonmanager.kubernetes.io/mode: Reconcile}",
            "",
        ),
        crd("broken.example.org", "Crate", "v1", "", refused),
        crd("new.example.org", "Crate", "v1", "", installing),
        crd("cert-manager.io", "Issuer", "v1", "", ""),
    ])
}

pub fn cart(metadata: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: shop.example.org/v1, kind: Cart, metadata: {{name: c, namespace: shop, {metadata}}}, spec: {spec}}}"
    )
}

#[derive(Default)]
pub struct Write<'a> {
    pub config: &'a str,
    pub old: Option<&'a str>,
    pub context: RequestContext<'a>,
    /// The label `gvkguard.io/mode` of the write's namespace.
    pub namespace_label: &'a str,
}

impl Write<'_> {
    pub fn outcome(&self, object: &str) -> Outcome {
        outcome(&config(self.config), &catalog(), object, self)
    }

    pub fn verdicts(&self, object: &str) -> Vec<Verdict> {
        let outcome = self.outcome(object);
        outcome
            .denials
            .iter()
            .chain(&outcome.warnings)
            .map(|entry| entry.verdict)
            .collect()
    }
}

pub fn outcome(config: &Config, catalog: &Catalog, object: &str, write: &Write<'_>) -> Outcome {
    let object = document(object);
    let old = write.old.map(document);
    let labels = [(write.context.namespace.into(), write.namespace_label.into())];
    let view = View {
        catalog: catalog.clone(),
        namespace_modes: NamespaceModes::Known(labels.into()),
    };
    let judge = Judge {
        config,
        view: &view,
        context: write.context,
    };

    let holder = holder(&object);
    let question = Question::Write(
        holder,
        old.as_ref().map_or(OldObject::Absent, OldObject::Parsed),
    );
    let mut outcome: Outcome = judge.ask(question).collect();
    outcome.frame(Reviewed::Write(holder), &config.policy);
    outcome
}

pub fn config(text: &str) -> Config {
    Config::parse(&format!("version: 1\n{text}")).unwrap()
}

/// Holds a generated file in step, or with GVKGUARD_UPDATE writes it.
pub fn assert_current(path: &str, expected: &str) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("GVKGUARD_UPDATE").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == expected,
        "{path} is stale: run scripts/regenerate"
    );
}

pub fn plural(kind: &str) -> String {
    let lower = kind.to_lowercase();
    match lower.strip_suffix('y') {
        _ if kind.is_empty() => "*".into(),
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if lower.ends_with('s') => lower + "es",
        _ => lower + "s",
    }
}
