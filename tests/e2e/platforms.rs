//! What the chart does on a cluster: its notes, kube-system, its NetworkPolicy, upgrades and uninstalls.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{objects::*, *};

const CHART: &str = "manifests/chart";

fn run_probe(plane: &Plane, notes: &str) -> Run {
    let mut commands = notes.lines().filter(|line| line.starts_with("  echo "));
    let command = commands.next().unwrap();
    assert_eq!(commands.next(), None);
    let mut shell = plane.client(Command::new("/bin/sh"));
    shell.env("PATH", plane.kubectl_path().parent().unwrap());
    run(shell.args(["-c", command]), "")
}

/// The verdicts on a doomed Helm release and a doomed Deployment in kube-system.
fn kube_system_verdicts(plane: &Plane, major: &str) -> [&'static str; 2] {
    let chart = "apiVersion: v2\nname: doomed\nversion: 1.0.0";
    plane.write("doomed/Chart.yaml", chart);
    plane.write("doomed/templates/a.yaml", doomed_deployment("a"));
    let install = format!("install doomed {} -n kube-system", plane.file("doomed"));
    let release = plane.helm(major, &install);
    let of_release = if release.status == 0 {
        plane.helm(major, "uninstall doomed -n kube-system").ok();
        match release.stderr.contains("gone.example.org") {
            true => "warn",
            false => "silent",
        }
    } else {
        assert_has(&release.denied(), &["helm.gvkguard.io"]);
        "deny"
    };
    let object = with(doomed_deployment("b"), "metadata|namespace", "kube-system");
    [of_release, plane.dry_run(&object).verdict()]
}

#[test]
fn the_chart_guards_what_its_values_and_notes_say() {
    let plane = Plane::start();
    for major in ["3", "4"] {
        the_notes_tell_a_live_guard_from_a_dead_one(&plane, major);
        kube_system_only_warns_unless_asked(&plane, major);
        the_network_policy_admits_only_whom_it_is_told(&plane, major);
        plane.helm(major, "uninstall gvkguard -n guard").ok();
        gvkguard_in_kube_system_leaves_it_alone(&plane, major);
    }
}

fn the_notes_tell_a_live_guard_from_a_dead_one(plane: &Plane, major: &str) {
    for (values, status, sign) in [
        ("", 1, "denied the request"),
        ("--set config.mode=warn", 0, "Warning: gvkguard:"),
        (
            "--set config.guards.references=warn,webhook.excludedNamespaces={default}",
            0,
            "Warning: gvkguard:",
        ),
    ] {
        let (guard, notes) = plane.deploy(major, "guard", values);
        assert_has(&notes, &[sign, "created (server dry run)", "port=9443"]);
        assert_has(&run_probe(plane, &notes).exits(status).stderr, &[sign]);
        drop(guard);
        let dead = run_probe(plane, &notes).exits(0);
        assert_has(&dead.stdout, &["created (server dry run)"]);
        assert_eq!(dead.stderr, "");
    }
    assert_eq!(plane.kubectl("get hpa -A -o name").ok(), "");
    let (_guard, notes) = plane.deploy(major, "guard", "--set config.mode=off,port=9443");
    assert!(
        !notes.contains("echo") && !notes.contains("Fargate"),
        "{notes}"
    );
}

fn kube_system_only_warns_unless_asked(plane: &Plane, major: &str) {
    let everything = "--set webhook.kubeSystem.objects=true,webhook.kubeSystem.mode=enforce";
    let excluded = format!("{everything} --set webhook.excludedNamespaces={{kube-system}}");
    for (values, verdicts) in [
        ("", ["warn", "silent"]),
        ("--set webhook.kubeSystem.mode=enforce", ["deny", "silent"]),
        ("--set webhook.kubeSystem.objects=true", ["warn", "warn"]),
        (everything, ["deny", "deny"]),
        (&everything.replace("enforce", "off"), ["silent", "silent"]),
        (&excluded, ["silent", "silent"]),
    ] {
        let (guard, notes) = plane.deploy(major, "guard", values);
        let reviews = guard.metric("gvkguard_reviews_total", &[]);
        assert_eq!(kube_system_verdicts(plane, major), verdicts, "{values}");
        let is_unguarded = verdicts == ["silent", "silent"];
        assert_eq!(notes.contains("kube-system is not guarded"), is_unguarded);
        assert_eq!(
            guard.metric("gvkguard_reviews_total", &[]) == reviews,
            is_unguarded
        );
    }

    plane
        .kubectl("label namespace kube-system gvkguard.io/mode=enforce")
        .ok();
    let _guard = plane.deploy(major, "guard", "--set webhook.kubeSystem.objects=true");
    assert_eq!(kube_system_verdicts(plane, major), ["deny", "deny"]);
    plane
        .kubectl("label namespace kube-system gvkguard.io/mode-")
        .ok();
}

fn gvkguard_in_kube_system_leaves_it_alone(plane: &Plane, major: &str) {
    let values = "--set webhook.kubeSystem.objects=true,webhook.kubeSystem.mode=enforce";
    let (_guard, notes) = plane.deploy(major, "kube-system", values);
    assert_has(&notes, &["kube-system is not guarded"]);
    assert_eq!(kube_system_verdicts(plane, major), ["silent", "silent"]);
    plane.helm(major, "uninstall gvkguard -n kube-system").ok();
}

/// No network plugin runs here, so this shows only what the API server stores.
fn the_network_policy_admits_only_whom_it_is_told(plane: &Plane, major: &str) {
    assert_eq!(plane.kubectl("get networkpolicies -A -o name").ok(), "");
    let upgrade = format!(
        "upgrade gvkguard {CHART} -n guard --reuse-values --set port=9443,networkPolicy.enabled=true"
    );
    assert_has(
        &plane.helm(major, &upgrade).exits(1).stderr,
        &["apiServerCIDRs"],
    );
    let upgrade = format!("{upgrade} --set networkPolicy.apiServerCIDRs={{192.0.2.0/28}}");
    let on_host = plane.helm(major, &format!("{upgrade} --set hostNetwork=true"));
    assert_has(&on_host.exits(1).stderr, &["hostNetwork"]);

    let range = json!({"ipBlock": {"cidr": "192.0.2.0/28"}});
    let [agent, scraper] =
        ["agent", "scraper"].map(|app| json!({"podSelector": {"matchLabels": {"app": app}}}));
    let peers = format!(
        "--set-json 'networkPolicy.apiServerPeers=[{agent}]' --set-json 'networkPolicy.scrapers=[{scraper}]'"
    );
    let [https, metrics] = [9443, 8080].map(|port| json!([{"port": port, "protocol": "TCP"}]));
    for (more, ingress) in [
        ("", json!([{"ports": https, "from": [range]}])),
        (
            &peers,
            json!([{"ports": https, "from": [agent, range]}, {"ports": metrics, "from": [scraper]}]),
        ),
    ] {
        plane.helm(major, &format!("{upgrade} {more}")).ok();
        let policy = plane.kubectl("get networkpolicy gvkguard -n guard -o json");
        assert_eq!(policy.json()["spec"]["ingress"], ingress);
    }
}

/// Copies the chart, with the values of the last release as its defaults.
fn chart_with_stored_values(plane: &Plane) -> String {
    let copy = plane.file("released");
    run(
        Command::new("cp").arg("-R").arg(project(CHART)).arg(&copy),
        "",
    )
    .ok();
    let values = include_str!("../data/formats/chart-values-v1.yaml");
    plane.write("released/values.yaml", values);
    copy
}

fn holders_rules(plane: &Plane) -> Value {
    let path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/gvkguard-holders";
    plane.request("GET", path, "").json()["rules"].clone()
}

fn may_list(plane: &Plane, resource: &str) -> bool {
    let ask = format!("auth can-i --as system:serviceaccount:guard:gvkguard list {resource} -A");
    plane.kubectl(&ask).status == 0
}

#[test]
fn with_role_aggregation_running_the_chart_upgrades_and_uninstalls_cleanly() {
    let plane = Plane::start();
    plane.command("controllers clusterrole-aggregation");
    plane.kubectl("create namespace guard").ok();
    plane
        .kubectl("create clusterrole more --verb list --resource configmaps")
        .ok();
    plane
        .kubectl("label clusterrole more gvkguard.io/aggregate-to-holders=true")
        .ok();
    let only_more = json!([{"verbs": ["list"], "apiGroups": [""], "resources": ["configmaps"]}]);

    let released = chart_with_stored_values(&plane);
    for major in ["3", "4"] {
        plane
            .helm(major, &format!("install gvkguard {released} -n guard"))
            .ok();
        wait_for("the aggregation", || may_list(&plane, "configmaps"));
        // This takes the stored values in place of the chart's defaults.
        plane
            .helm(
                major,
                &format!("upgrade gvkguard {CHART} -n guard --reuse-values"),
            )
            .ok();
        the_defaults_are_in_force(&plane);

        for _ in 0..4 {
            // The cause of the race: no rule of the chart's own may be aggregated, or an uninstall wakes the controller.
            wait_for("the aggregation", || holders_rules(&plane) == only_more);
            wait_for("the rights", || may_list(&plane, "configmaps"));
            assert!(may_list(&plane, "deployments"));
            plane.helm(major, "uninstall gvkguard -n guard").ok();
            // This fails on a role that is left, since Helm does not own it.
            plane
                .helm(major, &format!("install gvkguard {CHART} -n guard"))
                .ok();
        }
        wait_for("the aggregation", || holders_rules(&plane) == only_more);
        plane.helm(major, "uninstall gvkguard -n guard").ok();
        // By name, since a role that the controller brings back has no labels.
        let left = plane.kubectl("get clusterroles -o name").ok();
        assert!(!left.contains("gvkguard"), "{left}");
    }
}

fn the_defaults_are_in_force(plane: &Plane) {
    let deployment = plane
        .kubectl("get deployment gvkguard -n guard -o yaml")
        .ok();
    assert_has(&deployment, &["--kube-system-mode=warn", ":10250"]);
    let config =
        plane.kubectl(r"get configmap gvkguard -n guard -o 'jsonpath={.data.config\.yaml}'");
    let config = plane.write("stored.yaml", config.ok());
    let opened = plane.gvkguard(&format!("rules --config {config}"), "");
    assert_has(&opened.exits(0).stderr, &["`edition` has no effect"]);
    let configuration = plane
        .kubectl("get validatingwebhookconfiguration gvkguard -o json")
        .json();
    let annotations = &configuration["metadata"]["annotations"];
    assert_eq!(annotations["admissions.enforcer/disabled"], "true");
    for (webhook, skipped) in [(0, json!(["kube-system", "guard"])), (1, json!(["guard"]))] {
        let selector = &configuration["webhooks"][webhook]["namespaceSelector"];
        assert_eq!(selector["matchExpressions"][0]["values"], skipped);
    }
}
