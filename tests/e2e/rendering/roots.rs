//! Kustomizations and charts that nothing points to.

use super::*;

#[test]
fn a_base_is_told_once_at_its_own_line_and_a_patch_at_the_patch() {
    let checkout = Checkout::with(&[]);
    checkout.write("base/kustomization.yaml", "resources: [web.yaml]");
    checkout.write("base/web.yaml", autoscaler("extensions/v1beta1"));
    checkout.write("roles/a/tasks/main.yml", "");
    checkout.write("roles/a/templates/a.yaml", "apiVersion: v1\n{% if a %}");
    checkout.write("base/unused.yaml", autoscaler("apps/v1beta2"));
    for name in ["east", "west"] {
        checkout.write(
            &format!("{name}/kustomization.yaml"),
            format!("resources: [../base]\nnamePrefix: {name}-"),
        );
    }
    checkout.write(
        "patched/kustomization.yaml",
        "resources: [../base]\npatches: [{path: patch.yaml}]",
    );
    checkout.write(
        "patched/patch.yaml",
        format!("# older still\n{}", autoscaler("apps/v1beta1")),
    );
    checkout.write("inline/kustomization.yaml", "resources: [../base]\npatches:\n- target: {name: web}\n  patch: |\n    - op: replace\n      path: /spec/scaleTargetRef/apiVersion\n      value: apps/v1beta2\n");
    assert_has(
        &checkout.check(OFFLINE).exits(2).stderr,
        &["needs kustomize or kubectl, and neither is on PATH"],
    );

    for program in ["kustomize", "kubectl"] {
        checkout.use_programs(&[program]);
        let run = checkout
            .check(&format!("{OFFLINE} -o json --list-skipped"))
            .exits(1);
        assert_eq!(
            run.findings(&PLACE),
            [
                "removed base/web.yaml 7",
                "removed inline/kustomization.yaml 7",
                "removed patched/patch.yaml 8"
            ]
        );
        assert_eq!(
            summary(&run, &["objects", "renderings", "complete"]),
            json!([4, 4, true])
        );
        assert_eq!(
            run.json()["summary"]["skipped"][0]["what"],
            "base/unused.yaml"
        );
    }
    checkout.write("west/kustomization.yaml", "resources: [missing.yaml]");
    assert_has(
        &checkout.check(OFFLINE).exits(2).stdout,
        &["west was not checked: kustomize says:", "missing.yaml"],
    );
}

#[test]
fn a_chart_is_rendered_for_the_targets_version_and_apis() {
    let checkout = Checkout::with(&[]);
    let guarded = |condition: &str, object: &str| {
        format!("{{{{ if {condition} }}}}\n{object}\n{{{{ end }}}}")
    };
    let job = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}";
    let files = [
        (
            "templates/old.yaml",
            guarded(
                r#"semverCompare "<1.30" .Capabilities.KubeVersion.Version"#,
                job,
            ),
        ),
        (
            "templates/carts.yaml",
            guarded(
                r#".Capabilities.APIVersions.Has "shop.example.org/v1/Cart""#,
                &autoscaler("apps/v1beta1"),
            ),
        ),
        // `helm template` says yes to this, and the cluster would say no.
        (
            "templates/psp.yaml",
            guarded(
                r#".Capabilities.APIVersions.Has "policy/v1beta1""#,
                "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: a}",
            ),
        ),
    ];
    write_chart(
        &checkout,
        "web",
        "1.0.0",
        &files.each_ref().map(|(name, text)| (*name, text.as_str())),
    );
    write_chart(
        &checkout,
        "needy",
        "1.0.0",
        &[("templates/a.yaml", r#"{{ required "set a" .Values.a }}"#)],
    );
    checkout.write("umbrella/Chart.yaml", "apiVersion: v2\nname: all\nversion: 1.0.0\ndependencies: [{name: app, version: 1.0.0, repository: 'file://../web'}]");
    assert_has(
        &checkout.check(OFFLINE).exits(2).stderr,
        &["needs helm, which is not on PATH"],
    );
    assert_has(
        &checkout.check("web --kube-version 1.34").exits(2).stdout,
        &["it is a chart", "Pass --render."],
    );

    for helm in ["helm 3", "helm 4"] {
        checkout.use_programs(&[helm]);
        assert_has(
            &checkout.check(OFFLINE).ok(),
            &[
                "Passed over needy: not all of its values are known",
                "1 unrendered chart",
            ],
        );
        checkout.check(&format!("{OFFLINE} --strict")).exits(2);
        let older = checkout
            .check("--render . --kube-version 1.29 -o json")
            .exits(1);
        assert_eq!(
            older.findings(&PLACE),
            [
                "removed umbrella/Chart.yaml 1",
                "removed web/templates/old.yaml 2"
            ]
        );
        let with_carts =
            checkout.check(&cluster_with(&checkout, &[cart_crd()]).replace(" . ", " web "));
        assert_eq!(
            with_carts.findings(&PLACE),
            ["removed web/templates/carts.yaml 8"]
        );
    }
}

#[test]
fn a_kustomization_gets_its_charts_and_remote_bases_only_with_the_flag() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    let server = publish_operator(&checkout);
    checkout.write("../repository/v1.0.0/web.yaml", autoscaler("apps/v1beta1"));
    checkout.write("app/cart.yaml", cart_at("v2"));
    let chart = json!({"name": "app", "repo": server.url, "version": "1.x", "includeCRDs": true});
    checkout.write("app/kustomization.yaml", json!({"Resources": ["cart.yaml", format!("{}/v1.0.0/web.yaml", server.url)], "helmCharts": [chart]}));
    assert_has(
        &checkout.check(OFFLINE).exits(2).stdout,
        &["Passed over app:", "pass --network"],
    );

    let expected = [
        "version-not-served app/cart.yaml 1",
        "removed app/kustomization.yaml 1",
    ];
    assert_eq!(
        checkout
            .check(&format!("{OFFLINE} --network -o json"))
            .findings(&PLACE),
        expected
    );
    drop(server);
    assert_eq!(
        checkout
            .check(&format!("{OFFLINE} -o json"))
            .findings(&PLACE),
        expected
    );
    assert_eq!(fs::read_dir(checkout.path("app")).unwrap().count(), 2);
}

#[test]
fn what_cannot_be_rendered_is_an_error_unless_only_values_are_missing() {
    let checkout = Checkout::with(&["kustomize"]);
    checkout.write("fine/a.yaml", autoscaler("apps/v1"));
    for helm in ["helm 3", "helm 4"] {
        checkout.use_programs(&["kustomize", helm]);
        for (template, status) in [
            (r#"{{ include "no.such.template" . }}"#, 2),
            (r#"{{ fail "this chart is retired" }}"#, 2),
            ("{{ div 1 0 }}", 2),
            ("{{ .Release.Name.first }}", 2),
            (r#"{{ if not .Values.a }}{{ fail "no a" }}{{ end }}"#, 0),
            ("{{ .Values.a.b }}", 0),
            ("{{ .Values.a | b64enc }}", 0),
            ("{{ index .Values.a 0 }}", 0),
        ] {
            write_chart(&checkout, "app", "1.0.0", &[("templates/a.yaml", template)]);
            let run = checkout.check(OFFLINE);
            assert_eq!(run.status, status, "{helm} {template}: {run:?}");
            assert_has(&run.stdout, &["helm says:"]);
        }
    }

    let typo = with(cart_at("v1"), "spec|typo", 1).to_string();
    write_chart(&checkout, "app", "1.0.0", &[("templates/a.yaml", &typo)]);
    let flags = cluster_with(&checkout, &[cart_crd_with(&["size"])]);
    let severity = |more: &str| {
        checkout
            .check(&format!("{flags} {more}"))
            .findings(&["/severity"])
    };
    assert_eq!(severity(""), ["warning"]);
    assert_eq!(severity("--helm-version 4"), ["error"]);

    fs::remove_dir_all(checkout.path("app")).unwrap();
    checkout.write("a/kustomization.yaml", "resources: [../b]");
    checkout.write("b/kustomization.yaml", "resources: [../a]");
    assert_has(
        &checkout.check(OFFLINE).exits(2).stdout,
        &["cycle detected"],
    );
}

#[test]
fn the_config_file_gives_each_folder_its_snapshot() {
    let (plane, checkout) = (Plane::start(), Checkout::with(&["kustomize"]));
    for (name, versions) in [("prod", &["v1"][..]), ("staging", &["v1*", "v2"])] {
        plane.install(&[crd(SHOP, "Cart", versions)]);
        checkout.write(
            &format!(".snapshots/{name}.json"),
            plane.gvkguard("snapshot", "").ok(),
        );
        checkout.write(
            &format!("{name}/kustomization.yaml"),
            "resources: [../base]",
        );
    }
    checkout.write("base/kustomization.yaml", "resources: [cart.yaml]");
    checkout.write("base/cart.yaml", cart_at("v2"));
    checkout.write(".gvkguard.yaml", "version: 1\ncheck:\n  snapshots: {prod: .snapshots/prod.json, staging: .snapshots/staging.json}");
    let found = |arguments: &str| {
        checkout
            .check(&format!("{arguments} -o json"))
            .findings(&["/file", "/cluster"])
    };
    assert_eq!(found("--render ."), ["base/cart.yaml .snapshots/prod.json"]);
    assert!(found("--render . --snapshot .snapshots/staging.json").is_empty());
    for name in ["prod", "staging"] {
        checkout.write(&format!("{name}/more.yaml"), cart_at("v2"));
    }
    assert_eq!(
        found("prod staging"),
        ["prod/more.yaml .snapshots/prod.json"]
    );
}
