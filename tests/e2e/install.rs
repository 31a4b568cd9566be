use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{objects::*, *};

fn template(major: &str, flags: &str) -> Run {
    let arguments = shlex::split(&format!(
        "template gvkguard manifests/chart -n guard {flags}"
    ))
    .unwrap();
    run(
        Command::new(tool("helm", major))
            .current_dir(project(""))
            .args(arguments),
        "",
    )
}

#[test]
fn the_rendered_manifests_match_the_chart() {
    let folder = TempDir::new().unwrap();
    run(
        Command::new(project("scripts/render-manifests")).arg(folder.path()),
        "",
    )
    .ok();
    for name in ["install.yaml", "kustomization.yaml"] {
        let [fresh, committed] = [folder.path(), &project("manifests")]
            .map(|folder| fs::read_to_string(folder.join(name)).unwrap());
        assert!(
            fresh == committed,
            "manifests/{name} is stale: run scripts/render-manifests"
        );
    }
    let chart = fs::read_to_string(project("manifests/chart/Chart.yaml")).unwrap();
    assert_has(
        &chart,
        &[concat!("appVersion: ", env!("CARGO_PKG_VERSION"))],
    );
    let built = run(
        Command::new(tool("kubectl", ""))
            .arg("kustomize")
            .arg(project("manifests")),
        "",
    )
    .ok();
    assert_eq!(
        yaml_documents(&built).len(),
        yaml_documents(&fs::read_to_string(project("manifests/install.yaml")).unwrap()).len()
    );
}

#[test]
fn the_chart_renders_each_option_and_refuses_mistakes() {
    let everything = "--set serviceMonitor.enabled=true,serviceMonitor.labels.a=b,prometheusRule.enabled=true,dashboard.enabled=true \
        --set certificates.mode=cert-manager,hostNetwork=true,port=9443,nodeSelector.a=b,runAsUser=null,auditInterval=0 \
        --set config.guards.helm=off,config.exemptions[0].users[0]=ann,rbac.extraHolders[0].apiGroups[0]=a.example,rbac.extraHolders[0].resources[0]=*";
    for major in ["3", "4"] {
        run(
            Command::new(tool("helm", major))
                .args(["lint", "--strict"])
                .arg(project("manifests/chart")),
            "",
        )
        .ok();
        let rendered = template(major, everything).ok();
        assert_eq!(rendered, template(major, everything).ok());
        assert_has(
            &rendered,
            &[
                "ServiceMonitor",
                "GvkguardFailingOpen",
                "inject-ca-from: guard/gvkguard",
                "admissions.enforcer/disabled: \"true\"",
                "--listen=0.0.0.0:9443",
                "--tls-cert",
                "a.example",
            ],
        );
        assert!(
            !rendered.contains("resources: [secrets]\n    resourceNames")
                && !rendered.contains("runAsUser")
        );
        let objects = yaml_documents(&rendered);
        let config = objects
            .iter()
            .find_map(|object| object["data"]["config.yaml"].as_str())
            .unwrap();
        run(gvkguard().args(["--config", "-", "rules"]), config).ok();

        for (flags, cause) in [
            ("--set replica=1", "replica"),
            ("--set config.mode=loud", "mode"),
            ("--set hostNetwork=true", "10250"),
            ("--set webhook.kubeSystem.mode=loud", "mode"),
            (
                "--set networkPolicy.apiServerCIDRs={192.0.2.1}",
                "apiServerCIDRs",
            ),
            ("--set certificates.mode=secret", "certificates."),
        ] {
            assert_has(&template(major, flags).exits(1).stderr, &[cause]);
        }
        let pods = |flags: &str| {
            let workload = template(major, &format!("-s templates/workload.yaml {flags}")).ok();
            yaml_documents(&workload).pop().unwrap()["spec"]["template"].take()
        };
        assert_eq!(
            pods(""),
            pods("--set config.mode=warn"),
            "a new config restarts the pods"
        );
        assert_eq!(
            pods("")["spec"]["containers"][0]["volumeMounts"][0],
            json!({"name": "config", "mountPath": "/etc/gvkguard", "readOnly": true})
        );
        assert_eq!(
            pods("--set podAnnotations.a=b")["metadata"]["annotations"]["a"],
            "b"
        );
        let old = template(
            major,
            "--kube-version 1.25.0 --set webhook.wildcard=true -s templates/webhooks.yaml",
        )
        .ok();
        assert!(
            !old.contains("matchConditions:") && !old.contains("apiGroups: [\"*\"]"),
            "{old}"
        );
    }
}

#[test]
fn the_service_account_can_do_little_and_an_administrator_can_let_it_read_more() {
    let plane = Plane::start();
    plane.install_shipped_manifests();
    let may = |what: &str| {
        plane
            .kubectl(&format!(
                "auth can-i --as system:serviceaccount:gvkguard-system:gvkguard {what}"
            ))
            .status
            == 0
    };
    for allowed in [
        "get secret/gvkguard-ca -n gvkguard-system",
        "patch validatingwebhookconfigurations/gvkguard",
        "create events",
        "list deployments -A",
    ] {
        assert!(may(allowed), "{allowed}");
    }
    for forbidden in [
        "get secret/other -n gvkguard-system",
        "list secrets -n gvkguard-system",
        "create secrets -n gvkguard-system",
        "get secret/gvkguard-ca -n default",
        "patch validatingwebhookconfigurations/other",
        "delete validatingwebhookconfigurations/gvkguard",
        "patch deployments",
        "patch customresourcedefinitions",
        "list configmaps -A",
    ] {
        assert!(!may(forbidden), "{forbidden}");
    }
    plane.command("controllers clusterrole-aggregation");
    plane
        .kubectl("create clusterrole more --verb list --resource configmaps")
        .ok();
    plane
        .kubectl("label clusterrole more gvkguard.io/aggregate-to-holders=true")
        .ok();
    wait_for("the aggregation", || may("list configmaps -A"));

    // The namespace enforces the restricted level, which the pod must meet.
    let template = plane
        .kubectl("get deployment gvkguard -n gvkguard-system -o json")
        .json()["spec"]["template"]
        .clone();
    let pod = with(
        with(plain("Pod", "a"), "metadata|namespace", "gvkguard-system"),
        "spec",
        template["spec"].clone(),
    );
    assert_eq!(plane.dry_run(&pod).code, 201);
    assert_has(
        &plane
            .dry_run(&with(pod, "spec|securityContext", json!({})))
            .body,
        &["violates PodSecurity"],
    );
}

#[test]
fn uninstalling_leaves_no_webhook_behind() {
    let plane = Plane::start();
    let left = || {
        plane.kubectl("get validatingwebhookconfigurations,clusterroles,clusterrolebindings -l app.kubernetes.io/name=gvkguard -o name").ok()
    };
    for major in ["3", "4"] {
        plane
            .helm(
                major,
                "install gvkguard manifests/chart -n guard --create-namespace",
            )
            .ok();
        let kubeconfig = plane.kubeconfig_of("guard", "gvkguard");
        let _guard = Guard::spawn(
            Guard::command(None).args(["--kubeconfig", &kubeconfig]),
            plane.folder.path(),
        )
        .ready();
        plane
            .helm(
                major,
                "upgrade gvkguard manifests/chart -n guard --set config.mode=warn",
            )
            .ok();
        assert_has(
            &plane
                .kubectl("get validatingwebhookconfiguration gvkguard -o yaml")
                .ok(),
            &["caBundle"],
        );
        plane.helm(major, "uninstall gvkguard -n guard").ok();
        assert_eq!(left(), "");
    }
    plane.install_shipped_manifests();
    assert_has(&left(), &["validatingwebhookconfiguration"]);
    plane
        .kubectl("delete -f manifests/install.yaml --wait=false")
        .ok();
    assert_eq!(left(), "");
}

/// `root` is the image's file system, which `scripts/test-packaging` assembles.
fn run_as_pod(plane: &Plane, root: &Path) -> Guard {
    let get = |what: &str| {
        plane
            .kubectl(&format!("get {what} gvkguard -n gvkguard-system -o json"))
            .json()
    };
    let pod = get("deployment")["spec"]["template"]["spec"].clone();
    let account = "var/run/secrets/kubernetes.io/serviceaccount";
    for (file, content) in [
        (
            format!("{account}/token"),
            plane
                .kubectl("create token gvkguard -n gvkguard-system")
                .ok()
                .trim()
                .to_owned(),
        ),
        (
            format!("{account}/ca.crt"),
            fs::read_to_string(plane.file("ca.crt")).unwrap(),
        ),
        (format!("{account}/namespace"), "gvkguard-system".into()),
        (
            "etc/gvkguard/config.yaml".into(),
            get("configmap")["data"]["config.yaml"]
                .as_str()
                .unwrap()
                .into(),
        ),
    ] {
        fs::create_dir_all(root.join(&file).parent().unwrap()).unwrap();
        fs::write(root.join(file), content).unwrap();
    }
    let arguments = pod["containers"][0]["args"]
        .as_array()
        .unwrap()
        .iter()
        .map(|argument| argument.as_str().unwrap());
    let mut command = Command::new("chroot");
    command
        .arg(format!(
            "--userspec={0}:{0}",
            pod["securityContext"]["runAsUser"]
        ))
        .arg(root)
        .arg("/gvkguard");
    command.args(arguments.map(|argument| {
        argument
            .replace("0.0.0.0:10250", "127.0.0.1:0")
            .replace("0.0.0.0:8080", "127.0.0.1:0")
    }));
    command
        .env_remove("KUBECONFIG")
        .env("KUBERNETES_SERVICE_HOST", "127.0.0.1")
        .env(
            "KUBERNETES_SERVICE_PORT",
            plane.url.rsplit(':').next().unwrap(),
        );
    Guard::spawn(&mut command, plane.folder.path()).ready()
}

/// Does kube-proxy's job: the Service's address is on loopback here.
fn forward_service(plane: &Plane, to: &str) -> tokio::runtime::Runtime {
    let address = plane
        .kubectl("get service gvkguard -n gvkguard-system -o jsonpath={.spec.clusterIP}:{.spec.ports[0].port}")
        .ok();
    assert!(address.starts_with("127."));
    let (runtime, to) = (tokio::runtime::Runtime::new().unwrap(), to.to_owned());
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind(address))
        .unwrap();
    runtime.spawn(async move {
        while let Ok((mut from, _)) = listener.accept().await {
            let mut to = tokio::net::TcpStream::connect(&to).await.unwrap();
            tokio::spawn(async move { tokio::io::copy_bidirectional(&mut from, &mut to).await });
        }
    });
    runtime
}

#[test]
#[ignore = "needs root and GVKGUARD_IMAGE_ROOT: run scripts/test-packaging"]
fn the_image_guards_a_cluster_through_the_unmodified_install_yaml() {
    let plane = Plane::start();
    plane.install_shipped_manifests();
    plane.install(&[cart_crd()]);
    let guard = run_as_pod(
        &plane,
        Path::new(&std::env::var_os("GVKGUARD_IMAGE_ROOT").expect("GVKGUARD_IMAGE_ROOT")),
    );
    let _service = forward_service(&plane, &guard.address);
    plane.await_calls(&guard);
    assert_eq!(plane.apply(&doomed_deployment("a")).verdict(), "deny");
    wait_for("the group of carts to be guarded", || {
        plane
            .dry_run(&cart_to("a", "batch/v1beta1", "CronJob"))
            .verdict()
            == "deny"
    });
    assert_never_hears_of_busy_kinds(&plane, &guard);
}

fn assert_never_hears_of_busy_kinds(plane: &Plane, guard: &Guard) {
    let reviews = guard.metric("gvkguard_reviews_total", &[]);
    let busy: [Value; 6] = [
        plain("ServiceAccount", "default"),
        with(
            plain("Pod", "a"),
            "spec|containers",
            json!([{"name": "a", "image": "a"}]),
        ),
        with(plain("Lease", "a"), "apiVersion", "coordination.k8s.io/v1"),
        with(plain("Event", "a"), "involvedObject|namespace", "default"),
        plain("Secret", "a"),
        with(
            plain("Secret", "b"),
            "metadata|labels",
            json!({"owner": "helm", "status": "deployed"}),
        ),
    ];
    plane.install(&busy);
    assert_eq!(guard.metric("gvkguard_reviews_total", &[]), reviews);
}

#[test]
fn pods_leases_events_and_secrets_never_arrive_on_new_servers_or_old() {
    for (version, wildcard) in [("", false), ("", true), ("1.25", true)] {
        let plane = Plane::start_with(version, &[]);
        let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
        plane.register(&guard, &format!("--set webhook.wildcard={wildcard}"));
        assert_never_hears_of_busy_kinds(&plane, &guard);
    }
}
