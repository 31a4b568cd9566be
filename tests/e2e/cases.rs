//! Objects with their right verdicts, from every command.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{objects::*, *};

fn crd_of(short: &Value) -> Value {
    let versions: Vec<&str> = short["versions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap())
        .collect();
    let whole = with(
        crd(
            short["group"].as_str().unwrap(),
            short["kind"].as_str().unwrap(),
            &versions,
        ),
        "metadata|labels",
        short["labels"].clone(),
    );
    if short["scale"] == true {
        with_scale(whole)
    } else {
        whole
    }
}

fn verdict_of(findings: &[String]) -> &'static str {
    let has = |severity| findings.iter().any(|finding| finding.starts_with(severity));
    [("error", "deny"), ("warning", "warn")]
        .into_iter()
        .find(|(severity, _)| has(*severity))
        .map_or("silent", |(_, verdict)| verdict)
}

fn run_cases(file: &Path, version: &str) {
    let mut cases = yaml_documents(&std::fs::read_to_string(file).unwrap());
    let crds: Vec<Value> = cases.remove(0)["crds"]
        .as_array()
        .unwrap()
        .iter()
        .map(crd_of)
        .collect();
    let plane = Plane::start_with(version, &[]);
    plane.install(&crds);
    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
    let groups: Vec<&str> = crds
        .iter()
        .map(|crd| crd["spec"]["group"].as_str().unwrap())
        .collect();
    plane.register(
        &guard,
        &format!("--set webhook.extraGroups={{{}}}", groups.join(",")),
    );

    let minor = plane.request("GET", "/version", "").json()["minor"]
        .as_str()
        .unwrap()
        .to_owned();
    let snapshot = plane.write("snapshot.json", plane.gvkguard("snapshot", "").ok());
    let targets = [
        String::new(),
        format!("--snapshot {snapshot}"),
        format!(
            "--kube-version 1.{minor} --crds {}",
            plane.write("crds.yaml", stream(&crds))
        ),
    ];
    let objects: Vec<Value> = cases
        .iter()
        .enumerate()
        .map(|(n, case)| with(case["object"].clone(), "metadata|name", format!("case-{n}")))
        .collect();
    let checks = targets.map(|target| {
        plane
            .gvkguard(&format!("check - -o json {target}"), stream(&objects))
            .findings(&["/severity", "/holder/name", "/path", "/message", "/fix"])
    });

    let mut wrong = Vec::new();
    for (n, case) in cases.iter().enumerate() {
        let answer = plane.dry_run(&case["object"]);
        let mentions = case["mentions"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|text| text.as_str().unwrap());
        let is_right = case["verdict"]
            .as_str()
            .unwrap()
            .split('|')
            .any(|verdict| verdict == answer.verdict());
        if !is_right
            || !mentions
                .into_iter()
                .all(|text| answer.said().contains(text))
        {
            wrong.push(format!(
                "{}: {} {}",
                case["name"],
                answer.verdict(),
                answer.said()
            ));
        }
        for findings in &checks {
            let own: Vec<String> = findings
                .iter()
                .filter(|finding| finding.contains(&format!(" case-{n} ")))
                .cloned()
                .collect();
            if verdict_of(&own) != answer.verdict() {
                wrong.push(format!(
                    "{}: check differs from the webhook's {}: {own:?}",
                    case["name"],
                    answer.verdict()
                ));
            }
        }
    }
    assert!(
        !cases.is_empty() && wrong.is_empty(),
        "{}",
        wrong.join("\n\n")
    );
    eprintln!(
        "{} cases of {} hold on 1.{minor}",
        cases.len(),
        file.display()
    );
}

#[test]
fn every_case_holds_in_every_command() {
    run_cases(
        &project("tests/data/cases/ecosystems.yaml"),
        &std::env::var("KUBE_VERSION").unwrap_or_default(),
    );
}

#[test]
fn every_case_of_a_route_holds_in_every_command() {
    run_cases(&project("tests/data/cases/routes.yaml"), "");
}

#[test]
fn every_case_holds_on_a_server_without_aggregated_discovery() {
    run_cases(&project("tests/data/cases/ecosystems.yaml"), "1.25");
}

#[test]
#[ignore = "needs GVKGUARD_TEST_DATA"]
fn the_shared_cases_hold() {
    for file in std::fs::read_dir(shared("cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if file.extension().is_some_and(|end| end == "yaml") {
            run_cases(&file, "1.34");
        }
    }
    run_cases(&shared("cases/core.yaml"), "1.25");
    run_cases(&shared("cases/new/working.yaml"), "1.34");
    run_cases(&shared("cases/new/ecosystems.yaml"), "1.34");
    run_cases(&shared("cases/new/unnamed.yaml"), "1.34");
}

#[test]
#[ignore = "needs GVKGUARD_TEST_DATA"]
fn the_shared_repositories_hold() {
    let text = std::fs::read_to_string(shared("cases/new/repositories.yaml")).unwrap();
    let cases = yaml_documents(&text);
    assert!(!cases.is_empty());
    for case in cases {
        let checkout = Checkout::with(&["kustomize", "helm 3", "helmfile"]);
        let remote = "[remote \"origin\"]\n\turl = https://example.org/me/repo.git\n";
        checkout.write(".git/config", remote);
        for (name, text) in case["files"].as_object().unwrap() {
            checkout.write(name, text.as_str().unwrap());
        }
        let run = checkout.check("--render . --kube-version 1.34");
        assert_eq!(case["exit"], run.status, "{}: {run:?}", case["name"]);
        assert!(
            !run.stdout.contains("Passed over"),
            "{}: {run:?}",
            case["name"]
        );
    }
}

pub fn any_reference(rng: &mut fastrand::Rng) -> Value {
    let mut reference = json!({});
    let choices: [(&str, &[&str]); 5] = [
        (
            "apiVersion",
            &[
                "v1",
                "apps/v1",
                "apps/v1beta2",
                "shop.example.org/v1",
                "shop.example.org/v2",
                "gone.example.org/v1",
                "${V}",
            ],
        ),
        ("group", &["", "core", "apps", SHOP, "gone.example.org"]),
        ("version", &["v1", "v1beta1"]),
        ("kind", &["Cart", "cart", "Deployment", "Secret", "Thing"]),
        ("name", &["x"]),
    ];
    for (key, values) in choices {
        if rng.u8(..3) > 0 {
            reference[key] = (*rng.choice(values).unwrap()).into();
        }
    }
    reference
}

#[test]
fn any_object_gets_the_same_findings_from_the_webhook_and_from_check() {
    let (plane, _guard) = Plane::guarded(&[]);
    let text = |default: &str| json!({"type": "string", "default": default});
    let open = |properties| json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": properties});
    let defaulted = open(json!({"group": text("gone.example.org"), "kind": text("Cart")}));
    let spec = open(json!({"defaulted": defaulted, "list": {"type": "array", "items": defaulted}}));
    plane.install(&[with(
        cart_crd(),
        "spec|versions|0|schema|openAPIV3Schema",
        open(json!({"spec": spec})),
    )]);

    let mut rng = fastrand::Rng::with_seed(3);
    let mut any_cart = |n| {
        let key = *rng.choice(&["ref", "defaulted", "match", "list"]).unwrap();
        cart(
            &format!("c{n}"),
            json!({key: if key == "list" { json!([any_reference(&mut rng)]) } else { any_reference(&mut rng) }}),
        )
    };
    let objects: Vec<Value> = (0..300).map(&mut any_cart).collect();
    let snapshot = plane.write("snapshot.json", plane.gvkguard("snapshot", "").ok());
    let findings = plane
        .gvkguard(
            &format!("check -o json --snapshot {snapshot}"),
            stream(&objects),
        )
        .findings(&["/severity", "/holder/name", "/path"]);
    let mut seen = std::collections::HashSet::new();
    for (n, object) in objects.iter().enumerate() {
        let own: Vec<String> = findings
            .iter()
            .filter(|finding| finding.contains(&format!(" c{n} ")))
            .cloned()
            .collect();
        let answer = plane.dry_run(object);
        assert_eq!(verdict_of(&own), answer.verdict(), "{object}");
        own.iter()
            .for_each(|finding| assert_has(&answer.said(), &[finding.rsplit(' ').next().unwrap()]));
        seen.insert(answer.verdict());
    }
    assert_eq!(seen.len(), 3);
}
