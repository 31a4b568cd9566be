//! Every command that a message prints is run here, and the objects are read back afterwards.

use std::fs;

use serde_json::{Value, json};

use crate::support::{objects::*, proxy::Proxy, *};

fn till(name: &str, version: &str) -> Value {
    json!({"apiVersion": format!("{SHOP}/{version}"), "kind": "Till", "metadata": {"name": name}, "spec": {"total": name}})
}

fn tills(versions: &[&str]) -> Value {
    crd(SHOP, "Till", versions)
}

/// A CRD that has been stored at each of its versions in turn, with an object of each if `with_objects`.
fn install_history(plane: &Plane, versions: &[&str], with_objects: bool) {
    // This fails only while there is no such CRD.
    plane.kubectl("delete tills.shop.example.org --all");
    plane
        .kubectl("delete crd tills.shop.example.org --ignore-not-found")
        .ok();
    for (count, version) in versions.iter().enumerate() {
        plane.install(&[tills(&versions[..=count])]);
        if with_objects {
            wait_for("the version to be written", || {
                plane.apply(&till(version, version)).code < 300
            });
        }
    }
}

#[track_caller]
fn assert_all_readable(plane: &Plane, version: &str, names: &[&str]) {
    // What is in the API server's cache proves nothing of what is stored.
    plane.command("restart");
    let mut totals = Value::Null;
    wait_for("the kind to be served", || {
        let answer = plane.request("GET", &format!("/apis/{SHOP}/{version}/tills"), "");
        assert_ne!(answer.code, 500, "{}", answer.body);
        totals = answer.json()["items"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|till| till["spec"]["total"].clone())
            .collect();
        answer.code == 200
    });
    assert_eq!(totals, json!(names));
    for name in names {
        plane.install(&[with(till(name, version), "spec|more", 1)]);
    }
}

/// The first finding's fix, for a CRD that the API server refuses.
fn advice_of_check(plane: &Plane, new: &Value) -> String {
    let dry_run = format!("{}?dryRun=All", path(new));
    assert_eq!(
        plane
            .request("PUT", &dry_run, &replacing(plane, new).to_string())
            .code,
        422
    );
    let fixes = |command: &str| {
        let mut fixes =
            plane
                .gvkguard(command, new)
                .exits(1)
                .findings(&["/severity", "/reason", "/fix"]);
        fixes.retain(|fix| fix.starts_with("error"));
        fixes.sort();
        fixes
    };
    let of_check = fixes("check -o json");
    assert_eq!(fixes("audit -o json --after -"), of_check);
    of_check[0].clone()
}

fn replacing(plane: &Plane, new: &Value) -> Value {
    let old = plane.request("GET", &path(new), "").json();
    with(
        new.clone(),
        "metadata|resourceVersion",
        old["metadata"]["resourceVersion"].clone(),
    )
}

#[test]
fn a_stored_version_is_dropped_without_losing_an_object() {
    let (plane, _guard) = Plane::guarded(&[]);
    for (new, read_at) in [(tills(&["v1alpha1", "v2"]), "v2"), (tills(&["v1"]), "v1")] {
        install_history(&plane, &["v1alpha1", "v1"], true);
        let fix = advice_of_check(&plane, &new);
        let command = quoted_commands(&fix)[0].replace("FILE", &plane.write("new.json", &new));
        plane.paste("3", &command).ok();
        assert_eq!(
            plane.stored(&new)["spec"]["versions"],
            new["spec"]["versions"]
        );
        assert_all_readable(&plane, read_at, &["v1", "v1alpha1"]);
    }

    install_history(&plane, &["v1alpha1", "v1"], true);
    let fix = plane
        .gvkguard("audit -o json", "")
        .exits(0)
        .findings(&["/fix"])
        .remove(0);
    plane.paste("3", quoted_commands(&fix)[0]).ok();
    plane.gvkguard("audit --strict", "").ok();
    plane.install(&[tills(&["v1"])]);
    assert_all_readable(&plane, "v1", &["v1", "v1alpha1"]);

    for (field, value) in [("spec|scope", "Cluster"), ("spec|names|kind", "Drawer")] {
        let fix = advice_of_check(&plane, &with(tills(&["v1"]), field, value));
        assert_has(&fix, &[&field.replace('|', ".")]);
    }
}

#[test]
fn a_command_acts_on_the_cluster_that_was_read_or_on_none() {
    let (plane, _guard) = Plane::guarded(&[]);
    let named = plane.kubeconfig("the prod", &plane.url, &plane.token, "default");
    let elsewhere = Proxy::start(&plane);
    let in_another_shell = |lines: &str| {
        let start = format!("unset CONTEXT; export KUBECONFIG={}", elsewhere.kubeconfig);
        plane.paste("3", &format!("{start}\n{lines}"))
    };
    let new = plane.write("new.json", tills(&["v1"]));
    let log = r#"CustomResourceDefinition "tills.shop.example.org" is invalid: status.storedVersions[0]: Invalid value: "v1alpha1": must appear in spec.versions"#;
    for command in [format!("check {new}"), "audit".into(), "explain".into()] {
        install_history(&plane, &["v1alpha1", "v1"], true);
        let commands = |flags: &str| {
            let said = plane
                .gvkguard(&format!("{command} -o json {flags}"), log)
                .json();
            let first = said
                .pointer("/findings/0")
                .or(said.pointer("/explanations/0"));
            let fix = first.unwrap()["fix"].as_str().unwrap();
            quoted_commands(fix)[0].replace("FILE", &new)
        };
        if command != "audit" {
            let snapshot = plane.write("prod.json", plane.gvkguard("snapshot", "").ok());
            let refused = in_another_shell(&commands(&format!("--snapshot {snapshot}")));
            assert!(refused.status != 0 && refused.stderr.contains("CONTEXT"));
        }
        in_another_shell(&commands(&format!("--kubeconfig '{named}'"))).ok();
        let stored = &plane.stored(&tills(&["v1"]))["status"]["storedVersions"];
        assert_eq!(*stored, json!(["v1"]));
    }

    let needy = deployment("op", "shop.example.org/v2/Till");
    let chart = plane.chart("1.0.0", &[tills(&["v1alpha1", "v1*", "v2"])], &[needy]);
    let _repository = plane.publish("3", &chart);
    let denial = plane.helm("3", &format!("install web {chart}")).denied();
    assert_has(&in_another_shell(commands_in(&denial)).stderr, &["CONTEXT"]);

    assert_eq!(elsewhere.count(&[]), 0);
    in_another_shell("kubectl get --raw /version").ok();
    assert!(elsewhere.count(&[]) > 0);
}

#[test]
fn a_helm_denial_migrates_what_the_charts_crd_would_strand() {
    let (plane, _guard) = Plane::guarded(&[]);
    let needy = deployment("op", "shop.example.org/v2/Till");
    for (major, versions, with_objects, is_in_templates) in [
        ("3", &["v2"][..], false, false),
        ("4", &["v1", "v2"], true, false),
        ("3", &["v1", "v2"], true, true),
    ] {
        install_history(&plane, &["v1alpha1", "v1"], with_objects);
        plane
            .helm(
                major,
                &format!("install web {}", plane.chart("1.0.0", &[], &[])),
            )
            .ok();
        let chart = match is_in_templates {
            true => plane.chart("2.0.0", &[], &[tills(versions), needy.clone()]),
            false => plane.chart("2.0.0", &[tills(versions)], std::slice::from_ref(&needy)),
        };
        let upgrade = format!("upgrade web {chart} --take-ownership");

        let denial = plane.helm(major, &upgrade).denied();
        assert_eq!(plane.revisions("web"), ["deployed"]);
        assert!(
            !denial.contains("helm pull") && denial.lines().count() <= 15,
            "{denial}"
        );
        plane
            .paste(
                major,
                &upgrade.replacen("upgrade", quoted_commands(&denial)[0], 1),
            )
            .ok();
        if with_objects {
            assert_all_readable(&plane, "v2", &["v1", "v1alpha1"]);
            plane.kubectl("delete tills.shop.example.org --all").ok();
        }
        plane.helm(major, "uninstall web").ok();
    }
}

#[test]
fn the_command_in_a_helm_warning_mends_it_and_the_warning_is_logged() {
    let (plane, guard) = Plane::guarded(&[]);
    for major in ["3", "4"] {
        install_history(&plane, &["v1"], true);
        plane
            .helm(
                major,
                &format!("install web {}", plane.chart("1.0.0", &[], &[])),
            )
            .ok();
        let chart = plane.chart("2.0.0", &[tills(&["v1*", "v2"])], &[]);
        let warnings = plane
            .helm(major, &format!("upgrade web {chart}"))
            .exits(0)
            .stderr;
        plane
            .paste(
                major,
                &format!("{} web {chart}", quoted_commands(&warnings)[0]),
            )
            .ok();
        assert_eq!(
            plane
                .helm(major, &format!("upgrade web {chart}"))
                .exits(0)
                .stderr,
            ""
        );
        plane.kubectl("get tills.v2.shop.example.org v1").ok();
        plane.helm(major, "uninstall web").ok();
    }
    assert_has(
        &guard.process.log(),
        &[
            r#""message":"warned""#,
            r#""release":"web","chart":"app","chart_version":"2.0.0""#,
        ],
    );
}

fn quoted_commands(text: &str) -> Vec<&str> {
    let is_command = |piece: &&str| {
        ["kubectl ", "helm ", "gvkguard "]
            .iter()
            .any(|program| piece.starts_with(program))
    };
    text.lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| line.split('`').skip(1).step_by(2))
        .filter(is_command)
        .collect()
}

#[test]
fn each_command_inside_a_sentence_runs() {
    let (plane, _guard) = Plane::guarded(&[]);
    let clash = with(crd(SHOP, "Drawer", &["v1"]), "spec|names|singular", "cart");
    plane.install(&[
        cart_crd_with(&["owner"]),
        tills(&["v1beta1", "v1*", "v2"]),
        service("missing"),
        dead_api_service("metrics.example.org"),
    ]);
    plane.install(&[cart("a", json!({}))]);
    let narrower = plane.write("narrower.json", cart_crd_with(&["other"]));
    plane.apply(&clash);
    let needy = deployment(
        "op",
        "shop.example.org/v1/Drawer metrics.example.org/v1 v1/Nonsense",
    );
    wait_for("the CRD to be refused", || {
        plane.dry_run(&needy).said().contains("describe crd")
    });

    let chart = plane.chart(
        "1.0.0",
        &[crd(SHOP, "Shelf", &["v1"])],
        &[deployment("op", "shop.example.org/v1/Shelf")],
    );
    let _repository = plane.publish("3", &chart);
    // A release whose only kind has gone.
    plane.install(&[crd(SHOP, "Basket", &["v1"])]);
    let basket = plane.chart(
        "0.1.0",
        &[],
        &[with(cart("a", json!({})), "kind", "Basket")],
    );
    plane.helm("3", &format!("install stranded {basket}")).ok();
    plane.kubectl("delete baskets.shop.example.org --all").ok();
    plane.kubectl("delete crd baskets.shop.example.org").ok();
    let log = r#"from current release manifest: no matches for kind "Basket" in version "shop.example.org/v1"
        CustomResourceDefinition "carts.shop.example.org" is invalid: status.storedVersions[0]: Invalid value: "v1": must appear in spec.versions"#;

    let snapshot = plane.write("snapshot.json", plane.gvkguard("snapshot", "").ok());
    let said = [
        plane.dry_run(&needy).said(),
        plane.gvkguard("audit", "").stdout,
        plane.gvkguard("explain", log).stdout,
        plane
            .gvkguard(
                &format!("check --snapshot {snapshot}"),
                tills(&["v1*", "v2"]),
            )
            .ok(),
        plane
            .gvkguard(&format!("check {narrower} --snapshot {snapshot}"), "")
            .ok(),
        plane
            .helm("3", &format!("install web {chart} --skip-crds"))
            .denied(),
    ]
    .join("\n");
    plane
        .kubectl("delete apiservice v1.metrics.example.org")
        .ok();
    plane.gvkguard("mend stranded --write", "").ok();
    let printed = quoted_commands(&said);
    let harmless = plane.write("harmless.json", cart_crd_with(&["owner"]));
    for command in &printed {
        let command = command
            .replace("apply FILE", &format!("apply {harmless}"))
            .replace(
                "helm install",
                &format!("helm install web {chart} --dry-run"),
            )
            .replace(
                "helm upgrade",
                &format!("helm upgrade -i web {chart} --dry-run"),
            )
            .replace("FILE", &narrower)
            .replace("RELEASE", "stranded")
            .replace("NAMESPACE", "default");
        if command.contains("delete apiservice") {
            plane.install(&[dead_api_service("metrics.example.org")]);
        }
        wait_for(&command, || plane.paste("3", &command).status == 0);
    }

    // A message with a new command needs a case above, or a test of its own and a place here.
    let mentions = [
        "helm upgrade",
        "helm template",
        "gvkguard rules",
        "helm uninstall {} -n {} {}",
        "gvkguard helm upgrade",
        "gvkguard audit --after -",
        "kubectl get {} -A",
        "gvkguard crds apply FILE --write",
        "gvkguard crds migrate {}{from} --write",
    ];
    for file in walkdir::WalkDir::new(project("src/report"))
        .into_iter()
        .map(Result::unwrap)
    {
        if file.path().extension().is_some_and(|end| end == "rs")
            && !file.path().ends_with("sarif.rs")
        {
            for command in quoted_commands(&fs::read_to_string(file.path()).unwrap()) {
                let start = command.split('{').next().unwrap();
                assert!(
                    mentions.contains(&command) || printed.iter().any(|run| run.starts_with(start)),
                    "{command} is never run"
                );
            }
        }
    }
}

#[test]
fn an_autoscaler_is_never_sent_to_a_version_without_metrics() {
    for (kubernetes, version, advice) in [
        ("1.22", "v2beta2", "Plan to move"),
        ("1.22", "v2", "autoscaling/v2beta2`"),
        ("1.25", "v2beta2", "autoscaling/v2`"),
        ("1.26", "v2beta2", "autoscaling/v2`"),
    ] {
        let object = with(
            plain("HorizontalPodAutoscaler", "a"),
            "apiVersion",
            format!("autoscaling/{version}"),
        );
        let fixes = crate::check::check(
            &format!("-o json --kube-version {kubernetes}"),
            object.to_string(),
        )
        .findings(&["/fix"]);
        assert_has(&fixes[0], &[advice]);
    }
}
