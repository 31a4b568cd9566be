//! `gvkguard check`: its targets, its view of the input as a set, and its habits.

use std::{
    fs,
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::support::{objects::*, *};

const SNAPSHOT: &str = "tests/data/formats/snapshot-v1.json";

pub fn check(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    run(
        gvkguard()
            .arg("check")
            .args(shlex::split(arguments).unwrap()),
        input,
    )
}

#[test]
fn an_upgrade_is_not_cleared_while_it_may_delete_a_crd_and_a_fresh_install_is() {
    let (plane, _guard) = Plane::guarded(&[]);
    let chart = plane.chart("1.0.0", &[], &[crd(SHOP, "Till", &["v1"])]);
    plane.helm("3", &format!("install web {chart}")).ok();
    let object = plain("ConfigMap", "a");
    let check = |flags: &str| plane.gvkguard(&format!("check --helm {flags}"), &object);
    assert_has(
        &check("upgrade").exits(2).stdout,
        &["lacks CRDs of default/web", "--release"],
    );
    check("upgrade --release other").ok();
    check("install").ok();

    // Flink's CRDs, in YAML, spell out the metadata of a pod, and so have a property of this name.
    let chart = plane.chart("2.0.0", &[], &[deployment("operator", "")]);
    let yaml = serde_saphyr::to_string(&cart_crd_with(&["fieldsV1"])).unwrap();
    plane.write("charts/2.0.0/app/crds/carts.yaml", yaml);
    for command in ["install", "upgrade"] {
        let run = plane.helm("3", &format!("{command} flink {chart}"));
        assert_eq!(run.exits(0).stderr, "");
    }
    plane
        .gvkguard("check", cart("a", serde_json::json!({"fieldsV1": "x"})))
        .ok();
    plane
        .gvkguard("check", cart("a", serde_json::json!({"fieldsV2": "x"})))
        .exits(1);
}

#[test]
fn a_finding_points_at_its_source() {
    let run = check("demo/autoscaler.yaml", "").exits(1);
    assert_has(
        &run.stdout,
        &[
            "demo/autoscaler.yaml:8:17",
            "^^^^^^^^^^^^^^^^^^",
            "apps/v1",
            "No kubeconfig was found",
        ],
    );
    assert!(!run.stdout.contains('\u{1b}'));
    let keys = [
        "/severity",
        "/reason",
        "/holder/kind",
        "/path",
        "/reference/group",
        "/file",
        "/line",
        "/column",
    ];
    assert_eq!(
        check("demo/autoscaler.yaml -o json", "").findings(&keys),
        [
            "error removed HorizontalPodAutoscaler spec.scaleTargetRef extensions demo/autoscaler.yaml 8 17"
        ]
    );
}

#[test]
fn the_input_is_judged_as_a_set() {
    let findings = |flags: &str, objects: &[_]| {
        check(&format!("-o json {flags}"), stream(objects)).findings(&[
            "/severity",
            "/reason",
            "/path",
        ])
    };
    let (known, needy) = (
        "--kube-version 1.34 --crds demo/casskop",
        cart_to("a", "parts.example.org/v1", "Part"),
    );
    assert_eq!(
        findings(known, std::slice::from_ref(&needy)),
        [
            "error group-not-served apiVersion",
            "error group-not-served spec.ref"
        ]
    );
    assert_eq!(
        findings(
            known,
            &[
                needy.clone(),
                cart_crd(),
                crd("parts.example.org", "Part", &["v1"])
            ]
        ),
        [""; 0]
    );
    assert_eq!(
        findings(
            known,
            &[
                needy.clone(),
                cart_crd(),
                dead_api_service("parts.example.org")
            ]
        ),
        ["warning unknown spec.ref"]
    );
    assert_has(
        &check("--kube-version 1.34 --strict", needy.to_string()).ok(),
        &["Custom API groups are unknown"],
    );

    let narrower = crd("db.orange.com", "CassandraCluster", &["v2"]);
    assert_eq!(
        findings(known, std::slice::from_ref(&narrower)),
        ["warning crd-outdated spec.versions"]
    );
    check(&format!("{known} --strict"), narrower.to_string()).exits(1);

    let old_job = with(
        with(plain("CronJob", "a"), "apiVersion", "batch/v1beta1"),
        "spec",
        serde_json::json!({}),
    );
    assert_eq!(
        findings("--kube-version 1.24", std::slice::from_ref(&old_job)),
        ["warning deprecated apiVersion"]
    );
    assert_eq!(
        findings("--kube-version v1.25.3", &[old_job]),
        ["error removed apiVersion"]
    );
    assert_eq!(
        findings("", &[plain("configmap", "a")]),
        ["error kind-not-served apiVersion"]
    );
}

#[test]
fn crds_from_a_chart_count_only_as_helm_would_apply_them() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("charts")).unwrap();
    fs::write(
        folder.path().join("Chart.yaml"),
        "apiVersion: v2\nname: umbrella\nversion: 1.0.0\n",
    )
    .unwrap();
    run(
        Command::new("cp")
            .arg("-r")
            .arg(project("demo/stunner/0.17.0"))
            .arg(folder.path().join("charts/stunner")),
        "",
    )
    .ok();
    for (major, chart) in [
        ("3", project("demo/stunner/0.17.0")),
        ("4", folder.path().into()),
    ] {
        let rendered = run(
            Command::new(tool("helm", major))
                .args(["template", "--include-crds"])
                .arg(chart),
            "",
        )
        .ok();
        let on = |crds: &str, flags: &str| {
            check(
                &format!("--kube-version 1.34 --crds demo/{crds} {flags}"),
                &rendered,
            )
        };
        assert_has(&on("stunner/0.16.0", "").ok(), &["pass --helm upgrade"]);
        assert_has(
            &on("stunner/0.16.0", "--helm upgrade").exits(1).stdout,
            &[
                "error[version-not-served]",
                "v1 UDPRoute",
                "`gvkguard helm upgrade`",
            ],
        );
        assert!(
            !on("stunner/0.16.0", "--helm install")
                .exits(1)
                .stdout
                .contains("v1 UDPRoute")
        );
        on("stunner/0.16.0", "--helm install --helm-version 4").ok();
        on("casskop", "--helm install").ok();
        on("casskop", "--helm upgrade").exits(1);
        assert!(!on("stunner/0.17.0", "").ok().contains("--helm"));
    }
}

#[test]
fn snapshots_are_stable_hold_no_secrets_and_name_their_cluster() {
    let plane = Plane::unshared();
    plane.install(&[
        with(cart_crd(), "metadata|annotations|password", "hunter2"),
        with(plain("Secret", "a"), "stringData|a", "hunter2"),
    ]);
    let with_carts = plane.gvkguard("snapshot", "").ok();
    assert_eq!(with_carts, plane.gvkguard("snapshot", "").ok());
    assert!(!with_carts.contains("hunter2") && !with_carts.contains(&plane.token));
    plane.write("clusters/new.json", with_carts);
    plane.kubectl_with("delete -f -", cart_crd()).ok();
    let old = plane.write("clusters/old.json", plane.gvkguard("snapshot", "").ok());
    let needy = deployment("a", "shop.example.org/v1/Cart").to_string();
    assert_eq!(
        check(
            &format!("-o json --snapshot {}", plane.file("clusters")),
            &needy
        )
        .exits(1)
        .findings(&["/cluster"]),
        [old]
    );

    // Discovery alone, which everyone may read, is enough for a verdict.
    plane.kubectl("create serviceaccount nobody").ok();
    let nobody = plane.kubeconfig_of("default", "nobody");
    assert_has(
        &check(
            &format!("--kubeconfig {nobody}"),
            doomed_deployment("a").to_string(),
        )
        .exits(1)
        .stdout,
        &["Some detail is missing"],
    );
    assert_has(
        &check(&format!("--kubeconfig {nobody} --context other"), &needy)
            .exits(2)
            .stderr,
        &["other"],
    );
    let kubeconfig = fs::read_to_string(plane.file("kubeconfig")).unwrap();
    drop(plane);
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("gone"), kubeconfig).unwrap();
    let unreachable = run(
        gvkguard()
            .args(["check", "demo/gateway"])
            .env("KUBECONFIG", folder.path().join("gone")),
        "",
    );
    assert_has(
        &unreachable.exits(2).stderr,
        &["cannot read the cluster", "127.0.0.1"],
    );
}

#[test]
fn a_snapshot_of_version_1_opens_whole() {
    let objects = [
        cart("defaulted", serde_json::json!({"ref": {"name": "x"}})),
        deployment(
            "needy",
            "shop.example.org/v1beta1/Voucher broken.example.org/v1/Crate metrics.example.org/v1 apps/v1/Deployment",
        ),
        with(doomed_deployment("warned"), "metadata|namespace", "sandbox"),
    ];
    let run = check(&format!("--snapshot {SNAPSHOT} -o json"), stream(&objects));
    let expected = [
        "error kind-not-served",
        "warning deprecated",
        "error not-established",
        "warning unknown",
        "warning group-not-served",
    ];
    assert_eq!(run.findings(&["/severity", "/reason"]), expected);
    assert_has(
        &check("demo --snapshot -", r#"{"version": 4}"#)
            .exits(2)
            .stderr,
        &["version 4 is not known"],
    );
    assert_has(
        &check("demo --snapshot demo/autoscaler.yaml", "")
            .exits(2)
            .stderr,
        &["autoscaler.yaml", "gvkguard snapshot"],
    );
}

#[test]
fn it_has_the_habits_of_a_command_line_tool() {
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_kubectl-gvkguard"))
        .parent()
        .unwrap();
    let as_plugin = |arguments: &[&str]| {
        run(
            Command::new(tool("kubectl", "1.34"))
                .env("PATH", folder)
                .current_dir(project(""))
                .arg("gvkguard")
                .args(arguments),
            "",
        )
    };
    as_plugin(&["check", "demo/autoscaler.yaml", "--kube-version", "1.34"]).exits(1);
    assert_has(
        &as_plugin(&["check", "--help"]).ok(),
        &["kubectl gvkguard check", "Examples:"],
    );
    for shell in ["bash", "zsh", "fish"] {
        assert_has(
            &run(gvkguard().args(["completions", shell]), "").ok(),
            &["kube-version"],
        );
    }
    assert_has(
        &check("--kube-version 1.99", "").exits(2).stderr,
        &["1.16 to"],
    );

    let mut child = gvkguard()
        .args(["check", "demo/autoscaler.yaml"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "uses util-linux's script")]
fn only_a_terminal_gets_colour_and_no_color_is_respected() {
    let on_terminal = |no_color| {
        let line = format!(
            "'{}' check demo/autoscaler.yaml --kube-version 1.34 2>/dev/null",
            env!("CARGO_BIN_EXE_gvkguard")
        );
        let mut script = Command::new("script");
        run(
            script
                .args(["-qec", &line, "/dev/null"])
                .current_dir(project(""))
                .env("TERM", "xterm")
                .env("NO_COLOR", no_color),
            "",
        )
        .exits(1)
        .stdout
    };
    assert!(on_terminal("").contains('\u{1b}') && !on_terminal("1").contains('\u{1b}'));
}
