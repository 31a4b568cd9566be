//! What GitHub's code scanning requires of `-o sarif`.

use std::fs;

use serde_json::Value;

use crate::support::{objects::*, *};

/// Checks a log, and returns its first result.
#[track_caller]
fn first_result(log: &Run) -> Value {
    let run = &log.json()["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    for result in run["results"].as_array().unwrap() {
        let rule = rules.iter().find(|rule| rule["id"] == result["ruleId"]);
        for part in ["shortDescription", "fullDescription", "help"] {
            let text = rule.unwrap()[part]["text"].as_str().unwrap();
            assert!((1..1000).contains(&text.len()), "{part}");
        }
        let region = &result["locations"][0]["physicalLocation"]["region"];
        for part in ["startLine", "startColumn", "endLine", "endColumn"] {
            assert!(region[part].as_u64() >= Some(1), "{result}");
        }
    }
    run["results"][0].clone()
}

fn uri(result: &Value) -> &Value {
    &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
}

#[test]
fn every_file_gets_a_relative_uri() {
    let folder = tempfile::TempDir::new().unwrap();
    let outer = folder.path().canonicalize().unwrap();
    let root = outer.join("checkout");
    fs::create_dir(&root).unwrap();
    let manifest = fs::read(project("demo/autoscaler.yaml")).unwrap();
    let inside = root.join("a: b.yaml");
    for file in [&inside, &outer.join("c.yaml")] {
        fs::write(file, &manifest).unwrap();
    }
    for (file, expected, has_fingerprint) in [
        ("./a: b.yaml", "a%3A%20b.yaml", false),
        ("../checkout/a: b.yaml", "a%3A%20b.yaml", false),
        (inside.to_str().unwrap(), "a%3A%20b.yaml", false),
        ("../c.yaml", "outside/c.yaml", true),
        ("-", "stdin", true),
    ] {
        let arguments = ["check", file, "--kube-version", "1.34", "-o", "sarif"];
        let log = run(gvkguard().current_dir(&root).args(arguments), &manifest);
        let result = first_result(&log.exits(1));
        assert_eq!(uri(&result), expected);
        assert_eq!(result["partialFingerprints"].is_object(), has_fingerprint);
    }
}

#[test]
fn findings_in_a_cluster_have_a_stable_place_even_in_a_partial_audit() {
    let plane = Plane::start();
    let holder = cart_to("a", "batch/v1beta1", "CronJob");
    plane.install(&[cart_crd()]);
    plane.install(&[holder]);
    let place = "cluster/shop.example.org/Cart/default/a";
    let complete = first_result(&plane.gvkguard("audit -o sarif", "").exits(1));
    assert_eq!(uri(&complete), place);
    let users = plane.gvkguard("who-uses batch/v1beta1/CronJob -o sarif", "");
    assert_eq!(uri(&first_result(&users)), place);

    plane.install(&[service("missing"), dead_api_service("metrics.example.org")]);
    wait_for("a partial audit", || {
        plane.gvkguard("audit", "").status == 2
    });
    let partial = plane.gvkguard("audit -o sarif", "").exits(2);
    assert_has(&partial.stdout, &["was not checked"]);
    assert_eq!(first_result(&partial), complete);
}
