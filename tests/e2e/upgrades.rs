//! Before and after an upgrade: versions that live on in Helm's records, in writers and in clients.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{objects::*, *};

const SECRET: &str = "hunter2-do-not-show";
const TRACE: [&str; 4] = ["/severity", "/reason", "/holder/name", "/new"];

fn autoscaler(name: &str, version: &str) -> Value {
    json!({
        "apiVersion": format!("autoscaling/{version}"), "kind": "HorizontalPodAutoscaler", "metadata": {"name": name},
        "spec": {"maxReplicas": 2, "scaleTargetRef": reference("apps/v1", "Deployment")},
    })
}

fn cart_at(name: &str, version: &str) -> Value {
    with(
        cart(name, json!({"code": SECRET})),
        "apiVersion",
        format!("{SHOP}/{version}"),
    )
}

fn carts(versions: &[&str]) -> Value {
    crd(SHOP, "Cart", versions)
}

/// Helm, with its records in that sort of object.
fn helm(plane: &Plane, major: &str, driver: &str, arguments: &str) -> Run {
    let mut command = plane.client(Command::new(tool("helm", major)));
    command
        .env("HELM_DRIVER", driver)
        .args(shlex::split(arguments).unwrap());
    run(&mut command, "")
}

fn wait_until_gone(plane: &Plane, path: &str) {
    wait_for(path, || plane.request("GET", path, "").code == 404);
    // Helm and kubectl keep what they have discovered.
    let _ = std::fs::remove_dir_all(plane.file("cache"));
}

#[test]
fn a_kubernetes_upgrade_shows_records_writers_and_clients() {
    let plane = Plane::start_with("1.25", &[]);
    let audit =
        |flags: &str| plane.gvkguard(&format!("audit --kube-version 1.26 -o json {flags}"), "");
    assert!(audit("--strict").exits(0).findings(&TRACE).is_empty());

    let chart = plane.chart("1.0.0", &[], &[autoscaler("by-helm", "v2beta2")]);
    plane
        .helm("3", &format!("install web {chart} --set password={SECRET}"))
        .ok();
    for name in ["by-kubectl", "moved-on"] {
        plane
            .kubectl_with("apply -f -", autoscaler(name, "v2beta2"))
            .ok();
    }
    plane
        .kubectl_with("apply -f -", autoscaler("moved-on", "v2"))
        .ok();

    let before = audit("").exits(1);
    assert_eq!(
        before.findings(&TRACE),
        [
            "error release-stranded by-helm true",
            "warning old-writer by-kubectl true",
            "warning old-client  true",
        ]
    );
    let findings = &before.json()["findings"];
    assert_eq!(
        findings[0]["helmRelease"],
        json!({"name": "web", "namespace": "default", "revision": 1})
    );
    assert_has(&findings[0]["fix"].to_string(), &["writes autoscaling/v2."]);
    assert_eq!(
        findings[1]["writer"]["manager"],
        "kubectl-client-side-apply"
    );
    assert!(findings[1]["writer"]["time"].is_string());
    assert_has(&before.stdout, &["It would strand 1 Helm release."]);
    assert!(!before.stdout.contains(SECRET));
    assert_eq!(
        plane
            .gvkguard("audit -o json", "")
            .exits(0)
            .findings(&["/reason"]),
        ["old-writer", "old-client", "deprecated"]
    );

    // Only the version changes, so managedFields still name the old one.
    let chart = plane.chart("2.0.0", &[], &[autoscaler("by-helm", "v2")]);
    plane.helm("3", &format!("upgrade web {chart}")).ok();
    assert_eq!(
        audit("-n default").exits(0).findings(&TRACE),
        ["warning old-writer by-kubectl true"]
    );

    let chart = plane.chart("1.0.0", &[], &[autoscaler("ahead", "v2beta2")]);
    plane
        .helm("3", &format!("install ahead {chart} -n kube-public"))
        .ok();
    let mend = |flags: &str| plane.gvkguard(&format!("mend --all {flags}"), "").ok();
    assert!(!mend("--write").contains("Wrote"));
    audit("").exits(1);
    assert_has(
        &mend("--kube-version 1.26 --write"),
        &[
            "default/web needs no mending",
            "autoscaling/v2beta2 becomes autoscaling/v2",
        ],
    );
    audit("").exits(0);

    plane.kubectl("create serviceaccount viewer").ok();
    plane
        .kubectl("create clusterrole viewer --verb list --resource horizontalpodautoscalers")
        .ok();
    plane
        .kubectl(
            "create clusterrolebinding viewer --clusterrole viewer --serviceaccount default:viewer",
        )
        .ok();
    let viewer = format!("--kubeconfig {}", plane.kubeconfig_of("default", "viewer"));
    wait_for("the role to count", || {
        audit(&viewer).stdout.contains("by-kubectl")
    });
    assert_has(
        &audit(&viewer).exits(2).stdout,
        &[
            "Helm releases that are kept in Secrets went unchecked too. Grant the verb list on secrets",
            "Grant the verb get on the non-resource URL /metrics.",
        ],
    );
}

#[test]
fn a_release_that_a_crd_strands_is_foreseen_denied_and_mended() {
    let (plane, _guard) = Plane::guarded(&[]);
    let shelf = with(cart("shelf", json!({})), "kind", "Shelf");
    let narrower = plane.write("narrower.json", carts(&["-v1beta1", "v1"]));
    for (major, driver) in [("3", "secret"), ("4", "secret"), ("3", "configmap")] {
        let name = format!("web-{major}-{driver}");
        let helm = |arguments: String| helm(&plane, major, driver, &arguments);
        let mend = |flags: &str| plane.gvkguard(&format!("mend {name} {flags}"), "").ok();
        plane.install(&[carts(&["v1beta1", "v1"]), crd(SHOP, "Shelf", &["v1"])]);
        let _ = std::fs::remove_dir_all(plane.file("cache"));
        let old = plane.chart("1.0.0", &[], &[cart_at(&name, "v1beta1"), shelf.clone()]);
        let new = plane.chart("2.0.0", &[], &[with(cart_at(&name, "v1"), "spec|size", 2)]);
        helm(format!(
            "install {name} {old} --set password={SECRET} --labels team=shop"
        ))
        .ok();
        assert_has(&mend("--write"), &["needs no mending"]);

        let foreseen = plane
            .gvkguard(&format!("audit --after {narrower} -o json"), "")
            .exits(1);
        assert_eq!(
            foreseen.findings(&TRACE)[0],
            format!("error release-stranded {name} true")
        );
        let users = plane.gvkguard("who-uses shop.example.org/v1beta1 -o json", "");
        assert_eq!(users.findings(&["/helmRelease/name"]), [name.as_str()]);

        let without_old = carts(&["-v1beta1", "v1"]);
        let answer = plane.apply(&without_old);
        assert_eq!(answer.verdict(), "deny");
        assert_has(&answer.said(), &[&format!("default/{name}")]);
        plane.paste(major, &confirmation_in(&answer.said())).ok();
        plane.install(&[without_old]);
        plane.kubectl("delete shelfs.shop.example.org --all").ok();
        plane.kubectl("delete crd shelfs.shop.example.org").ok();
        wait_until_gone(&plane, "/apis/shop.example.org/v1beta1/carts");
        wait_until_gone(&plane, "/apis/shop.example.org/v1/shelfs");

        let failure = helm(format!("upgrade {name} {new}")).exits(1).stderr;
        let explained = plane.gvkguard("explain", failure).exits(1).stdout;
        assert_has(
            &explained,
            &["v1beta1 Cart", "v1 Shelf", "a newer chart does not help"],
        );
        let stranded = plane.gvkguard("audit -o json", "").exits(1);
        let fix = stranded.findings(&["/fix"]).remove(0);
        let shown = plane.paste(major, fix.split('`').nth(1).unwrap()).ok();
        assert_has(
            &shown,
            &[
                "shop.example.org/v1beta1 becomes shop.example.org/v1",
                "Shelf shelf: shop.example.org/v1 is dropped",
                "Nothing was changed",
            ],
        );
        assert_eq!(plane.revisions(&name).len(), 1);

        let record = |number: u32| {
            plane
                .kubectl(&format!(
                    "get {driver} sh.helm.release.v1.{name}.v{number} -o json"
                ))
                .json()
        };
        let first = record(1);
        let written = mend("--write");
        assert_has(&written, &["Wrote revision 2."]);
        assert_eq!(first["metadata"]["labels"]["status"], "deployed");
        assert_eq!(record(1)["metadata"]["labels"]["status"], "superseded");
        assert_eq!(record(2)["metadata"]["labels"]["team"], "shop");
        assert_has(&helm(format!("get values {name}")).ok(), &[SECRET]);
        assert_has(&mend("--write"), &["needs no mending"]);
        assert!(
            ![stranded.stdout, explained, shown, written]
                .concat()
                .contains(SECRET)
        );

        helm(format!("upgrade {name} {new}")).ok();
        assert_eq!(plane.stored(&cart(&name, json!({})))["spec"]["size"], 2);
        plane.gvkguard("audit --strict", "").ok();
    }
}

#[test]
fn a_record_that_cannot_be_read_or_is_in_use_is_named_and_left_alone() {
    let plane = Plane::start();
    plane.install(&[carts(&["v1beta1", "v1"])]);
    let chart = plane.chart("1.0.0", &[], &[cart_at("a", "v1beta1")]);
    plane.helm("3", &format!("install web {chart}")).ok();
    plane.install(&[carts(&["-v1beta1", "v1"])]);
    for (name, status) in [("web", "pending-upgrade"), ("broken", "deployed")] {
        let labels = json!({"owner": "helm", "name": name, "version": "2", "status": status});
        let record = with(
            plain("Secret", &format!("sh.helm.release.v1.{name}.v2")),
            "metadata|labels",
            labels,
        );
        plane.install(&[with(record, "stringData|release", SECRET)]);
    }

    let audit = plane.gvkguard("audit", "").exits(2).stdout;
    assert_has(
        &audit,
        &[
            "Helm release default/broken was not checked: it is not base64",
            "error[release-stranded]",
        ],
    );
    assert!(!audit.contains(SECRET));
    for (arguments, cause) in [
        ("web --write", "its revision 2 is pending-upgrade"),
        ("broken", "it is not base64"),
        ("web -n kube-public", "has no Helm release"),
    ] {
        assert_has(
            &plane
                .gvkguard(&format!("mend {arguments}"), "")
                .exits(2)
                .stderr,
            &[cause],
        );
    }
    assert_eq!(plane.revisions("web").len(), 2);
}

#[test]
fn a_hook_or_a_failed_revision_that_would_stop_an_uninstall_is_found_and_mended() {
    let plane = Plane::start();
    plane.install(&[carts(&["v1beta1", "v1"])]);
    let hook = with(
        cart_at("hook", "v1beta1"),
        "metadata|annotations|helm.sh/hook",
        "pre-delete",
    );
    let hooked = plane.chart("1.0.0", &[], &[cart_at("a", "v1"), hook]);
    plane.helm("3", &format!("install hooked {hooked}")).ok();
    let good = plane.chart("2.0.0", &[], &[cart_at("b", "v1")]);
    let bad = plane.chart(
        "3.0.0",
        &[],
        &[cart_at("b", "v1beta1"), plain("ConfigMap", "Not A Name")],
    );
    plane.helm("3", &format!("install failed {good}")).ok();
    plane.helm("3", &format!("upgrade failed {bad}")).exits(1);
    plane.install(&[carts(&["-v1beta1", "v1"])]);
    wait_until_gone(&plane, "/apis/shop.example.org/v1beta1/carts");

    assert_eq!(
        plane.gvkguard("audit -o json", "").exits(0).findings(&[
            "/reason",
            "/helmRelease/name",
            "/helmRelease/revision"
        ]),
        ["release-stranded failed 2", "release-stranded hooked 1"]
    );
    for release in ["failed", "hooked"] {
        assert_has(
            &plane.gvkguard(&format!("mend {release} --write"), "").ok(),
            &["Wrote revision"],
        );
        plane.helm("3", &format!("uninstall {release}")).ok();
    }
}

#[test]
fn a_fleet_is_read_past_a_cluster_that_is_down() {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    plane.install(&[
        cart_to("old", "batch/v1beta1", "CronJob"),
        cart_to("user", "shop.example.org/v1", "Cart"),
    ]);
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let files = [
        ("east", plane.url.clone()),
        ("down", format!("https://{closed}")),
        ("west", plane.url.clone()),
    ]
    .map(|(name, url)| plane.kubeconfig(name, &url, &plane.token, "default"));
    let fleet = |arguments: &str| {
        run(
            gvkguard()
                .env("KUBECONFIG", files.join(":"))
                .args(arguments.split(' ')),
            "",
        )
    };

    let audit = fleet("audit --all-contexts -o json").exits(2);
    assert_eq!(
        audit.findings(&["/cluster", "/holder/name"]),
        ["east old", "west old"]
    );
    assert_eq!(audit.json()["summary"]["notChecked"][0]["cluster"], "down");
    assert_has(
        &fleet("audit --context west --context east -o markdown")
            .exits(1)
            .stdout,
        &[
            "in 2 clusters: 2 errors",
            "### error: removed",
            "- Cart default/old, spec.ref, on cluster east",
        ],
    );

    let users =
        fleet("who-uses shop.example.org --objects --context east --context west -o json").exits(0);
    assert_eq!(
        users.findings(&["/cluster", "/holder/name"]),
        ["east user", "west user"]
    );
    let summary = &users.json()["summary"];
    assert_eq!(summary["instances"], json!({"carts.shop.example.org": 4}));
    assert_eq!(
        summary["instanceList"][2],
        json!({"apiVersion": "shop.example.org/v1", "kind": "Cart", "namespace": "default", "name": "old", "cluster": "west"})
    );
    assert_has(
        &fleet("who-uses shop.example.org --objects").ok(),
        &["OBJECT\nCart default/old\nCart default/user\n"],
    );
    assert_has(
        &fleet("who-uses shpo.example.org").exits(2).stderr,
        &["no group that it knows"],
    );
    assert_has(
        &fleet("snapshot --context east --context west")
            .exits(2)
            .stderr,
        &["only audit and who-uses"],
    );
}

#[test]
fn a_snapshot_is_checked_as_if_it_ran_another_release() {
    let plane = Plane::start_with("1.25", &[]);
    plane.install(&[cart_crd()]);
    let snapshot = plane.write("prod.json", plane.gvkguard("snapshot", "").ok());
    let input = stream(&[
        autoscaler("a", "v2beta2"),
        cart_to("b", "shop.example.org/v2", "Cart"),
    ]);
    let reasons = |flags: &str| {
        let check = plane.gvkguard(
            &format!("check --snapshot {snapshot} -o json {flags}"),
            &input,
        );
        check.findings(&["/reason"])
    };
    assert_eq!(reasons(""), ["deprecated", "version-not-served"]);
    assert_eq!(
        reasons("--kube-version 1.26"),
        ["removed", "version-not-served"]
    );
}
