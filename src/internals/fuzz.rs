//! What each fuzz target does with its bytes: parse them, then use the result as the product would.

// A fuzz target reports by panicking.
#![allow(clippy::unwrap_used)]

use std::{io::Write, sync::LazyLock};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

use crate::{
    api::{self, Api},
    catalog::{Catalog, CustomKinds, Inventory, history, snapshot::Snapshot},
    cli::{
        check::{Bundle, Target, judge},
        input::{self, Source},
    },
    cluster::mirror::View,
    config::Config,
    document::{Document, json},
    engine::policy::Circumstances,
    guards::helm::{self, Operation, Record},
    references::Holder,
    report::{self, Entry, HolderName, admission::Outcome, formats::Format},
    webhook::review::Request,
};

static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::standard().unwrap());
static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let snapshot = Snapshot::parse(include_str!("../../tests/data/formats/snapshot-v1.json"))
        .unwrap()
        .inventory();
    let crds = snapshot.kinds.into_iter().filter(|kind| kind.crd.is_some());
    Catalog::new(
        Inventory {
            custom_kinds: CustomKinds::FromCrds,
            unanswered: snapshot.unanswered,
            ..history::inventory(34)
        }
        .with_crds(crds),
    )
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
    let (denial, warnings) = (
        outcome.denial().unwrap_or_default(),
        outcome.warning_lines(),
    );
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

fn judge_holder(
    holder: Holder<'_>,
    old: impl FnOnce() -> Option<Document>,
    config: &Config,
    catalog: &Catalog,
) -> Outcome {
    let mut outcome = Outcome::default();
    config
        .engine(catalog)
        .judge(holder, old, &Circumstances::default(), &mut |finding| {
            outcome.add(
                finding.verdict,
                finding.reason(),
                finding.reference.api,
                || Entry::of(&finding, holder, catalog),
            );
        });
    outcome.frame_for(&HolderName::of(holder), true);
    assert_printable(&outcome);
    outcome
}

fn judge_object(object: &Document, config: &Config, catalog: &Catalog) {
    let root = object.root();
    let holder = Holder {
        api: Api::new(root.text_at(&["apiVersion"]), root.text_at(&["kind"])),
        root,
    };
    judge_holder(holder, || None, config, catalog);
}

fn judge_workload(annotation: &str, ignore: &str, image: &str) {
    let object = json!({"apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {"annotations": {"gvkguard.io/requires": annotation, "gvkguard.io/ignore": ignore}},
        "spec": {"template": {"spec": {"containers": [{"image": image}]}}}});
    judge_object(
        &json::parse(&object.to_string()).unwrap(),
        &CONFIG,
        &CATALOG,
    );
}

pub fn review(bytes: &[u8]) {
    let Ok(request) = Request::parse(bytes) else {
        return;
    };
    let outcome = request
        .holder()
        .map(|holder| judge_holder(holder, || request.old_object(), &CONFIG, &CATALOG));
    if let Some(old) = request.old_object() {
        let old = Holder {
            api: request.api(),
            root: old.root(),
        };
        crate::guards::crd::Change::of(old, request.holder(), request.user(), &CONFIG.policy)
            .map(|change| change.catalogs(&CATALOG));
    }
    serde_json::from_slice::<serde_json::Value>(&request.answer(&outcome.unwrap_or_default()))
        .unwrap();
}

pub fn walker(bytes: &[u8]) {
    if let Ok(object) = json::parse(&String::from_utf8_lossy(bytes)) {
        judge_object(&object, &CONFIG, &CATALOG);
    }
}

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

/// The first byte picks the layer: packed text, gzip, JSON, or the YAML inside.
pub fn helm_record(bytes: &[u8]) {
    let Some((layer, bytes)) = bytes.split_first() else {
        return;
    };
    let (text, pack) = (String::from_utf8_lossy(bytes), |bytes: &[u8]| {
        BASE64_STANDARD.encode(BASE64_STANDARD.encode(bytes))
    });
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
    let Ok(release) = helm::read(
        &Record {
            operation: Operation::Upgrade,
            packed,
            allowed_version: None,
        },
        true,
    ) else {
        return;
    };
    let mut outcome = Outcome::default();
    release.judge(
        CONFIG.engine(&CATALOG),
        &Circumstances::default(),
        &mut |finding| {
            let entry = report::helm::entry(&finding, &release, &CATALOG);
            outcome.add(entry.verdict, entry.reason, entry.api.borrowed(), || {
                entry.clone()
            });
        },
    );
    outcome.headline = report::helm::headline(&release, outcome.denial_count);
    outcome.set_bypass(true, report::helm::bypass(&release, &outcome.denials));
    assert_printable(&outcome);
}

pub fn manifests(bytes: &[u8]) {
    let Ok(text) = input::decode(bytes.into()) else {
        return;
    };
    let sources = [Source::new("a.yaml".into(), text, false)];
    let bundle = Bundle::survey(
        &sources,
        bytes.len().is_multiple_of(2).then_some(Operation::Upgrade),
    );
    let view = View {
        catalog: Catalog::new(CATALOG.inventory().clone()),
        namespace_modes: None,
    };
    let report = judge::judge(
        &bundle,
        &[Target::new(None, view, "default", &bundle, false)],
        &CONFIG,
    );
    for format in [
        Format::Text,
        Format::Json,
        Format::Sarif,
        Format::Github,
        Format::Junit,
    ] {
        let mut out = Vec::new();
        report.write(format, false, &mut out).unwrap();
        assert!(
            !out.iter().any(|byte| *byte < b' ' && *byte != b'\n'),
            "{format:?}"
        );
    }
}

pub fn config(bytes: &[u8]) {
    if let Ok(config) = Config::parse(&String::from_utf8_lossy(bytes)) {
        judge_object(&SAMPLE, &config, &CATALOG);
    }
}

pub fn snapshot(bytes: &[u8]) {
    let Ok(snapshot) = Snapshot::parse(&String::from_utf8_lossy(bytes)) else {
        return;
    };
    assert_eq!(
        Snapshot::parse(&serde_json::to_string(&snapshot).unwrap())
            .unwrap()
            .namespace_modes,
        snapshot.namespace_modes
    );
    let catalog = Catalog::new(snapshot.inventory());
    judge_object(&SAMPLE, &CONFIG, &catalog);
    let defaults = catalog
        .inventory()
        .kinds
        .iter()
        .flat_map(|kind| &kind.versions)
        .filter_map(|version| version.defaults.as_ref());
    defaults
        .filter_map(|defaults| defaults.apply(SAMPLE.root()))
        .for_each(|object| judge_object(&object, &CONFIG, &catalog));
}
