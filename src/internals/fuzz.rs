//! What each fuzz target does with its bytes: parse them, then use the result as the product would.

// A fuzz target reports by panicking.
#![allow(clippy::unwrap_used)]

use std::{io::Write, sync::LazyLock};

use base64::{Engine, prelude::BASE64_STANDARD};
use indicatif::ProgressBar;
use serde_json::json;
use strum::VariantNames;

use crate::{
    api::{self, Api},
    catalog::{Catalog, CustomKinds, Detail, Inventory, Kind, Transition, history},
    check::{
        examine::examine,
        target::{HelmCommand, Target},
    },
    document::{Document, MAX_NODES_IN_OBJECT, Node, Value, json, stream},
    explain::{Explanations, Probes, Scanner},
    formats::snapshot::Snapshot,
    helm::{self, Operation, Record, Store, mending},
    judge::{Config, Judge, OldObject, Question, RequestContext, View},
    references::{Holder, survey},
    render::substitution::Variables,
    report::{
        admission::{Outcome, Reviewed},
        output::{Format, Report},
    },
    sources::{Source, bundle::Bundle, editing, files, templates},
    webhook::review::Request,
};

static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::standard().unwrap());
static VIEW: LazyLock<View> = LazyLock::new(|| {
    let text = include_str!("../../tests/data/formats/snapshot-v1.json");
    let stored = Snapshot::parse(text).unwrap().inventory;
    let built_in = Inventory {
        custom_kinds: CustomKinds::FromCrds,
        unanswered: stored.unanswered,
        ..history::inventory(34)
    };
    let crds = stored.kinds.into_iter().filter(|kind| kind.crd.is_some());
    View {
        catalog: Catalog::new(built_in.with_crds(crds)),
        ..View::default()
    }
});
static SAMPLE: LazyLock<Document> = LazyLock::new(|| {
    let reference = json!({"apiVersion": "shop.example.org/v1beta1", "group": "apps", "kind": "Voucher", "kinds": ["Job"], "name": "x"});
    let spec = json!({"ref": {"name": "x"}, "a": [{"b": {"ref": reference}}], "l": reference, "t": "apps/v1/Job.x", "list": [{}]});
    json::parse(
        &json!({"apiVersion": "shop.example.org/v1", "kind": "Cart", "spec": spec}).to_string(),
    )
    .unwrap()
});

/// Whatever was judged, the words must be fit for the API server and a terminal.
fn assert_printable(outcome: &Outcome) {
    let denial = outcome.denial().unwrap_or_default();
    let warnings = outcome.warning_lines();
    assert!(
        !denial.replace('\n', "").contains(char::is_control),
        "{denial:?}"
    );
    assert!(
        !denial.to_ascii_lowercase().contains("immutable"),
        "{denial:?}"
    );
    assert!(
        warnings
            .iter()
            .all(|line| line.chars().count() <= 256 && !line.contains(char::is_control)),
        "{warnings:?}"
    );
    assert!(warnings.concat().chars().count() < 4096);
}

fn outcome(
    question: Question<'_>,
    reviewed: Reviewed<'_>,
    config: &Config,
    view: &View,
) -> Outcome {
    let judge = Judge {
        config,
        view,
        context: RequestContext::default(),
    };
    let mut outcome: Outcome = judge.ask(question).collect();
    outcome.frame(reviewed, &config.policy);
    assert_printable(&outcome);
    outcome
}

fn judge_object(object: &Document, config: &Config, view: &View) {
    let root = object.root();
    let holder = Holder {
        api: Api::new(root.text_at(&["apiVersion"]), root.text_at(&["kind"])),
        root,
    };
    outcome(
        Question::Write(holder, OldObject::Absent),
        Reviewed::Write(holder),
        config,
        view,
    );
}

fn judge_workload(annotation: &str, ignore: &str, image: &str) {
    let object = json!({"apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {"annotations": {"gvkguard.io/requires": annotation, "gvkguard.io/ignore": ignore}},
        "spec": {"template": {"spec": {"containers": [{"image": image}]}}}});
    judge_object(&json::parse(&object.to_string()).unwrap(), &CONFIG, &VIEW);
}

pub fn review(bytes: &[u8]) {
    let Ok(request) = Request::parse(bytes) else {
        return;
    };
    let mut answer = Outcome::default();
    if let Some(holder) = request.holder() {
        answer = outcome(
            Question::Write(holder, request.old_object()),
            Reviewed::Write(holder),
            &CONFIG,
            &VIEW,
        );
    }
    if let Some(change) = request.crd_change() {
        outcome(
            Question::CrdChange(&change),
            Reviewed::CrdChange(&change),
            &CONFIG,
            &VIEW,
        );
        Transition::of_change(&VIEW.catalog, change);
    }
    serde_json::from_slice::<serde_json::Value>(&request.answer(&answer)).unwrap();
}

/// Judges any JSON as an object. In a file, each of its values must know its place.
pub fn walker(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    if let Ok(object) = json::parse(&source) {
        judge_object(&object, &CONFIG, &VIEW);
    }
    if source.starts_with('{') && serde_json::from_str::<serde_json::Value>(&source).is_ok() {
        let document = stream::split(&source)[0]
            .parse(MAX_NODES_IN_OBJECT)
            .unwrap();
        assert_scalars_as_written(document.root(), &source);
    }
}

fn assert_scalars_as_written(root: Node<'_>, source: &str) {
    let mut nodes = vec![root];
    while let Some(node) = nodes.pop() {
        nodes.extend(node.children());
        let written = &source[node.span()];
        match node.value() {
            Value::Text(text) => assert_eq!(serde_json::from_str::<String>(written).unwrap(), text),
            Value::Integer(number) => assert_eq!(number.to_string(), written),
            _ => {}
        }
    }
}

/// The input is the two annotations that list APIs, with `|` between them.
pub fn annotation(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for api in api::list_items(&text).filter_map(Api::parse) {
        assert_eq!(Api::parse(&api.item()), Some(api));
        assert!(api.covers(api));
    }
    let (requires, ignore) = text.split_once('|').unwrap_or((&text, ""));
    judge_workload(requires, ignore, "");
}

pub fn image(bytes: &[u8]) {
    judge_workload("", "", &String::from_utf8_lossy(bytes));
}

fn pack(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(BASE64_STANDARD.encode(bytes))
}

/// The first byte picks the layer: packed text, gzip, JSON, or the YAML inside.
pub fn helm_record(bytes: &[u8]) {
    let Some((layer, bytes)) = bytes.split_first() else {
        return;
    };
    let text = String::from_utf8_lossy(bytes);
    let packed = match layer % 4 {
        0 => text.into_owned(),
        1 => pack(bytes),
        2 => {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
            gzip.write_all(bytes).unwrap();
            pack(&gzip.finish().unwrap())
        }
        _ => {
            let (manifest, crds) = text.split_once("#crds").unwrap_or((&text, ""));
            let chart = json!({"metadata": {"name": "a", "version": "1"}, "files": [{"name": "crds/a.yaml", "data": BASE64_STANDARD.encode(crds)}]});
            pack(
                json!({"name": "a", "chart": chart, "manifest": manifest})
                    .to_string()
                    .as_bytes(),
            )
        }
    };
    let record = Record {
        operation: Operation::Upgrade,
        store: Store::Secret,
        packed,
        allowed: String::new(),
        compared: String::new(),
    };
    let Ok(mut release) = helm::read(&record, &CONFIG.rules) else {
        return;
    };
    release.fill_in_defaults(&VIEW.catalog);
    let transition = release.transition(&VIEW.catalog);
    outcome(
        Question::Release(&release, &transition),
        Reviewed::Release(&release),
        &CONFIG,
        &VIEW,
    );
}

fn examined(text: &str, helm: Option<HelmCommand<'_>>) -> Report {
    let sources = [Source::new("a.yaml".into(), text.into(), false)];
    let bundle = Bundle::survey(&sources);
    let target = Target::new(VIEW.clone(), "default", &bundle, helm, &CONFIG);
    examine(&bundle, &[target], &CONFIG, &ProgressBar::hidden())
}

pub fn manifests(bytes: &[u8]) {
    let Ok(text) = files::decode(bytes) else {
        return;
    };
    let upgrade = HelmCommand {
        operation: Operation::Upgrade,
        major_version: 3,
        by_flux: None,
        release: None,
    };
    let helm = bytes.len().is_multiple_of(2).then_some(upgrade);
    let report = examined(&text, helm);
    for format in Format::VARIANTS {
        let mut out = Vec::new();
        report
            .write(format.parse().unwrap(), &Default::default(), &mut out)
            .unwrap();
        assert!(
            !out.iter().any(|byte| *byte < b' ' && *byte != b'\n'),
            "{format:?}"
        );
    }
}

pub fn config(bytes: &[u8]) {
    if let Ok(config) = Config::parse(&String::from_utf8_lossy(bytes)) {
        judge_object(&SAMPLE, &config, &VIEW);
    }
}

/// A snapshot must survive being written again.
pub fn snapshot(bytes: &[u8]) {
    let Ok(snapshot) = Snapshot::parse(&String::from_utf8_lossy(bytes)) else {
        return;
    };
    let written = serde_json::to_string(&snapshot.to_file()).unwrap();
    assert_eq!(
        Snapshot::parse(&written).unwrap().namespace_modes,
        snapshot.namespace_modes
    );

    let view = snapshot.into_view();
    judge_object(&SAMPLE, &CONFIG, &view);
    for kind in &view.catalog.inventory().kinds {
        for version in &kind.versions {
            if let Some(object) = kind.with_defaults(&version.name, SAMPLE.root()) {
                judge_object(&object, &CONFIG, &view);
            }
        }
    }
}

pub fn log(bytes: &[u8]) {
    static SCANNER: LazyLock<Scanner> = LazyLock::new(|| Scanner::new().unwrap());
    let mut scanner = SCANNER.clone();
    scanner.feed(bytes);
    let mut out = Vec::new();
    let explanations = Explanations::new(
        &scanner.finish().errors(),
        &VIEW.catalog,
        &Probes::default(),
        Vec::new(),
    );
    explanations.write(&mut out).unwrap();
    assert!(!out.iter().any(|byte| *byte < b' ' && *byte != b'\n'));
}

/// A stored manifest must need no further change after `mend`.
pub fn stored_manifest(bytes: &[u8]) {
    let mender = mending::Mender {
        now: &VIEW.catalog,
        then: &VIEW.catalog,
        namespace: "default",
    };
    let mut manifest = String::from_utf8_lossy(bytes).into_owned();
    if mender.mend(&mut manifest, None).is_ok() {
        assert!(mender.mend(&mut manifest, None).unwrap().is_empty());
    }
}

/// The edits of `check --fix` must land on the right bytes and lose no object.
pub fn fixes(bytes: &[u8]) {
    let Ok(text) = files::decode(bytes) else {
        return;
    };
    let report = examined(&text, None);
    let replacements = editing::agreed(
        report
            .entries
            .iter()
            .flat_map(|entry| &entry.replacements)
            .collect(),
    );
    let mut expected = text.clone();
    for replacement in replacements.iter().rev() {
        expected.replace_range(replacement.bytes.clone(), &replacement.text);
    }
    assert_eq!(editing::apply(&text, &replacements), expected);
    assert_eq!(examined(&expected, None).objects, report.objects);
}

/// The input is text with Flux's variables or a template's actions in it.
pub fn variables(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let variables = Variables {
        known: [("a".into(), "é1.2".into())].into(),
        is_partial: bytes.len().is_multiple_of(2),
        is_always: false,
    };
    variables.substitute(&text);
    templates::is_template(&text);
}

pub fn schema(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for chunk in stream::split(&text) {
        let document = chunk.parse(MAX_NODES_IN_OBJECT).ok();
        let Some(kind) = document.and_then(|it| Kind::from_crd(it.root(), Detail::Schemas)) else {
            continue;
        };
        assert!(kind.fields_lacking_in(&kind).is_empty());
        survey::candidates(&kind, &CONFIG.rules);
        for fields in kind
            .versions
            .iter()
            .filter_map(|version| version.fields.as_ref())
        {
            fields.unknown_in(SAMPLE.root());
        }
    }
}
