//! `gvkguard crds apply` and `gvkguard crds migrate`.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering},
};

use serde_json::{Value, json};

use crate::support::{
    Plane, assert_has, command_in, confirmation_in, gvkguard,
    objects::{self, SHOP, cart, crd, deployment, stream, with},
    project,
    upgrades::{CARTS, cart_at, carts, carts_with},
    wait_for,
};

fn dead_webhook() -> Value {
    json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:1/"}}})
}

#[test]
fn two_crds_that_share_no_version_are_bridged_and_the_backup_restores() {
    let (plane, _guard) = Plane::shipped();
    plane.install(&[
        carts(&["v1alpha1"]),
        cart_at("v1alpha1", "a"),
        cart_at("v1alpha1", "b"),
    ]);
    let new = carts_with(&["v1"], &["size", "colour"]);

    let plan = plane.crds_apply(&new, "").ok();
    assert_has(
        &plan,
        &[
            "Adds v1",
            "Drops v1alpha1",
            "Rewrites 2 objects as v1, through a temporary CRD",
            "Add --write",
        ],
    );
    assert_eq!(plane.versions_of(CARTS), "v1alpha1, stored v1alpha1");

    let done = plane.crds_apply(&new, "--write -o json").exits(0).json();
    assert_eq!(
        json!([
            done["version"],
            done["written"],
            done["crds"][0]["action"],
            done["crds"][0]["objects"]
        ]),
        json!([1, true, "update", 2])
    );
    assert_eq!(plane.versions_of(CARTS), "v1, stored v1");
    plane.assert_intact(&cart_at("v1", "a"));
    assert_eq!(plane.managers_of(&cart_at("v1", "b")), ["test v1"]);
    plane.store_whole(&cart("a", json!({"colour": "red"})));
    assert_has(&plane.crds_apply(&new, "--write").ok(), &["1 up to date"]);

    let backup = done["backup"].as_str().unwrap();
    assert_eq!(
        fs::metadata(backup).unwrap().permissions().mode() & 0o777,
        0o600
    );
    let released = project("tests/data/formats/backup-v1.json");
    for file in [backup, released.to_str().unwrap()] {
        plane.kubectl("delete carts.shop.example.org --all").ok();
        plane.kubectl(&format!("delete crd {CARTS}")).ok();
        wait_for("the objects to follow their CRD", || {
            plane.kubectl(&format!("create -f {file}"));
            plane
                .request("GET", &objects::path(&cart_at("v1alpha1", "b")), "")
                .code
                == 200
        });
        plane.assert_intact(&cart_at("v1alpha1", "a"));
        plane.kubectl("api-resources").ok();
    }
}

#[test]
fn a_plan_with_one_fault_writes_nothing() {
    let plane = Plane::start();
    let old = carts_with(&["v1beta1"], &["size", "note"]);
    let noted = with(cart_at("v1beta1", "a"), "spec|note", "keep me");
    plane.install(&[old.clone(), noted.clone()]);
    let refusal = |new: &Value, parts: &[&str]| {
        let input = stream(&[crd(SHOP, "Basket", &["v1"]), new.clone()]);
        let said = plane
            .gvkguard("crds apply - --write", input)
            .exits(1)
            .stdout;
        assert_has(&said, parts);
        assert_eq!(plane.versions_of(CARTS), "v1beta1, stored v1beta1");
        plane.kubectl("get crd baskets.shop.example.org").exits(1);
        plane.assert_intact(&noted);
        said
    };

    let sound = carts_with(&["v1"], &["size", "note"]);
    let schema = "spec|versions|0|schema|openAPIV3Schema|properties|spec";
    refusal(
        &with(
            sound.clone(),
            &format!("{schema}|required"),
            json!(["owner"]),
        ),
        &["do not fit"],
    );
    refusal(
        &with(sound.clone(), "spec|conversion", dead_webhook()),
        &["intermediate release whose CRD serves both v1beta1 and v1"],
    );
    refusal(&with(old.clone(), "spec|scope", "Cluster"), &["spec.scope"]);
    refusal(&carts(&["v1beta1"]), &["Cart default/a, spec.note"]);

    plane.install(&[deployment("operator", "shop.example.org/v1beta1/Cart")]);
    refusal(&sound, &["Deployment default/operator"]);
    plane.kubectl("delete deployment operator").ok();

    let chart = plane.chart("1.0.0", &[], &[cart_at("v1beta1", "of-helm")]);
    plane.helm("3", &format!("install web {chart}")).ok();
    refusal(&sound, &["Helm release default/web"]);
    plane.helm("3", "uninstall web").ok();

    plane
        .kubectl(&format!(
            "label crd {CARTS} addonmanager.kubernetes.io/mode=Reconcile"
        ))
        .ok();
    refusal(&sound, &["Your platform manages"]);
    plane
        .kubectl(&format!(
            "label crd {CARTS} addonmanager.kubernetes.io/mode-"
        ))
        .ok();

    plane
        .kubectl(&format!(
            "annotate crd {CARTS} meta.helm.sh/release-name=other meta.helm.sh/release-namespace=x"
        ))
        .ok();
    refusal(&sound, &["Helm release x/other", "--take-ownership"]);
    plane.crds_apply(&sound, "--write --take-ownership").ok();
    assert_eq!(plane.stored(&cart_at("v1", "a"))["spec"], noted["spec"]);
}

#[test]
fn a_confirmed_loss_passes_the_webhook_and_is_in_the_backup() {
    let (plane, _guard) = Plane::shipped();
    plane.install(&[
        carts_with(&["v1beta1"], &["size", "note"]),
        with(cart_at("v1beta1", "a"), "spec|note", "old"),
    ]);
    let refusal = plane.crds_apply(&carts(&["v1"]), "--write").exits(1).stdout;
    plane.paste("3", &confirmation_in(&refusal)).ok();
    let done = plane
        .crds_apply(&carts(&["v1"]), "--write -o json")
        .exits(0)
        .json();
    plane.assert_intact(&cart_at("v1", "a"));
    assert_has(
        &fs::read_to_string(done["backup"].as_str().unwrap()).unwrap(),
        &[r#""note":"old""#],
    );
}

#[test]
fn a_newer_crd_stays_and_an_injected_webhook_is_kept() {
    let plane = Plane::start();
    let live = with(
        carts_with(&["v1beta1", "v1"], &["size", "note"]),
        "spec|conversion",
        dead_webhook(),
    );
    plane.install(&[live]);
    for older in [
        carts_with(&["v1beta1"], &["size", "note"]),
        carts(&["v1beta1", "v1"]),
    ] {
        assert_has(
            &plane.crds_apply(&older, "--write").ok(),
            &["the cluster's CRD is newer"],
        );
        assert_eq!(plane.stored(&older)["metadata"]["generation"], 1);
    }

    let newer = carts_with(&["v1beta1", "v1"], &["size", "note", "colour"]);
    plane.crds_apply(&newer, "--write").ok();
    assert_eq!(
        plane.stored(&newer)["spec"]["conversion"]["strategy"],
        "Webhook"
    );
    plane
        .crds_apply(
            &with(newer.clone(), "spec|conversion|strategy", "None"),
            "--write",
        )
        .ok();
    assert_eq!(
        plane.stored(&newer)["spec"]["conversion"],
        json!({"strategy": "None"})
    );
}

#[test]
fn objects_are_converted_by_the_running_webhook_before_it_goes() {
    let (plane, _guard) = Plane::shipped();
    let (conversion, webhook) = crate::support::conversion::start(&plane);
    let old_schema = carts(&["v1alpha1"])["spec"]["versions"][0]["schema"].clone();
    let old = with(
        carts_with(&["v1alpha1*", "v1beta1"], &["volume"]),
        "spec|versions|0|schema",
        old_schema,
    );
    let new = carts_with(&["v1beta1"], &["volume"]);
    plane.install(&[
        with(old.clone(), "spec|conversion", dead_webhook()),
        cart_at("v1alpha1", "a"),
    ]);
    assert_has(
        &plane.crds_apply(&new, "--write").exits(1).stdout,
        &["cannot be migrated", "conversion webhook"],
    );
    assert_eq!(
        plane.versions_of(CARTS),
        "v1alpha1 v1beta1, stored v1alpha1"
    );

    plane.install(&[with(old, "spec|conversion", conversion)]);
    wait_for("the webhook", || {
        plane
            .request("GET", &objects::path(&cart_at("v1beta1", "a")), "")
            .code
            == 200
    });

    plane.crds_apply(&new, "--write").ok();
    drop(webhook);
    assert_eq!(plane.versions_of(CARTS), "v1beta1, stored v1beta1");
    plane.assert_intact(&with(
        cart_at("v1beta1", "a"),
        "spec",
        json!({"volume": "a"}),
    ));
}

#[test]
fn rights_are_checked_before_the_first_write() {
    let plane = Plane::start();
    plane.install(&[carts(&["v1beta1"]), cart_at("v1beta1", "a")]);
    plane.kubectl("create serviceaccount ci").ok();
    let grant = |role: &str, rules: &str| {
        plane
            .kubectl(&format!("create clusterrole {role} {rules}"))
            .ok();
        plane
            .kubectl(&format!(
                "create clusterrolebinding {role} --clusterrole {role} --serviceaccount default:ci"
            ))
            .ok();
    };
    grant(
        "crds",
        "--verb get,list,patch --resource customresourcedefinitions,customresourcedefinitions/status",
    );
    grant("read", "--verb get,list --resource carts");
    let flags = format!(
        "--write --kubeconfig {}",
        plane.kubeconfig_of("default", "ci")
    );

    let error = plane.crds_apply(&carts(&["v1"]), &flags).exits(2).stderr;
    assert_has(
        &error,
        &["you lack these rights: patch carts.shop.example.org"],
    );
    assert_eq!(plane.versions_of(CARTS), "v1beta1, stored v1beta1");

    grant("write", "--verb patch --resource carts");
    assert_has(
        &plane.crds_apply(&carts(&["v1"]), &flags).ok(),
        &["secrets was not checked"],
    );
    plane.assert_intact(&cart_at("v1", "a"));
}

#[test]
fn the_drop_of_a_version_in_managed_fields_is_denied_until_it_is_migrated() {
    let (plane, _guard) = Plane::shipped();
    plane.install(&[
        carts(&["v1beta1"]),
        cart_at("v1beta1", "a"),
        carts(&["v1beta1", "v1"]),
    ]);
    plane
        .kubectl("label carts.v1beta1.shop.example.org a team=x")
        .ok();
    let new = plane.write("new.yaml", carts(&["v1"]));
    assert_has(
        &plane.gvkguard("crds migrate --all", "").ok(),
        &["Rewrites 1 object as v1"],
    );
    plane.gvkguard("crds migrate --all --write", "").ok();
    assert_eq!(plane.versions_of(CARTS), "v1beta1 v1, stored v1");
    assert_eq!(
        plane.managers_of(&cart_at("v1", "a")),
        ["kubectl-label v1", "test v1"]
    );

    // Only `managedFields` name the version now, which the API server does not mind.
    plane.install(&[cart_at("v1beta1", "b")]);
    let remedy = "gvkguard crds migrate carts.shop.example.org --write";
    for command in ["audit --after", "check"] {
        assert_has(
            &plane
                .gvkguard(&format!("{command} {new}"), "")
                .exits(1)
                .stdout,
            &["server-side apply", remedy],
        );
    }
    let denial = plane
        .kubectl(&format!(
            "apply --server-side --field-manager test -f {new}"
        ))
        .denied();
    assert!(denial.lines().count() <= 15, "{denial}");
    plane.install(&[carts(&["-v1beta1", "v1"])]);
    assert_eq!(plane.apply(&carts(&["v1"])).verdict(), "deny");
    plane
        .paste("3", &command_in(&denial, "gvkguard crds migrate"))
        .ok();
    plane.install(&[carts(&["v1"])]);
    plane.store_whole(&cart("b", json!({"size": "new"})));
}

#[test]
fn a_migration_neither_loses_a_field_nor_trims_past_a_failed_object() {
    let plane = Plane::start();
    let old = carts_with(&["v1beta1"], &["size", "note"]);
    let both = with(
        carts(&["v1beta1", "v1"]),
        "spec|versions|0|schema",
        old["spec"]["versions"][0]["schema"].clone(),
    );
    let noted = with(cart_at("v1beta1", "a"), "spec|note", "keep me");
    plane.install(&[old, noted.clone(), cart_at("v1beta1", "b"), both]);
    let migrate = format!("crds migrate {CARTS} --write");
    assert_has(
        &plane.gvkguard(&migrate, "").exits(1).stdout,
        &["Cart default/a, spec.note"],
    );
    plane.assert_intact(&noted);

    plane.kubectl("delete cart a").ok();
    let policy = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: frozen}, spec: {\
        matchConstraints: {resourceRules: [{apiGroups: [shop.example.org], apiVersions: ['*'], operations: [UPDATE], resources: [carts]}]}, \
        validations: [{expression: 'false', message: frozen}]}}";
    let binding = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: frozen}, \
        spec: {policyName: frozen, validationActions: [Deny]}}";
    plane
        .kubectl_with("apply -f -", format!("---\n{policy}\n---\n{binding}"))
        .ok();
    wait_for("the policy", || {
        plane.kubectl("label cart b a=b --dry-run=server").status != 0
    });
    assert_has(
        &plane.gvkguard(&migrate, "").exits(2).stderr,
        &["1 object of carts", "default/b", "frozen"],
    );
    assert_eq!(plane.versions_of(CARTS), "v1beta1 v1, stored v1beta1 v1");
}

/// Each run is killed once it has got one step further than the last, or has rewritten a seeded
/// number of objects. A controller counts up in the objects all the while.
#[test]
fn an_upgrade_survives_kills_and_loses_no_concurrent_write() {
    const OBJECTS: usize = 120;
    let (plane, _guard) = Plane::shipped();
    let fields = ["size", "count"];
    plane.install(&[carts_with(&["v1alpha1"], &fields)]);
    plane.install(&Vec::from_iter(
        (0..OBJECTS).map(|n| cart_at("v1alpha1", &format!("c{n:03}"))),
    ));
    let new = plane.write("new.json", carts_with(&["v1"], &fields));
    let is_done = AtomicBool::new(false);

    let counts = std::thread::scope(|scope| {
        let controller = scope.spawn(|| {
            let (mut random, mut counts) = (fastrand::Rng::with_seed(1), [0; OBJECTS]);
            while !is_done.load(Ordering::Relaxed) {
                let n = random.usize(..OBJECTS);
                let is_written = ["v1alpha1", "v1"].iter().any(|version| {
                    let object = with(
                        cart_at(version, &format!("c{n:03}")),
                        "spec",
                        json!({"count": (counts[n] + 1).to_string()}),
                    );
                    let path = format!("{}?fieldManager=controller", objects::path(&object));
                    plane.request("PATCH", &path, &object.to_string()).code == 200
                });
                counts[n] += usize::from(is_written);
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            counts
        });
        let runs = scope.spawn(|| {
            let mut random = fastrand::Rng::with_seed(2);
            let crd = || plane.stored(&carts(&["v1"]));
            let is_moved = |n: usize| {
                plane
                    .request(
                        "GET",
                        &objects::path(&cart_at("v1", &format!("c{n:03}"))),
                        "",
                    )
                    .body
                    .contains(r#""apiVersion":"shop.example.org/v1","fieldsType""#)
            };
            let (early, late) = (
                random.usize(..OBJECTS / 2),
                random.usize(OBJECTS / 2..OBJECTS),
            );
            let points: [&dyn Fn() -> bool; 5] = [
                &|| crd()["metadata"]["generation"] != 1,
                &|| is_moved(early),
                &|| is_moved(late),
                &|| crd()["status"]["storedVersions"] == json!(["v1"]),
                &|| crd()["spec"]["versions"][1]["served"] != true,
            ];
            for has_got_there in points {
                let mut command = plane.client(gvkguard());
                let mut child = command
                    .args(["crds", "apply", &new, "--write"])
                    .stdout(Stdio::null())
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap();
                while !has_got_there() && child.try_wait().unwrap().is_none() {}
                child.kill().unwrap();
                assert!(child.wait().unwrap().code().is_none_or(|code| code == 0));
            }
            plane
                .gvkguard(&format!("crds apply {new} --write"), "")
                .ok();
        });
        let result = runs.join();
        is_done.store(true, Ordering::Relaxed);
        result.unwrap();
        controller.join().unwrap()
    });

    assert_eq!(plane.versions_of(CARTS), "v1, stored v1");
    assert!(counts.iter().sum::<usize>() > 0);
    for (n, count) in counts.iter().enumerate() {
        let mut expected = cart_at("v1", &format!("c{n:03}"));
        let mut managers = vec!["test v1"];
        if *count > 0 {
            expected["spec"]["count"] = count.to_string().into();
            managers.insert(0, "controller v1");
        }
        assert_eq!(plane.stored(&expected)["spec"], expected["spec"]);
        assert_eq!(plane.managers_of(&expected), managers);
    }
}

#[test]
fn bad_input_is_named_before_any_cluster_is_asked() {
    let error = |input: String| {
        crate::support::run(gvkguard().args(["crds", "apply", "-"]), input)
            .exits(2)
            .stderr
    };
    let old_api = with(carts(&["v1"]), "apiVersion", "apiextensions.k8s.io/v1beta1");
    assert_has(&error(old_api.to_string()), &["apiVersion is not"]);
    assert_has(
        &error(with(carts(&["v1"]), "metadata|name", "../x").to_string()),
        &["PLURAL.GROUP"],
    );
    assert_has(
        &error(with(carts(&["v1"]), "spec|versions", "v1").to_string()),
        &["spec.versions"],
    );
    assert_has(
        &error(stream(&[carts(&["v1"]), carts(&["v2"])])),
        &["two different copies"],
    );
    assert_has(&error(cart_at("v1", "a").to_string()), &["found no CRD"]);
}
