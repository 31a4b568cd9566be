//! Fields that a CRD does not know: in `check`, and in a Helm release.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    check::check,
    support::{objects::*, *},
};

const NAMES: [&str; 5] = ["a", "b", "c", "kind", "status"];
const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const EMBEDDED: &str = "x-kubernetes-embedded-resource";

fn any_schema(rng: &mut Rng, depth: u32) -> Value {
    match rng.u8(if depth == 0 { 0..2 } else { 0..11 }) {
        0 => json!({"type": "string"}),
        1 => json!({KEEPS_UNKNOWN: true}),
        2 => json!({"type": "array", "items": any_schema(rng, depth - 1)}),
        3 => json!({"type": "array", KEEPS_UNKNOWN: true, "items": any_schema(rng, depth - 1)}),
        4 => json!({"type": "object", "additionalProperties": any_schema(rng, depth - 1)}),
        5 => json!({"type": "object", "additionalProperties": true}),
        6 => with(any_record(rng, depth, &NAMES), KEEPS_UNKNOWN, true),
        7 => with(any_record(rng, depth, &NAMES[..3]), EMBEDDED, true),
        8 => json!({"type": "object", EMBEDDED: true, KEEPS_UNKNOWN: true}),
        _ => any_record(rng, depth, &NAMES),
    }
}

fn any_record(rng: &mut Rng, depth: u32, names: &[&str]) -> Value {
    let mut schema = json!({"type": "object"});
    for (index, name) in names.iter().enumerate() {
        if index == 0 || rng.bool() {
            schema["properties"][name] = any_schema(rng, depth - 1);
        }
    }
    schema
}

/// A value of the right type, with keys that the schema may or may not have.
fn any_value(rng: &mut Rng, schema: &Value, depth: u32) -> Value {
    match schema["type"].as_str() {
        Some("string") => return json!("text"),
        Some("array") => {
            return (0..2)
                .map(|_| any_value(rng, &schema["items"], depth))
                .collect();
        }
        None if depth == 0 || rng.bool() => return json!("text"),
        _ => {}
    }
    let mut value = json!({});
    for name in NAMES {
        let below = schema["properties"].get(name);
        if rng.u8(..4) > 0 {
            let below = below.unwrap_or(&schema["additionalProperties"]);
            value[name] = any_value(rng, below, depth.saturating_sub(1));
        }
    }
    if schema[EMBEDDED] == true {
        value["apiVersion"] = json!("v1");
        value["kind"] = json!("ConfigMap");
        value["metadata"] = json!({"name": "x", "labels": {"a": "b"}, "lables": {"a": "b"}});
    }
    value
}

/// The topmost paths of `sent` that `kept` lacks.
fn add_pruned(sent: &Value, kept: &Value, path: &str, pruned: &mut BTreeSet<String>) {
    for (key, value) in sent.as_object().into_iter().flatten() {
        let below = format!("{path}.{key}");
        match kept.get(key) {
            Some(kept) => add_pruned(value, kept, &below, pruned),
            None => drop(pruned.insert(below)),
        }
    }
    for (index, item) in sent.as_array().into_iter().flatten().enumerate() {
        add_pruned(item, &kept[index], &format!("{path}[{index}]"), pruned);
    }
}

#[test]
fn the_unknown_fields_are_exactly_those_that_the_api_server_prunes() {
    let plane = Plane::start();
    let mut rng = Rng::with_seed(13);
    let mut samples = Vec::new();
    for number in 0..24 {
        let kind = format!("Sample{number}");
        let mut schema = any_record(&mut rng, 4, &NAMES[..3]);
        if number % 8 == 0 {
            schema[KEEPS_UNKNOWN] = json!(true);
        }
        let definition = crd(SHOP, &kind, &["v1"]);
        plane.install(&[with(
            definition,
            "spec|versions|0|schema|openAPIV3Schema",
            schema.clone(),
        )]);
        for copy in 0..5 {
            let name = format!("s{number}-{copy}");
            let mut object = any_value(&mut rng, &schema, 3);
            object["apiVersion"] = json!("shop.example.org/v1");
            object["kind"] = json!(kind);
            object["metadata"] = json!({"name": name, "annotatoins": {"a": "b"}});
            samples.push((name, schema.clone(), object));
        }
    }
    // The API server holds a create for two seconds while its CRD is new, so all CRDs come first.
    let mut objects = Vec::new();
    let mut pruned = BTreeSet::new();
    for (name, schema, object) in samples {
        let answer = plane.dry_run(&object);
        assert_eq!(answer.code, 201, "{}\n{schema}\n{object}", answer.said());
        add_pruned(&object, &answer.json(), &format!("{name} "), &mut pruned);
        objects.push(object);
    }
    let pruned: BTreeSet<String> = pruned.iter().map(|path| path.replace(" .", " ")).collect();
    assert!(pruned.len() > 500, "{}", pruned.len());

    let snapshot = plane.write("snapshot.json", plane.gvkguard("snapshot", "").ok());
    for target in [String::new(), format!("--snapshot {snapshot}")] {
        let report = plane.gvkguard(&format!("check -o json {target}"), stream(&objects));
        let unknown = BTreeSet::from_iter(report.findings(&["/holder/name", "/path"]));
        assert_eq!(
            Vec::from_iter(unknown.symmetric_difference(&pruned)),
            [""; 0]
        );
    }
}

#[test]
fn check_tells_a_typo_from_an_outdated_crd() {
    let plane = Plane::start();
    plane.install(&[cart_crd_with(&["owner"])]);
    let manifest = "apiVersion: shop.example.org/v1\nkind: Cart\nmetadata:\n  name: a\nspec:\n  onwer: ann\n  discount: half\n";
    assert_has(
        &plane.kubectl_with("apply -f -", manifest).exits(1).stderr,
        &["unknown field"],
    );
    assert_has(
        &plane.gvkguard("check", manifest).exits(1).stdout,
        &[
            "unknown-field",
            ":6:",
            "Did you mean `owner`?",
            ":7:",
            "upgrade the CRD first",
        ],
    );

    let newer = stream(&[
        cart_crd_with(&["owner", "discount"]),
        cart("a", json!({"discount": "half"})),
    ]);
    assert_eq!(
        plane
            .gvkguard("check -o json", newer)
            .exits(0)
            .findings(&["/reason"]),
        [""; 0]
    );

    let old = check(
        "--snapshot tests/data/formats/snapshot-v1.json",
        plain("ConfigMap", "a").to_string().as_str(),
    );
    assert_has(
        &(old.stdout + &old.stderr),
        &["version 1", "fields went unchecked"],
    );
}

fn a_release_does_not_outrun_its_schema(major: &str) {
    let (plane, _guard) = Plane::guarded(&[]);
    let chart = |version: &str, crds: &[Value], objects: &[Value]| {
        let operator = operators::operator(version, &["carts"]);
        plane.chart(version, crds, &[&operator, objects].concat())
    };
    let (old, new) = (
        [cart_crd_with(&["owner"])],
        [cart_crd_with(&["owner", "discount"])],
    );
    let discounted = cart("a", json!({"owner": "ann", "discount": "half"}));
    plane
        .helm(major, &format!("install web {}", chart("1.0.0", &old, &[])))
        .ok();

    let unused = chart("2.0.0", &new, &[]);
    let warned = plane
        .helm(major, &format!("upgrade web {unused}"))
        .exits(0)
        .stderr;
    assert_has(
        &warned,
        &["lack 1 field", "spec.discount", "gvkguard helm upgrade"],
    );

    let used = chart("3.0.0", &new, std::slice::from_ref(&discounted));
    let _repository = plane.publish(major, &used);
    let rendered = plane
        .helm(major, &format!("template web {used} --include-crds"))
        .ok();
    let report = plane.gvkguard(
        &format!("check --helm upgrade --helm-version {major} -o json"),
        &rendered,
    );
    let mut found = report.exits(1).findings(&["/reason", "/severity"]);
    found.sort();
    assert_eq!(found, ["schema-outdated warning", "unknown-field error"]);

    let denial = plane.helm(major, &format!("upgrade web {used}")).denied();
    let consequence = if major == "3" {
        "silently drop"
    } else {
        "fail halfway"
    };
    assert_has(&denial, &["Cart a, spec.discount", consequence]);
    assert_eq!(plane.revisions("web"), ["superseded", "deployed"]);
    plane.paste(major, commands_in(&denial)).ok();
    wait_for("the schema to be in force", || {
        plane.dry_run(&discounted).json()["spec"] == discounted["spec"]
    });
    assert_eq!(
        plane
            .helm(major, &format!("upgrade web {used}"))
            .exits(0)
            .stderr,
        ""
    );
    assert_eq!(plane.stored(&discounted)["spec"], discounted["spec"]);

    // Both copies have fields of their own. kubectl gets no line, and the plan shows what goes.
    let renamed = chart(
        "4.0.0",
        &[cart_crd_with(&["owner", "coupon"])],
        &[cart("b", json!({"coupon": "x"}))],
    );
    let _repository = plane.publish(major, &renamed);
    let denial = plane
        .helm(major, &format!("upgrade web {renamed}"))
        .denied();
    assert!(!denial.contains("helm pull"), "{denial}");
    assert_has(
        &plane
            .gvkguard_helm(major, &format!("upgrade web {renamed} --dry-run"), "")
            .exits(0)
            .stderr,
        &["Drops 1 field: spec.discount"],
    );
    plane.install(&[cart_crd_with(&["owner", "discount", "currency"])]);
    let older = chart(
        "4.0.0",
        &[cart_crd_with(&["owner", "coupon"])],
        std::slice::from_ref(&discounted),
    );
    let warned = plane
        .helm(major, &format!("upgrade web {older}"))
        .exits(0)
        .stderr;
    assert!(
        warned.contains("spec.coupon") && !warned.contains("kubectl apply"),
        "{warned}"
    );
    let behind = chart("5.0.0", &old, std::slice::from_ref(&discounted));
    assert_eq!(
        plane
            .helm(major, &format!("upgrade web {behind}"))
            .exits(0)
            .stderr,
        ""
    );
    assert_eq!(plane.stored(&discounted)["spec"], discounted["spec"]);
}

#[test]
fn helm_3_does_not_outrun_its_schema() {
    a_release_does_not_outrun_its_schema("3");
}

#[test]
fn helm_4_does_not_outrun_its_schema() {
    a_release_does_not_outrun_its_schema("4");
}

#[test]
fn a_write_that_needs_no_schema_reads_none() {
    let plane = Plane::start();
    plane.install(&[cart_crd_with(&["owner"])]);
    let proxy = proxy::Proxy::start(&plane);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    plane.register(&guard, "");
    let reads = || proxy.count(&["customresourcedefinitions/carts"]);
    let install = |name: &str, object: Value| {
        plane
            .helm(
                "3",
                &format!("install {name} {}", plane.chart("1.0.0", &[], &[object])),
            )
            .ok()
    };

    plane.install(&[
        cart("a", json!({"owner": "ann"})),
        deployment("a", "shop.example.org/v1/Cart"),
    ]);
    install("plain", deployment("b", "shop.example.org/v1/Cart"));
    assert_eq!(reads(), 0);
    install("first", cart("b", json!({"owner": "ann"})));
    install("second", cart("c", json!({"owner": "ann"})));
    assert_eq!(reads(), 1);
}
