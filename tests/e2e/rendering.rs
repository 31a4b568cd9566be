//! `check --render`, with the real kustomize, kubectl and Helm, and a chart repository on loopback.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use serde_json::{Value, json};

use crate::support::{objects::*, proxy::Server, *};

const OFFLINE: &str = "--render . --kube-version 1.34";
const PLACE: [&str; 3] = ["/reason", "/file", "/line"];
const AUTOSCALER: &str = "apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef:
    apiVersion: TARGET
    kind: Deployment
";

fn autoscaler(target: &str) -> String {
    AUTOSCALER.replace("TARGET", target)
}

fn cart_at(version: &str) -> Value {
    with(
        cart("a", json!({})),
        "apiVersion",
        format!("{SHOP}/{version}"),
    )
}

fn write_chart(checkout: &Checkout, folder: &str, version: &str, files: &[(&str, &str)]) {
    checkout.write(
        &format!("{folder}/Chart.yaml"),
        format!("apiVersion: v2\nname: app\nversion: {version}\n"),
    );
    for (name, text) in files {
        checkout.write(&format!("{folder}/{name}"), text);
    }
}

/// Serves the chart `app`: 1.0.0 has Carts at v1 in its crds/, and 2.0.0 at v2 too.
fn publish_operator(checkout: &Checkout) -> Server {
    for (version, served) in [("1.0.0", &["v1"][..]), ("2.0.0", &["v1*", "v2"])] {
        let files = [
            ("crds/carts.yaml", &*crd(SHOP, "Cart", served).to_string()),
            (
                "templates/operator.yaml",
                &deployment("operator", "").to_string(),
            ),
        ];
        write_chart(checkout, "../source/app", version, &files);
        checkout.helm("package ../source/app -d ../repository").ok();
    }
    checkout.helm("repo index ../repository").ok();
    Server::of_folder(&checkout.beside("repository"))
}

fn flux_kustomization(name: &str, path: &str) -> Value {
    json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": name, "namespace": "flux-system"},
        "spec": {"path": path, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}},
    })
}

fn helm_release(chart: &str, version: &str, source: (&str, &str)) -> Value {
    json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "op", "namespace": "shop"},
        "spec": {"chart": {"spec": {"chart": chart, "version": version, "sourceRef": {"kind": source.0, "name": source.1}}}},
    })
}

fn application(name: &str, source: Value) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name},
        "spec": {"source": with(source, "repoURL", "https://example.org/shop/fleet"), "destination": {"namespace": "shop"}},
    })
}

/// Flags for a cluster that has Flux, Argo CD and these CRDs.
fn cluster_with(checkout: &Checkout, crds: &[Value]) -> String {
    let tools = [
        crd("kustomize.toolkit.fluxcd.io", "Kustomization", &["v1"]),
        crd("helm.toolkit.fluxcd.io", "HelmRelease", &["v2"]),
        crd("source.toolkit.fluxcd.io", "HelmRepository", &["v1"]),
        crd("argoproj.io", "Application", &["v1alpha1"]),
    ];
    checkout.write("../crds.yaml", stream(&tools) + &stream(crds));
    format!("{OFFLINE} --crds ../crds.yaml -o json")
}

fn summary(run: &Run, keys: &[&str]) -> Value {
    keys.iter()
        .map(|key| run.json()["summary"][key].clone())
        .collect()
}

#[test]
fn a_base_is_told_once_at_its_own_line_and_a_patch_at_the_patch() {
    let checkout = Checkout::with(&[]);
    checkout.write("base/kustomization.yaml", "resources: [web.yaml]");
    checkout.write("base/web.yaml", autoscaler("extensions/v1beta1"));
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
fn flux_is_followed_to_a_pulled_chart_whose_crds_count_as_its_policy_says() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    let repository = publish_operator(&checkout);
    let mut apps = flux_kustomization("apps", "./apps");
    apps["spec"]["postBuild"] = json!({"substitute": {"api": "v1"}, "substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]});
    let settings = |version| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings", "namespace": "flux-system"}, "data": {"chart": version, "api": "v9"}});
    checkout.write(
        "clusters/prod/flux.yaml",
        stream(&[
            flux_kustomization("flux-system", "./clusters/prod"),
            apps,
            flux_kustomization("settings", "./settings"),
        ]),
    );
    checkout.write("settings/all.yaml", settings("1.0.0"));
    let source = json!({"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "HelmRepository", "metadata": {"name": "charts", "namespace": "shop"}, "spec": {"url": repository.url}});
    let release = helm_release("app", "${chart}", ("HelmRepository", "charts"));
    checkout.write("apps/source.yaml", source);
    checkout.write("apps/release.yaml", &release);
    checkout.write("apps/cart.yaml", cart_at("${api}"));

    // Without the chart, its group cannot be told from a typo.
    let fresh = cluster_with(&checkout, &[]);
    let blind = checkout.check(&fresh).exits(2);
    assert_eq!(
        summary(&blind, &["uncheckedObjects", "skippedReleases", "complete"]),
        json!([1, 1, false])
    );
    assert_has(
        &blind.stdout,
        &[
            "Passed over HelmRelease shop/op:",
            "pass --network",
            "comes with what was not rendered: HelmRelease shop/op",
        ],
    );
    checkout.write(
        ".gvkguard.yaml",
        "version: 1\ncheck: {provides: {op: [other.example.org]}}",
    );
    assert_eq!(
        checkout.check(&fresh).exits(1).findings(&PLACE),
        ["group-not-served apps/cart.yaml 1"]
    );
    checkout.write(
        ".gvkguard.yaml",
        "version: 1\ncheck: {provides: {shop/op: ['*.example.org']}}",
    );
    checkout.check(&fresh).ok();

    let added = checkout
        .check(&format!("{fresh} --network --strict"))
        .exits(0);
    assert_eq!(
        summary(&added, &["uncheckedObjects", "complete"]),
        json!([0, true])
    );
    checkout.write(
        "apps/release.yaml",
        with(release.clone(), "spec|install|crds", "Skip"),
    );
    assert_has(
        &checkout.check(&fresh).exits(1).stdout,
        &["group-not-served", "spec.install.crds"],
    );
    checkout.write("apps/release.yaml", &release);

    checkout.write("settings/all.yaml", settings("2.0.0"));
    let installed = cluster_with(&checkout, &[cart_crd()]);
    let raised = checkout.check(&format!("{installed} --network")).exits(1);
    assert_eq!(
        raised.findings(&["/severity", "/reason", "/file"]),
        ["error crd-outdated apps/release.yaml"]
    );
    assert_has(
        &raised.findings(&["/fix"])[0],
        &["Set `spec.upgrade.crds: CreateReplace`"],
    );

    drop(repository);
    checkout.write(
        "apps/release.yaml",
        with(release, "spec|upgrade|crds", "CreateReplace"),
    );
    checkout.write("apps/cart.yaml", cart_at("v2"));
    checkout.use_programs(&["kubectl", "helm 4"]);
    checkout.check(&format!("{installed} --strict")).ok();
    checkout
        .check(&format!("{installed} --strict --network"))
        .ok();
}

#[test]
fn a_chart_sees_the_crds_of_its_own_cluster_and_ignored_files_stay_out() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    let guarded = |condition: &str, object: Value| {
        format!(
            "{{{{ if {condition} (.Capabilities.APIVersions.Has \"{SHOP}/v1\") }}}}\n{object}\n{{{{ end }}}}"
        )
    };
    write_chart(
        &checkout,
        "charts/op",
        "1.0.0",
        &[("templates/crd.yaml", &guarded("not", cart_crd()))],
    );
    write_chart(
        &checkout,
        "charts/web",
        "1.0.0",
        &[("templates/cart.yaml", &guarded("", cart_at("v2")))],
    );
    let release = |name: &str| {
        with(
            helm_release(
                &format!("charts/{name}"),
                "",
                ("GitRepository", "flux-system"),
            ),
            "metadata|name",
            name,
        )
    };
    checkout.write(
        "staging/releases.yaml",
        stream(&[release("op"), release("web")]),
    );
    checkout.write("staging/tool.yaml", "apiVersion: skaffold/v4\nkind: Config");
    checkout.write(".sourceignore", "tool.yaml");
    checkout.write("prod/cart.yaml", cart_at("v1"));
    for name in ["staging", "prod"] {
        checkout.write(
            &format!("clusters/{name}/apps.yaml"),
            flux_kustomization("apps", name),
        );
    }
    assert_eq!(
        checkout
            .check(&cluster_with(&checkout, &[]))
            .exits(1)
            .findings(&["/reason", "/holder/apiVersion"]),
        [
            "version-not-served shop.example.org/v2",
            "group-not-served shop.example.org/v1"
        ]
    );
}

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
fn a_helm_release_gets_its_values_and_its_post_renderer() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    let template = autoscaler("{{ .Values.group }}/{{ .Values.target.version }}")
        .replace("name: web", "name: {{ .Release.Name }}");
    write_chart(
        &checkout,
        "charts/app",
        "1.0.0",
        &[
            ("templates/a.yaml", &template),
            ("values.yaml", "{group: apps, target: {version: v1}}"),
        ],
    );
    let values = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "values", "namespace": "shop"}, "data": {"values.yaml": "group: batch", "version": "v1beta1"}});
    let mut release = helm_release("./charts/app", "", ("GitRepository", "flux-system"));
    release["spec"]["targetNamespace"] = "east".into();
    release["spec"]["values"] = json!({"group": "extensions"});
    release["spec"]["valuesFrom"] = json!([{"kind": "ConfigMap", "name": "values"}, {"kind": "ConfigMap", "name": "values", "valuesKey": "version", "targetPath": "target.version"}]);
    checkout.write("apps/all.yaml", stream(&[values.clone(), release.clone()]));
    let flags = cluster_with(&checkout, &[]);
    assert_eq!(
        checkout.check(&flags).exits(1).findings(&[
            "/holder/name",
            "/reference/group",
            "/reference/version",
            "/file",
            "/line"
        ]),
        ["east-op extensions v1beta1 apps/all.yaml 4"]
    );

    let patch =
        json!([{"op": "replace", "path": "/spec/scaleTargetRef/apiVersion", "value": "apps/v1"}]);
    release["spec"]["postRenderers"] = json!([{"kustomize": {"patches": [{"target": {"name": "east-op"}, "patch": patch.to_string()}]}}]);
    checkout.write("apps/all.yaml", stream(&[values, release]));
    assert_eq!(
        summary(&checkout.check(&flags).exits(0), &["objects", "complete"]),
        json!([3, true])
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
fn rendering_runs_nothing_of_the_repository_reads_nothing_outside_and_ends() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    checkout.write("fine/a.yaml", autoscaler("apps/v1"));
    checkout.write("plugin/kustomization.yaml", "generators: [generator.yaml]");
    checkout.write("plugin/generator.yaml", "apiVersion: example.org/v1\nkind: Mine\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./run}'");
    checkout.write(
        "plugin/run",
        format!("#!/bin/sh\necho > {}", checkout.beside("ran").display()),
    );
    run(
        Command::new("chmod")
            .arg("+x")
            .arg(checkout.path("plugin/run")),
        "",
    )
    .ok();
    checkout.write("../private.yaml", "top-secret: [");
    checkout.write("nosy/kustomization.yaml", "resources: [../../private.yaml]");
    checkout.write(
        "git/kustomization.yaml",
        format!(
            "resources: ['file://{}?ref=main']",
            checkout.path("").display()
        ),
    );
    write_chart(
        &checkout,
        "slow",
        "1.0.0",
        &[(
            "templates/a.yaml",
            "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}",
        )],
    );

    let output = checkout
        .check(&format!("{OFFLINE} --network --render-timeout 5"))
        .exits(2)
        .stdout;
    assert_has(
        &output,
        &[
            "plugin: it takes a plugin",
            "which is outside the repository",
            "only HTTP is pulled",
            "helm did not finish in 5 s",
            "Checked 1 object",
        ],
    );
    assert!(!checkout.beside("ran").exists() && !output.contains("top-secret"));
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
fn a_link_out_of_the_checkout_is_not_read() {
    let checkout = Checkout::with(&["helm 3"]);
    checkout.write("../private/a.yaml", autoscaler("top-secret/v1"));
    checkout.write("../private/key", "top-secret");
    let reader = r#"{{ required (.Files.Get "key") .Values.a }}"#;
    for (link, target) in [
        ("app/key", "private/key"),
        ("app/templates/b.yaml", "private/a.yaml"),
        ("app/templates/more", "private"),
    ] {
        write_chart(&checkout, "app", "1.0.0", &[("templates/a.yaml", reader)]);
        checkout.write("umbrella/Chart.yaml", "apiVersion: v2\nname: all\nversion: 1.0.0\ndependencies: [{name: app, version: 1.0.0, repository: 'file://../app'}]");
        symlink(checkout.beside(target), checkout.path(link)).unwrap();
        let output = checkout.check(OFFLINE).exits(2).stdout;
        assert_eq!(output.matches("which is outside the repository").count(), 2);
        assert!(!output.contains("top-secret"), "{output}");
        fs::remove_file(checkout.path(link)).unwrap();
    }
}

#[test]
fn a_signal_ends_helm_and_leaves_no_values_behind() {
    let checkout = Checkout::with(&["helm 3"]);
    let endless = "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}";
    write_chart(&checkout, "app", "1.0.0", &[("templates/a.yaml", endless)]);
    let source = json!({"path": "app", "helm": {"values": "password: hunter2"}});
    checkout.write("apps/app.yaml", application("app", source));
    let scratch = checkout.beside("tmp");
    fs::create_dir(&scratch).unwrap();
    // Helm's arguments name its file of values.
    let helm_runs = || {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        processes
            .filter_map(|process| fs::read_to_string(process.path().join("cmdline")).ok())
            .any(|arguments| arguments.contains(scratch.to_str().unwrap()))
    };
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let mut command = checkout.command(gvkguard());
        command
            .env("TMPDIR", &scratch)
            .arg("check")
            .args(OFFLINE.split(' '));
        let mut check = Daemon::start(&mut command, &checkout.beside(""));
        wait_for("Helm to start", helm_runs);
        let folder = fs::read_dir(&scratch).unwrap().next().unwrap().unwrap();
        assert_eq!(
            folder.metadata().unwrap().permissions().mode() & 0o777,
            0o700
        );

        let kill = format!("kill -{signal} {}", check.child.id());
        run(Command::new("/bin/sh").args(["-c", &kill]), "").ok();
        assert_eq!(check.child.wait().unwrap().code(), Some(status));
        assert!(!helm_runs());
        assert_eq!(fs::read_dir(&scratch).unwrap().count(), 0);
    }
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

#[test]
fn the_github_action_passes_its_inputs_on_as_text() {
    let checkout = Checkout::with(&["kustomize"]);
    checkout.write("a $(b)/kustomization.yaml", "resources: [web.yaml]");
    checkout.write("a $(b)/web.yaml", autoscaler("extensions/v1beta1"));
    fs::create_dir_all(checkout.beside("gvkguard/bin")).unwrap();
    symlink(
        env!("CARGO_BIN_EXE_gvkguard"),
        checkout.beside("gvkguard/bin/gvkguard"),
    )
    .unwrap();

    let action = yaml_documents(&fs::read_to_string(project("action.yml")).unwrap()).remove(0);
    let step = action["runs"]["steps"].as_array().unwrap().last().unwrap();
    let mut shell = checkout.command(Command::new("/bin/bash"));
    for (name, expression) in step["env"].as_object().unwrap() {
        let input = expression
            .as_str()
            .unwrap()
            .trim_matches(['$', '{', '}', ' '])
            .strip_prefix("inputs.")
            .unwrap();
        shell.env(name, action["inputs"][input]["default"].as_str().unwrap());
    }
    shell
        .envs([("INPUT_PATH", "a $(b)\n"), ("INPUT_KUBE_VERSION", "1.34")])
        .env("RUNNER_TEMP", checkout.beside(""));
    let output = run(
        shell.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()]),
        "",
    )
    .exits(1)
    .stdout;
    assert_has(
        &output,
        &["::error file=a $(b)/web.yaml,line=7,", "1 rendering"],
    );
}
