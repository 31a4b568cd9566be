//! `explain`, on what the real kubectl, Helm and Traefik print.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{objects::*, *};

/// Of each explanation, its state, its API and its field.
fn states(run: &Run) -> Vec<String> {
    let line = |it: &Value| {
        let parts = [
            "/state",
            "/reference/group",
            "/reference/version",
            "/reference/kind",
            "/field",
        ];
        let texts = parts.map(|part| it.pointer(part).and_then(Value::as_str).unwrap_or_default());
        texts.join(" ").trim_end().to_owned()
    };
    run.json()["explanations"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn the_errors_of_kubectl_and_helm_are_explained_until_they_are_over() {
    let plane = Plane::start();
    plane.install(&[cart_crd_with(&["owner"])]);
    plane.store_whole(&cart("known", json!({"owner": "a"})));
    let ahead = with(cart("a", json!({})), "apiVersion", "shop.example.org/v2");
    let wider = |name| cart(name, json!({"owner": "top-secret", "colour": "red"}));
    let kubectl = |arguments, object: &Value| plane.kubectl_with(arguments, object).exits(1).stderr;
    let helm = |major, object: &Value| {
        let chart = plane.chart("1.0.0", &[], std::slice::from_ref(object));
        let run = plane.helm(major, &format!("install web-{} {chart}", fastrand::u32(..)));
        run.stderr
    };

    let (version, field) = (
        "shop.example.org v2 Cart",
        "shop.example.org v1 Cart spec.colour",
    );
    let errors = [
        (kubectl("apply -f -", &ahead), version),
        (helm("3", &ahead), version),
        (helm("4", &ahead), version),
        (kubectl("apply -f -", &wider("b")), field),
        (kubectl("apply -f -", &wider("known")), field),
        (kubectl("apply --server-side -f -", &wider("b")), field),
        (helm("4", &wider("c")), field),
        (helm("3", &wider("d")), "*   spec.colour"),
    ];
    let snapshot = plane.write("before.json", plane.gvkguard("snapshot", "").ok());
    for (error, expected) in &errors {
        let explained = plane.gvkguard("explain -o json", error);
        assert_eq!(
            states(&explained),
            [format!("stands {expected}")],
            "{error}"
        );
        assert!(!explained.exits(1).stdout.contains("top-secret"));
    }

    let mut newer = cart_crd_with(&["owner", "colour"]);
    let second = with(
        with(newer["spec"]["versions"][0].clone(), "name", "v2"),
        "storage",
        false,
    );
    newer["spec"]["versions"]
        .as_array_mut()
        .unwrap()
        .push(second);
    plane.install(&[newer]);
    for (error, expected) in &errors {
        assert_eq!(
            states(&plane.gvkguard("explain -o json", error).exits(0)),
            [format!("over {expected}")]
        );
    }
    let plural = with(deployment("a", ""), "kind", "deployments");
    let explained = plane.gvkguard("explain", kubectl("apply -f -", &plural));
    assert_has(&explained.exits(1).stdout, &["`kind: Deployment`"]);

    let log = plane.write("error.log", &errors[0].0);
    assert_has(
        &plane
            .gvkguard(&format!("explain {log} --snapshot {snapshot}"), "")
            .exits(1)
            .stdout,
        &[
            "serves only v1.",
            "served at: shop.example.org/v1",
            "CRD managed by:",
            "Write `apiVersion: shop.example.org/v1`",
        ],
    );
    assert_has(
        &plane.gvkguard("explain", "all is well\n").exits(2).stderr,
        &["the input names no missing API"],
    );
}

#[test]
fn a_refused_crd_is_explained_with_the_way_out() {
    let plane = Plane::start();
    plane.install(&[crd(SHOP, "Cart", &["v1beta1*", "v1"])]);
    let file = plane.write("new.json", cart_crd());
    let error = plane.kubectl(&format!("apply -f {file}")).exits(1).stderr;
    let fix = |status| {
        plane
            .gvkguard("explain -o json", &error)
            .exits(status)
            .json()["explanations"][0]["fix"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_has(
        &fix(1),
        &["`gvkguard crds apply FILE --write --context local"],
    );

    plane.install(&[crd(SHOP, "Cart", &["v1beta1", "v1*"])]);
    plane.install(&[cart("a", json!({}))]);
    plane.paste("3", fix(1).split('`').nth(1).unwrap()).ok();
    assert_eq!(fix(0), "Apply the CRD again.");
    plane.kubectl(&format!("apply -f {file}")).ok();
}

#[test]
fn traefiks_log_is_explained_in_each_format() {
    let plane = Plane::start();
    plane.install(&[crd("traefik.io", "Middleware", &["v1"])]);
    let mut logs = Vec::new();
    for (version, format) in [("2.11.2", "common"), ("3.7.1", "common"), ("3.7.1", "json")] {
        let mut command = plane.client(Command::new(tool("traefik", version)));
        command.env_remove("KUBERNETES_SERVICE_HOST").args([
            "--providers.kubernetescrd",
            "--global.checknewversion=false",
            "--global.sendanonymoususage=false",
            "--entrypoints.web.address=127.0.0.1:0",
            &format!("--log.format={format}"),
        ]);
        let traefik = Daemon::start(&mut command, plane.folder.path());
        wait_for("Traefik to complain", || {
            traefik.log().contains("(get middlewares.traefik.io)")
        });
        logs.push(traefik.log());
    }

    let middleware = "traefik.io v1alpha1 Middleware";
    for log in &logs {
        assert!(
            states(&plane.gvkguard("explain -o json", log))
                .contains(&format!("stands {middleware}"))
        );
        let text = plane.gvkguard("explain", log).exits(1).stdout;
        assert_has(&text, &["Run a newer release of this workload"]);
        assert!(!text.contains("reflector"));
    }
    plane.install(&[crd("traefik.io", "Middleware", &["v1alpha1", "v1"])]);
    assert!(
        states(&plane.gvkguard("explain -o json", &logs[0]))
            .contains(&format!("over {middleware}"))
    );
    assert_has(
        &plane.gvkguard("explain", &logs[0]).stdout,
        &["A restart of the program will do."],
    );
}

#[test]
fn a_go_type_without_a_group_is_taken_for_the_built_in_api() {
    let log = "failed to list *v1beta1.PodDisruptionBudget: the server could not find the requested resource
        no matches for metrics.k8s.io/v1beta1, Resource=
        error building typed value from live resource: .status.replicas: field not declared in schema";
    let explained = run(
        gvkguard().args([
            "explain",
            "--snapshot",
            "tests/data/formats/snapshot-v2.json",
        ]),
        log,
    );
    assert_has(
        &explained.exits(1).stdout,
        &[
            "policy/v1beta1 PodDisruptionBudget: Kubernetes removed it in 1.25.",
            "Run a newer release",
            "That API has no CRDs",
            "1 unknown",
        ],
    );
}

#[test]
fn a_short_name_is_found_as_kubectl_finds_it() {
    let plane = Plane::start();
    let errors = plane.kubectl("get ct").exits(1).stderr;
    plane.gvkguard("explain", &errors).exits(1);
    plane.install(&[with(cart_crd(), "spec|names|shortNames", json!(["ct"]))]);
    let snapshot = plane.write("now.json", plane.gvkguard("snapshot", "").ok());
    for flags in [String::new(), format!("--snapshot {snapshot}")] {
        let explained = plane
            .gvkguard(&format!("explain -o json {flags}"), &errors)
            .exits(0);
        assert_eq!(states(&explained), ["over shop.example.org  carts"]);
    }
    plane
        .gvkguard("explain", errors + &"\n".repeat(40) + "404 page not found")
        .exits(2);
}

#[test]
fn the_api_servers_own_refusals_are_explained_until_they_are_over() {
    let plane = Plane::start();
    let (conversion, webhook) = conversion::start(&plane);
    let converted = with(
        crd(SHOP, "Cart", &["v1alpha1", "v1"]),
        "spec|conversion",
        conversion,
    );
    let old = with(
        cart("a", json!({})),
        "apiVersion",
        "shop.example.org/v1alpha1",
    );
    plane.install(&[converted, old]);
    drop(webhook);
    let state = |error: &str| states(&plane.gvkguard("explain -o json", error)).remove(0);
    let failed = plane
        .request(
            "GET",
            "/apis/shop.example.org/v1alpha1/namespaces/default/carts/a",
            "",
        )
        .body;
    assert_eq!(state(&failed), "stands shop.example.org v1 Cart");
    plane.install(&[cart_crd()]);
    assert_eq!(state(&failed), "over shop.example.org v1 Cart");

    let apply = || plane.kubectl_with("apply --server-side -f -", cart("a", json!({"size": 2})));
    wait_for("the version to be gone", || {
        apply().stderr.contains("invalid group/version")
    });
    let refused = apply().stderr;
    let explained = plane.gvkguard("explain", &refused).exits(1).stdout;
    plane
        .paste("3", &command_in(&explained, "gvkguard crds migrate"))
        .ok();
    assert_eq!(state(&refused), "over shop.example.org v1alpha1");
    apply().ok();

    let large = with(
        crd(SHOP, "Till", &["v1"]),
        "spec|versions|0|schema|openAPIV3Schema|description",
        "x".repeat(300_000),
    );
    assert_eq!(
        state(&plane.kubectl_with("apply -f -", large).stderr),
        "stands shop.example.org  tills"
    );
}

#[test]
fn the_api_servers_audit_log_tells_a_missing_kind_from_a_missing_object() {
    let folder = tempfile::tempdir().unwrap();
    let [policy, log] =
        ["policy.yaml", "audit.log"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(
        &policy,
        "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata, verbs: [get, list], resources: [{group: shop.example.org}]}]",
    )
    .unwrap();
    let version = std::env::var("KUBE_VERSION").unwrap_or_default();
    let plane = Plane::start_with(
        &version,
        &["--audit-policy-file", &policy, "--audit-log-path", &log],
    );
    plane.install(&[cart_crd()]);
    for path in [
        "v1/namespaces/default/carts/a",
        "v1/namespaces/default/tills/a",
        "v2/carts",
    ] {
        assert_eq!(
            plane
                .request("GET", &format!("/apis/{SHOP}/{path}"), "")
                .code,
            404
        );
    }
    wait_for("the log", || {
        let is_last = |line: &str| line.contains("ResponseComplete") && line.contains("v2/carts");
        std::fs::read_to_string(&log).unwrap().lines().any(is_last)
    });
    let explained = plane.gvkguard(&format!("explain {log} -o json"), "");
    assert_eq!(
        states(&explained),
        [
            "stands shop.example.org v1 tills",
            "stands shop.example.org v2 carts"
        ]
    );
}
