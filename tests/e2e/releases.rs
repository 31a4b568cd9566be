//! A Helm release is refused at its record or not at all.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{objects::*, *};

fn autoscaler(api_version: &str, most: u32) -> Value {
    json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "web"},
           "spec": {"maxReplicas": most, "scaleTargetRef": reference(api_version, "Deployment")}})
}

fn a_release_is_never_left_failed(major: &str) {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    // The record goes to one replica, and all that follows to another.
    let kubeconfig = plane.file("kubeconfig");
    let (first, second) = (
        Guard::start(&plane, &kubeconfig, &[]),
        Guard::start(&plane, &kubeconfig, &[]),
    );
    plane.register(&first, "");
    let patch =
        json!([{"op": "replace", "path": "/webhooks/0/clientConfig/url", "value": second.url}]);
    plane
        .kubectl(&format!(
            "patch validatingwebhookconfiguration gvkguard --type json -p '{patch}'"
        ))
        .ok();
    plane.await_calls(&second);
    let helm = |command: &str, version, objects: &[Value]| {
        plane.helm(
            major,
            &format!("{command} web {}", plane.chart(version, &[], objects)),
        )
    };

    let (good, bad) = (
        autoscaler("apps/v1", 2),
        autoscaler("extensions/v1beta1", 2),
    );
    let denial = helm("install", "1.0.0", &[plain("ConfigMap", "a"), bad.clone()]).denied();
    assert_has(
        &denial,
        &[
            "HorizontalPodAutoscaler web, spec.scaleTargetRef",
            "apps/v1",
            "has not been changed",
        ],
    );
    assert!(plane.revisions("web").is_empty() && plane.kubectl("get configmap a").status == 1);
    helm("install", "1.0.0", std::slice::from_ref(&good)).ok();
    helm("upgrade", "2.0.0", std::slice::from_ref(&bad)).denied();
    assert_eq!(plane.revisions("web"), ["deployed"]);

    let hook = with(
        cart_to("hook", "batch/v1beta1", "CronJob"),
        "metadata|annotations|helm.sh/hook",
        "post-upgrade",
    );
    let denial = helm(
        "upgrade",
        "2.0.0",
        &[bad.clone(), doomed_deployment("op"), hook.clone()],
    )
    .denied();
    let label = denial
        .split("add to the helm command: ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    helm(
        &format!("upgrade {label}"),
        "2.0.0",
        &[bad, doomed_deployment("op"), hook],
    )
    .ok();

    let old_faults = [autoscaler("extensions/v1beta1", 3), doomed_deployment("op")];
    assert_has(
        &helm("upgrade", "3.0.0", &old_faults).exits(0).stderr,
        &["it was so before"],
    );
    let rendered = plane
        .helm(
            major,
            &format!("template web {}", plane.file("charts/3.0.0/app")),
        )
        .ok();
    plane.gvkguard("check --helm upgrade", rendered).ok();

    helm("upgrade", "4.0.0", &[good]).ok();
    plane.helm(major, "rollback web 3").ok();
    assert!(!plane.revisions("web").contains(&"failed".into()));
    plane
        .kubectl("annotate deployment op --overwrite gvkguard.io/requires=other.example.org/v1")
        .denied();
}

#[test]
fn helm_3_never_leaves_a_release_failed() {
    a_release_is_never_left_failed("3");
}

#[test]
fn helm_4_never_leaves_a_release_failed() {
    a_release_is_never_left_failed("4");
}

#[test]
fn whatever_would_be_denied_halfway_is_denied_at_the_record() {
    let (plane, _guard) = Plane::guarded(&[]);
    let defaulted = json!({"type": "object", "properties": {"name": {"type": "string"}, "kind": {"type": "string", "default": "Thing"}, "group": {"type": "string", "default": "gone.example.org"}}});
    let schema = json!({"type": "object", "properties": {"spec": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"defaulted": defaulted}}}});
    plane.install(&[with(
        cart_crd(),
        "spec|versions|0|schema|openAPIV3Schema",
        schema,
    )]);
    let chart = plane.chart(
        "1.0.0",
        &[],
        &[cart("a", json!({"defaulted": {"name": "x"}}))],
    );
    assert_has(
        &plane.helm("3", &format!("install web {chart}")).denied(),
        &["gone.example.org Thing"],
    );

    let mut in_config_maps = plane.client(Command::new(tool("helm", "3")));
    run(
        in_config_maps
            .env("HELM_DRIVER", "configmap")
            .args(["install", "web", &chart]),
        "",
    )
    .denied();
    assert!(plane.revisions("web").is_empty());

    let parts = |versions| crd("parts.example.org", "Part", versions);
    plane
        .helm(
            "3",
            &format!(
                "install web {}",
                plane.chart("1.0.0", &[], &[parts(&["v1beta1*", "v1"])])
            ),
        )
        .ok();
    plane.install(&[cart_to("outsider", "parts.example.org/v1", "Part")]);
    let upgrade = format!(
        "upgrade web {}",
        plane.chart("2.0.0", &[], &[parts(&["v1beta1"])])
    );
    let denial = plane.helm("3", &upgrade).denied();
    assert_has(&denial, &["Stored Cart objects", "would stop it halfway"]);
    assert_eq!(plane.revisions("web"), ["deployed"]);
    plane
        .helm(
            "3",
            &format!("{upgrade} {}", command_in(&denial, "--labels")),
        )
        .ok();
}

#[test]
fn an_old_fault_that_gvkguard_may_not_read_does_not_block_an_upgrade() {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    let broken = cart_to("a", "batch/v1beta1", "CronJob");
    plane
        .helm(
            "3",
            &format!(
                "install web {}",
                plane.chart("1.0.0", &[], std::slice::from_ref(&broken))
            ),
        )
        .ok();
    let _guard = plane.deploy("3", "guard", "--set rbac.read=knownKinds");
    let chart = plane.chart("2.0.0", &[], &[with(broken, "spec|more", 1)]);
    assert_has(
        &plane
            .helm("3", &format!("upgrade web {chart}"))
            .exits(0)
            .stderr,
        &["it could not be confirmed"],
    );
}

#[test]
fn the_helm_job_of_k3s_is_never_denied() {
    let (plane, _guard) = Plane::guarded(&[]);
    let chart = plane.chart(
        "1.0.0",
        &[],
        &[autoscaler("extensions/v1beta1", 2), doomed_deployment("op")],
    );
    let install_as = |account: &str| {
        plane.helm("3", &format!("install web {chart} --kube-as-user system:serviceaccount:{account} --kube-as-group system:masters"))
    };
    install_as("default:deployer").denied();
    for account in ["kube-system:helm-web", "default:helm-web"] {
        assert_has(
            &install_as(account).exits(0).stderr,
            &["an exemption applies"],
        );
        plane.helm("3", "uninstall web").ok();
    }
}

#[test]
fn an_upgrade_of_an_unknown_operator_is_stopped_for_a_crd_that_it_watches() {
    let (plane, _guard) = Plane::guarded(&[]);
    let role = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "op"},
                      "rules": [{"apiGroups": [SHOP], "resources": ["carts", "tills", "tills/status"], "verbs": ["list", "watch", "update"]}]});
    let operator = |image: &str| {
        with(
            deployment("op", ""),
            "spec|template|spec|containers|0|image",
            image,
        )
    };
    for major in ["3", "4"] {
        plane
            .helm(
                major,
                &format!(
                    "install web {}",
                    plane.chart("1.0.0", &[cart_crd()], &[role.clone(), operator("a/op:1")])
                ),
            )
            .ok();
        let chart = plane.chart(
            "2.0.0",
            &[cart_crd(), crd(SHOP, "Till", &["v1"])],
            &[role.clone(), operator("a/op:2")],
        );
        let _repository = plane.publish(major, &chart);
        let rendered = plane
            .helm(major, &format!("template web {chart} --include-crds"))
            .ok();
        for (flags, expected) in [
            ("", "error inferred"),
            ("--strictness cautious", "warning inferred"),
        ] {
            let check = plane.gvkguard(&format!("check --helm upgrade -o json {flags}"), &rendered);
            assert_eq!(check.findings(&["/severity", "/evidence"]), [expected]);
        }

        let denial = plane.helm(major, &format!("upgrade web {chart}")).denied();
        plane.paste(major, commands_in(&denial)).ok();
        assert_eq!(
            plane
                .helm(major, &format!("upgrade web {chart}"))
                .exits(0)
                .stderr,
            ""
        );
        plane.helm(major, "uninstall web").ok();
        plane.kubectl("delete crd tills.shop.example.org").ok();
    }
}
