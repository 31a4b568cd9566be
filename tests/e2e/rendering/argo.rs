//! Argo CD's Applications.

use super::*;

#[test]
fn an_application_gets_its_patterns_overrides_and_variables() {
    let checkout = Checkout::with(&["helm 3"]);
    for name in ["in.yml", "out.yaml", "other.json"] {
        checkout.write(&format!("plain/{name}"), autoscaler("apps/v1beta1"));
    }
    checkout.write(
        "plain/marked.yaml",
        format!(
            "# +argocd:skip-file-rendering\n{}",
            autoscaler("apps/v1beta1")
        ),
    );
    let directory = json!({"include": "*.{yaml,yml}", "exclude": "out.*"});
    let template = autoscaler("{{ .Values.api }}");
    let overrides = "helm: {valueFiles: [$ARGOCD_APP_NAME.yaml]}";
    write_chart(
        &checkout,
        "web",
        "1.0.0",
        &[
            ("templates/a.yaml", &template),
            ("values.yaml", "api: apps/v1"),
            ("web.yaml", "api: apps/v1beta2"),
            (".argocd-source.yaml", overrides),
        ],
    );
    let applications = [
        application("plain", json!({"path": "plain", "directory": directory})),
        application("web", json!({"path": "web"})),
        application("elsewhere", json!({"path": "gone", "targetRevision": "v1"})),
    ];
    checkout.write("apps/all.yaml", stream(&applications));
    let run = checkout.check(&cluster_with(&checkout, &[])).exits(0);
    assert_eq!(
        run.findings(&["/file", "/reference/version"]),
        ["apps/all.yaml v1beta2", "plain/in.yml v1beta1"]
    );
    assert_eq!(
        summary(&run, &["skippedFiles", "skippedReleases"]),
        json!([3, 1])
    );
}

#[test]
fn argo_cd_is_followed_with_its_skip_crds_and_its_client_side_apply() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    let large = with(
        cart_crd(),
        "spec|versions|0|schema|openAPIV3Schema|description",
        "<".repeat(45_000),
    );
    let template = cart_at("{{ .Values.version }}").to_string();
    write_chart(
        &checkout,
        "op",
        "1.0.0",
        &[
            ("crds/carts.yaml", &large.to_string()),
            ("templates/a.yaml", &template),
            ("values.yaml", "version: v9"),
            ("prod.yaml", "version: v1"),
        ],
    );
    checkout.write("plain/a.yaml", autoscaler("apps/v1"));
    checkout.write("plain/main.jsonnet", "{}");
    checkout.write(
        "magic/kustomization.yaml",
        "resources: [made-by-the-plugin.yaml]",
    );
    let others = [
        application("plain", json!({"path": "plain"})),
        application(
            "magic",
            json!({"path": "magic", "plugin": {"name": "magic"}}),
        ),
        with(
            application("far", json!({"path": "plain"})),
            "spec|source|repoURL",
            "https://example.org/other",
        ),
    ];
    checkout.write("apps/others.yaml", stream(&others));
    let operator = application(
        "op",
        json!({"path": "op", "helm": {"valueFiles": ["prod.yaml"]}}),
    );
    let flags = cluster_with(&checkout, &[]);
    let check = |operator: Value| {
        checkout.write("apps/op.yaml", operator);
        checkout.check(&flags)
    };

    let run = check(operator.clone()).exits(0);
    assert_eq!(run.findings(&PLACE), ["crd-too-large op/crds/carts.yaml 1"]);
    assert_has(
        &run.stdout,
        &[
            "Application magic: it takes a plugin",
            "Application far: its folder plain is in another repository",
            "plain/main.jsonnet",
        ],
    );
    let on_the_server = with(
        operator,
        "spec|syncPolicy|syncOptions",
        json!(["ServerSideApply=true"]),
    );
    assert!(check(on_the_server.clone()).findings(&PLACE).is_empty());
    let ahead = with(
        on_the_server.clone(),
        "spec|source|helm|parameters",
        json!([{"name": "version", "value": "v2"}]),
    );
    assert_eq!(check(ahead).findings(&["/reason"]), ["version-not-served"]);
    checkout.write("apps/others.yaml", stream(&others[..1]));
    fs::remove_dir_all(checkout.path("magic")).unwrap();
    assert_eq!(
        check(with(on_the_server, "spec|source|helm|skipCrds", true)).findings(&["/reason"]),
        ["group-not-served"]
    );

    // The warning holds: the server refuses this CRD from a client-side apply, and takes one a little smaller.
    let plane = Plane::start();
    assert_has(
        &plane.kubectl_with("apply -f -", &large).exits(1).stderr,
        &["Too long"],
    );
    let smaller = with(
        large,
        "spec|versions|0|schema|openAPIV3Schema|description",
        "<".repeat(43_000),
    );
    plane.kubectl_with("apply -f -", &smaller).ok();
    checkout.write("op/crds/carts.yaml", smaller);
    assert!(
        check(application(
            "op",
            json!({"path": "op", "helm": {"values": "version: v1"}})
        ))
        .findings(&PLACE)
        .is_empty()
    );
}

#[test]
fn empty_blocks_choose_no_tool_and_the_kustomization_itself_is_edited() {
    let checkout = Checkout::with(&["kustomize"]);
    checkout.write("base/kustomization.yaml", "resources: [a.yaml]");
    checkout.write("base/a.yaml", autoscaler("apps/v1beta1"));
    checkout.write(
        "prod/kustomization.yaml",
        "resources: [../base]\nnamePrefix: own-",
    );
    let check = |source: Value| {
        checkout.write(
            "apps/a.yaml",
            application("a", with(source, "path", "prod")),
        )
    };
    check(
        json!({"directory": {"recurse": false, "jsonnet": {}}, "helm": {"parameters": []}, "chart": ""}),
    );
    assert_eq!(faults(&checkout), ["own-web v1beta1"]);
    check(
        json!({"kustomize": {"namePrefix": "argo-", "commonLabels": {"a": "b"}, "images": ["a=*:1"]}}),
    );
    assert_eq!(faults(&checkout), ["argo-web v1beta1"]);
    check(
        json!({"kustomize": {"commonAnnotations": {"gvkguard.io/ignore": "apps/v1beta1/Deployment"}}}),
    );
    assert!(faults(&checkout).is_empty());
    check(json!({"kustomize": {"namePrefix": "a"}, "directory": {"recurse": true}}));
    assert_has(
        &checkout.check(OFFLINE).exits(2).stdout,
        &["Argo CD takes only one tool"],
    );
}

#[test]
fn hooks_that_never_run_are_left_out_and_sourceignore_is_not_read() {
    let checkout = Checkout::with(&[]);
    let hooks = [
        ("skipped", "argocd.argoproj.io/hook: Skip"),
        ("test", "helm.sh/hook: test"),
        ("synced", "argocd.argoproj.io/hook: 'Skip, PreSync'"),
        ("deleting", "helm.sh/hook: pre-delete"),
    ];
    let hooks = hooks.map(|(name, hook)| {
        autoscaler("apps/v1beta1").replace("web", &format!("{name}\n  annotations: {{{hook}}}"))
    });
    checkout.write("plain/b/all.yaml", hooks.join("---\n"));
    checkout.write(".sourceignore", "/plain/\n/apps/");
    let directory = json!({"recurse": true, "include": "[a-c]/*"});
    checkout.write(
        "apps/a.yaml",
        application("a", json!({"path": "plain", "directory": directory})),
    );
    let run = checkout.check(&format!("{OFFLINE} -o json"));
    assert_eq!(
        run.findings(&["/holder/name", "/line"]),
        ["synced 28", "deleting 38"]
    );
}

#[test]
fn a_chart_gets_patterns_of_values_file_parameters_and_its_own_kubernetes_version() {
    let checkout = Checkout::with(&["helm 3"]);
    write_scaler_chart(&checkout, "chart");
    checkout.write("values/a.yaml", "api: apps/v1beta1");
    checkout.write("values/deep/b.yaml", "api: apps/v1beta2");
    checkout.write("values/api.txt", "apps/v1alpha1");
    let check = |helm: Value| {
        checkout.write(
            "apps/a.yaml",
            application("a", json!({"path": "chart", "helm": helm})),
        );
        faults(&checkout)
    };
    assert_eq!(
        check(json!({"valueFiles": ["../values/**/*.yaml"]})),
        ["a v1beta2"]
    );
    assert_eq!(
        check(json!({"valueFiles": ["/values/**/*.yaml", "/values/$ARGOCD_APP_NAME.yaml"]})),
        ["a v1beta1"]
    );
    assert_eq!(
        check(json!({"fileParameters": [{"name": "api", "path": "../values/api.txt"}]})),
        ["a v1alpha1"]
    );
    let target = r#"apps/v{{ .Capabilities.KubeVersion.Minor }}{{ if .Capabilities.APIVersions.Has "a/v1" }}beta1{{ end }}"#;
    checkout.write("chart/templates/a.yaml", autoscaler(target));
    assert_eq!(
        check(json!({"kubeVersion": "1.20.0", "apiVersions": ["a/v1"]})),
        ["web v20beta1"]
    );
}

#[test]
fn the_chart_of_a_kustomization_gets_the_applications_kubernetes_version() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    let template = autoscaler("apps/v{{ .Capabilities.KubeVersion.Minor }}");
    write_chart(
        &checkout,
        "web/charts/app",
        "1.0.0",
        &[("templates/a.yaml", &template)],
    );
    checkout.write("web/kustomization.yaml", "helmCharts: [{name: app}]");
    let source = json!({"path": "web", "kustomize": {"kubeVersion": "1.20.0"}});
    checkout.write("apps/a.yaml", application("a", source));
    assert_eq!(faults(&checkout), ["web v20"]);
}
