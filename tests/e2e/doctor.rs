//! `doctor`, with logs that the real API server fetches from a node.

use std::{path::PathBuf, process::Command};

use serde_json::{Value, json};

use crate::support::{kubelet::*, objects::*, operators::*, *};

const NO_TILL: &str = r#"no matches for kind "Till" in version "shop.example.org/v1""#;

fn findings(run: &Run) -> Vec<String> {
    let mut findings = run.findings(&["/severity", "/evidence", "/holder/name", "/reference/kind"]);
    findings.sort();
    findings
}

fn log(plane: &Plane, text: &str) -> Option<PathBuf> {
    Some(
        plane
            .write(&format!("{}.log", fastrand::u64(..)), format!("{text}\n"))
            .into(),
    )
}

#[test]
fn traefik_and_a_kopf_operator_are_each_one_crd_short_until_they_get_it() {
    let plane = Plane::start();
    let kubelet = Kubelet::start(&plane);
    let kinds = "IngressRoute IngressRouteTCP IngressRouteUDP Middleware MiddlewareTCP ServersTransport TLSOption TLSStore TraefikService";
    plane.install(&Vec::from_iter(
        kinds
            .split(' ')
            .map(|kind| crd("traefik.io", kind, &["v1alpha1"])),
    ));
    plane.install(&[cart_crd()]);

    let flags = [
        "--providers.kubernetescrd",
        "--global.checknewversion=false",
        "--global.sendanonymoususage=false",
        "--entrypoints.web.address=127.0.0.1:0",
    ];
    let handlers = "import kopf\n@kopf.on.event('shop.example.org', 'v1', 'carts')\n@kopf.on.event('shop.example.org', 'v1', 'tills')\n\
                    def seen(name, logger, **_): logger.info(f'hunter2 has seen {name}')\n";
    let script = plane.write("shop.py", handlers);
    let start = |program: PathBuf, arguments: &[&str]| {
        let mut command = plane.client(Command::new(program));
        Daemon::start(
            command
                .env_remove("KUBERNETES_SERVICE_HOST")
                .args(arguments),
            plane.folder.path(),
        )
    };
    let traefik = start(tool("traefik", "3.7.1"), &flags);
    let kopf = start(
        tool("kopf", ""),
        &["run", "--standalone", "--all-namespaces", &script],
    );
    plane.install(&[cart("first", json!({}))]);
    wait_for("Traefik to complain", || {
        traefik
            .log()
            .contains("(get serverstransporttcps.traefik.io)")
    });
    wait_for("kopf to work on carts", || {
        kopf.log().contains("has seen first")
    });

    // Both look well. Only their roles tell that their logs are worth reading.
    let mut shop = operator("1", &["carts", "tills"]);
    plane.install(&shop);
    let of_traefik = with(
        deployment("traefik", ""),
        "spec|template|spec|serviceAccountName",
        "op",
    );
    kubelet.run(&of_traefik, Health::Well, Some(traefik.log.clone()));
    kubelet.run(&shop.remove(2), Health::Well, Some(kopf.log.clone()));
    let diagnosed = plane.gvkguard("doctor -o json", "").exits(1);
    assert_eq!(
        findings(&diagnosed),
        [
            "error confirmed op tills",
            "error confirmed traefik ServersTransportTCP"
        ]
    );
    let text = plane.gvkguard("doctor", "").exits(1).stdout;
    assert_has(
        &text,
        &[
            "Deployment default/traefik, log of main (certain",
            "left out of an upgrade",
        ],
    );
    assert!(
        !text.contains("hunter2") && !text.contains("reflector"),
        "{text}"
    );
    assert_eq!(
        findings(&plane.gvkguard("doctor deploy/op -n default -o json", "")),
        ["error confirmed op tills"]
    );

    let missing = [
        crd("traefik.io", "ServersTransportTCP", &["v1alpha1"]),
        crd(SHOP, "Till", &["v1"]),
    ];
    let file = plane.write("missing.yaml", stream(&missing));
    plane
        .paste(
            "3",
            &command_in(&text, "gvkguard crds apply").replace("FILE", &file),
        )
        .ok();
    assert_eq!(
        findings(&plane.gvkguard("doctor --strict -o json", "").exits(0)),
        [""; 0]
    );
    plane.install(&[
        missing[1].clone(),
        with(cart("second", json!({})), "kind", "Till"),
    ]);
    wait_for("kopf to work on tills", || {
        kopf.log().contains("has seen second")
    });
}

#[test]
fn a_probe_is_told_from_a_failure_and_what_was_not_read_is_named() {
    let plane = Plane::start();
    let kubelet = Kubelet::start(&plane);
    plane.install(&[vec![cart_crd()], operator("1", &["carts", "tills"])].concat());
    let error = format!("ERROR {NO_TILL}\n");
    let long = format!(
        "WARN if kind is a CRD, it should be installed: {NO_TILL}\n{}",
        "INFO all is well\n".repeat(20_000)
    );
    for (name, health, text) in [
        (
            "probes",
            Health::JustStarted,
            format!("INFO {NO_TILL}\n").repeat(9),
        ),
        ("once", Health::JustStarted, error.clone()),
        ("repeats", Health::JustStarted, error.repeat(3)),
        ("crashes", Health::Crashing, error.clone()),
        ("chatty", Health::JustStarted, long),
        ("recovers", Health::Crashing, error.replace("Till", "Cart")),
        (
            "recovered",
            Health::JustStarted,
            error.replace("Till", "Cart"),
        ),
        ("quiet", Health::Well, error.repeat(3)),
    ] {
        kubelet.run(&deployment(name, ""), health, log(&plane, &text));
    }
    let python =
        "kubernetes.client.exceptions.ApiException: (404)\nHTTP response body: 404 page not found";
    kubelet.run(
        &operator("1", &[])[2],
        Health::Crashing,
        log(&plane, python),
    );

    let mut expected = vec![
        "error confirmed chatty Till",
        "error inferred crashes Till",
        "error inferred op tills",
        "error inferred repeats Till",
        "warning doubtful once Till",
        "warning doubtful probes Till",
        "warning doubtful recovers Cart",
    ];
    let diagnosed = plane.gvkguard("doctor -o json", "").exits(1);
    assert_eq!(findings(&diagnosed), expected);
    assert_has(
        &diagnosed.stdout,
        &["Looked at the logs of 8 of 9 pods", "Restart it."],
    );
    expected.insert(3, "error inferred quiet Till");
    assert_eq!(
        findings(&plane.gvkguard("doctor --all-pods -o json", "")),
        expected
    );
    plane.gvkguard("doctor probes", "").exits(0);
    assert_has(
        &plane.gvkguard("doctor nobody", "").exits(2).stderr,
        &["no pod belongs to"],
    );

    kubelet.run(&deployment("lost", ""), Health::JustStarted, None);
    assert_has(
        &plane.gvkguard("doctor", "").exits(2).stdout,
        &["The log of 1 pod (default/lost-5d4f-a) was not checked"],
    );
    plane
        .kubectl("create clusterrole lister --verb list --resource *.*")
        .ok();
    plane.kubectl("create clusterrolebinding lister --clusterrole lister --serviceaccount default:default").ok();
    let as_lister = format!(
        "doctor --kubeconfig {}",
        plane.kubeconfig_of("default", "default")
    );
    assert_has(
        &plane.gvkguard(&as_lister, "").exits(2).stdout,
        &["The log of 9 pods", "get on pods/log"],
    );
}

#[test]
fn waiting_fails_a_rollout_that_helm_calls_a_success_and_names_the_chart() {
    let plane = Plane::start();
    let kubelet = Kubelet::start(&plane);
    let workload = deployment("op", "");
    let chart =
        |version, crds: &[Value]| plane.chart(version, crds, std::slice::from_ref(&workload));
    plane
        .helm(
            "3",
            &format!("install op {}", chart("1.0.0", &[cart_crd()])),
        )
        .ok();
    let newer = chart("2.0.0", &[cart_crd(), crd(SHOP, "Till", &["v1"])]);
    plane.helm("3", &format!("upgrade op {newer}")).ok();
    let file = log(&plane, "INFO starting").unwrap();
    kubelet.run(&workload, Health::JustStarted, Some(file.clone()));
    plane.gvkguard("doctor --wait=1s", "").exits(0);

    let text = std::thread::scope(|scope| {
        let reads = kubelet.reads();
        let waiting = scope.spawn(|| plane.gvkguard("doctor --wait", ""));
        wait_for("the first look", || kubelet.reads() > reads);
        std::fs::write(
            &file,
            format!("ERROR if kind is a CRD, it should be installed: {NO_TILL}\n"),
        )
        .unwrap();
        waiting.join().unwrap().exits(1).stdout
    });
    assert_has(
        &text,
        &["The chart of Helm release default/op has its CRD, and Helm left it behind."],
    );
    plane
        .paste(
            "3",
            &command_in(&text, "gvkguard helm upgrade").replace("CHART", &newer),
        )
        .ok();
    plane.gvkguard("doctor --strict", "").exits(0);
}

#[test]
fn conditions_events_and_the_audit_are_confirmed_against_the_cluster() {
    let plane = Plane::start();
    let object = |api_version: &str, kind: &str, name: &str, spec: Value| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec, "status": {"conditions": [{"message": format!("Till/a dry-run failed: {NO_TILL}")}]}});
    let flux = |name, spec| {
        object(
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            name,
            spec,
        )
    };
    let argo = |name, server| {
        object(
            "argoproj.io/v1alpha1",
            "Application",
            name,
            json!({"destination": {"server": server}}),
        )
    };
    let about =
        json!({"apiVersion": "batch/v1", "kind": "Job", "namespace": "default", "name": "nightly"});
    plane.install(&[
        cart_crd(),
        crd("kustomize.toolkit.fluxcd.io", "Kustomization", &["v1"]),
        crd("argoproj.io", "Application", &["v1alpha1"]),
        flux("apps", json!({})),
        flux("remote", json!({"kubeConfig": {}})),
        argo("shop", "https://kubernetes.default.svc"),
        argo("far", "https://127.0.0.1:1"),
        json!({"apiVersion": "v1", "kind": "Event", "metadata": {"name": "a"}, "type": "Warning", "count": 5, "involvedObject": about, "message": NO_TILL}),
        doomed_deployment("doomed"),
    ]);
    let diagnosed = plane.gvkguard("doctor -o json", "").exits(1);
    let expected = [
        "error confirmed apps Till",
        "error confirmed doomed Thing",
        "error confirmed shop Till",
        "error inferred nightly Till",
    ];
    assert_eq!(findings(&diagnosed), expected);
    assert_has(&diagnosed.stdout, &["Passed over 2 objects"]);
    plane.install(&[crd(SHOP, "Till", &["v1"])]);
    assert_eq!(
        findings(&plane.gvkguard("doctor -o json", "")),
        [expected[1]]
    );
}

#[test]
fn a_namespace_that_is_stuck_leads_to_the_dead_service() {
    let plane = Plane::unshared();
    plane.install(&[
        plain("Namespace", "old"),
        dead_api_service("metrics.example.org"),
    ]);
    plane.command("controllers namespace");
    plane.kubectl("delete namespace old --wait=false").ok();
    wait_for("the namespace to be stuck", || {
        plane
            .kubectl("get namespace old -o yaml")
            .ok()
            .contains("DiscoveryFailed")
    });
    let explained = plane.gvkguard("explain", plane.kubectl("get namespace old -o yaml").ok());
    assert_has(
        &explained.exits(1).stdout,
        &[
            "default/missing, does not exist",
            "kubectl delete apiservice",
        ],
    );
    let text = plane.gvkguard("doctor", "").exits(1).stdout;
    assert_has(
        &text,
        &[
            "Namespace old, status",
            "APIService v1.metrics.example.org",
            "default/missing, does not exist",
        ],
    );
    plane
        .paste("3", &command_in(&text, "kubectl delete apiservice"))
        .ok();
    wait_for("all to be well", || {
        plane.gvkguard("doctor --strict", "").status == 0
    });
}
