//! The Helm guard, and the public incidents that the demo replays.

use std::fs;

use crate::support::*;

fn run_printed_commands(plane: &Plane, major: &str, denial: &str) {
    let commands = commands_in(denial);
    assert!(denial.lines().count() <= 15, "{denial}");
    plane.paste(major, &format!("set -e\n{commands}")).ok();
}

fn an_upgrade_is_refused_before_anything_changes_and_the_printed_commands_mend_it(major: &str) {
    let (plane, guard) = Plane::guarded(&[]);
    let _repository = plane.publish(major, "demo/stunner/0.16.0 demo/stunner/0.17.0");
    assert_eq!(
        plane
            .helm(major, "install op charts/stunner --version 0.16.0")
            .exits(0)
            .stderr,
        ""
    );
    let state = || plane.kubectl("get secrets,deployments -o yaml").ok();
    let before = state();

    let upgrade = "upgrade op charts/stunner --version 0.17.0 --set password=hunter2";
    let denial = plane.helm(major, upgrade).denied();
    assert_has(
        &denial,
        &[
            "stunner.l7mp.io/v1 GatewayConfig",
            "gateway.networking.k8s.io/v1 Gateway",
            "`gvkguard helm upgrade`",
            "Do not delete",
        ],
    );
    assert_eq!(state(), before);
    assert!(!denial.contains("hunter2") && !guard.process.log().contains("hunter2"));
    plane
        .helm(
            major,
            &format!("{upgrade} --labels gvkguard.io/allow=0.17.0"),
        )
        .denied();

    run_printed_commands(&plane, major, &denial);
    assert_eq!(plane.helm(major, upgrade).exits(0).stderr, "");
    plane.helm(major, "rollback op 1").ok();
}

#[test]
fn helm_3_cannot_upgrade_past_its_crds() {
    an_upgrade_is_refused_before_anything_changes_and_the_printed_commands_mend_it("3");
}

#[test]
fn helm_4_cannot_upgrade_past_its_crds() {
    an_upgrade_is_refused_before_anything_changes_and_the_printed_commands_mend_it("4");
}

#[test]
fn after_a_partial_fix_only_what_is_still_missing_is_named() {
    let (plane, _guard) = Plane::guarded(&[]);
    plane.apply_crd_files("demo/gateway/crd-old.yaml -f demo/gateway/others-new.yaml");
    let with_helm = plane.helm("3", "install op demo/stunner/0.17.0").denied();
    let with_kubectl = plane
        .kubectl_with(
            "apply --dry-run=server -f -",
            plane.helm("3", "template op demo/stunner/0.17.0").ok(),
        )
        .denied();
    for denial in [with_helm, with_kubectl] {
        assert_has(&denial, &["needs 1 API", "v1 Gateway\n", "already has v1"]);
    }
    // Helm 4 applies crds/ on install, and so mends it unasked.
    plane
        .helm("4", "install op demo/stunner/0.17.0 --force-conflicts")
        .ok();
}

#[test]
fn a_chart_that_we_know_nothing_of_is_guarded_and_can_be_let_through() {
    let (plane, _guard) = Plane::guarded(&[]);
    for major in ["3", "4"] {
        let chart = |release: &str, image: &str| {
            for file in ["Chart.yaml", "crds/stunner.yaml", "templates/operator.yaml"] {
                let text =
                    fs::read_to_string(project(&format!("demo/stunner/{release}/{file}"))).unwrap();
                plane.write(
                    &format!("chart/{file}"),
                    text.replace(
                        "l7mp/stunner-gateway-operator:{{ .Chart.AppVersion }}",
                        image,
                    ),
                );
            }
            plane.file("chart")
        };
        plane
            .helm(major, &format!("install op {}", chart("0.16.0", "op:1")))
            .ok();
        assert_has(
            &plane
                .helm(major, &format!("upgrade op {}", chart("0.17.0", "op:1")))
                .exits(0)
                .stderr,
            &["it was so before"],
        );
        let upgrade = format!("upgrade op {}", chart("0.17.0", "op:2"));
        let denial = plane.helm(major, &upgrade).denied();
        assert_has(
            &denial,
            &["crds/stunner.yaml: stunner.l7mp.io/v1 Dataplane"],
        );
        let allowed = format!("{upgrade} {}", command_in(&denial, "--labels"));
        assert_has(
            &plane.helm(major, &allowed).exits(0).stderr,
            &["has the label"],
        );
        plane.helm(major, "uninstall op").ok();
    }
    let labels = serde_json::json!({"owner": "helm", "status": "pending-install"});
    let unreadable = objects::with(
        objects::with(objects::plain("Secret", "a"), "metadata|labels", labels),
        "type",
        "helm.sh/release.v1",
    );
    assert_has(
        &plane.dry_run(&unreadable).warnings.concat(),
        &["record was not checked"],
    );
}

#[test]
fn the_incidents_without_helm_get_the_right_advice() {
    let (plane, _guard) = Plane::guarded(&[]);
    plane.apply_crd_files("demo/gatekeeper/crd.yaml -f demo/cluster-api/crd.yaml -f demo/cluster-api/talos-old.yaml -f demo/casskop/crds.yaml");
    let dry_run = |file| plane.kubectl(&format!("apply --dry-run=server -f demo/{file}"));

    let denial = dry_run("gatekeeper/config.yaml").denied();
    assert_has(
        &denial,
        &["syncOnly[0]", "syncOnly[1]", "remove this entry"],
    );
    assert!(!denial.contains("syncOnly[2]"));

    assert_has(
        &dry_run("cluster-api/cluster.yaml").denied(),
        &["cluster.x-k8s.io/v1beta1", "Upgrade the provider"],
    );
    plane.apply_crd_files("demo/cluster-api/talos-new.yaml");
    dry_run("cluster-api/cluster.yaml").ok();
    plane
        .kubectl("delete -f demo/cluster-api/talos-new.yaml")
        .ok();
    plane
        .kubectl("create -f demo/cluster-api/talos-placeholder-ca.yaml")
        .ok();
    wait_for("the refusal of the CRD to be told", || {
        dry_run("cluster-api/cluster.yaml")
            .stderr
            .contains("caBundle is a placeholder")
    });

    assert_eq!(
        plane
            .kubectl("apply -f demo/casskop/statefulset.yaml")
            .exits(0)
            .stderr,
        ""
    );
    let error = plane
        .kubectl(r#"patch statefulset cassandra -p '{"spec":{"serviceName":"other"}}'"#)
        .exits(1)
        .stderr;
    assert!(
        error.contains("is invalid") && !error.contains("gvkguard"),
        "{error}"
    );
    assert_has(
        &dry_run("casskop/operator.yaml").denied(),
        &["db.orange.com/v2 CassandraCluster"],
    );
}
