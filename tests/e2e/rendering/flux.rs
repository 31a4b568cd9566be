//! Flux's Kustomizations, HelmReleases and sources.

use super::*;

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
fn flux_edits_the_kustomization_itself() {
    let checkout = Checkout::with(&["kustomize"]);
    let mut apps = flux_kustomization("apps", "apps");
    let patch = json!([{"op": "replace", "path": "/data/api", "value": "apps/v1beta2"}]);
    apps["spec"]["patches"] =
        json!([{"target": {"kind": "ConfigMap"}, "patch": patch.to_string()}]);
    apps["spec"]["images"] = json!([{"name": "example.org/app", "newTag": "v1beta1"}]);
    apps["spec"]["namePrefix"] = "flux-".into();
    let others = ["empty", "part"].map(|name| flux_kustomization(name, name));
    checkout.write("cluster/all.yaml", stream(&[apps]) + &stream(&others));
    checkout.write("empty/kustomization.yaml", "# nothing yet");
    checkout.write("part/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [a.yaml]\nnovelty: 1");
    checkout.write("part/a.yaml", autoscaler("apps/v1alpha1"));

    let settings = with(plain("ConfigMap", "settings"), "data|api", "apps/v1");
    checkout.write("base/kustomization.yaml", "resources: [a.yaml, b.yaml]");
    checkout.write("base/a.yaml", stream(&[settings, deployment("op", "")]));
    checkout.write("base/b.yaml", autoscaler("apps/v1"));
    // The inner kustomization sets the image's name, the Kustomization its tag, and a patch is there to be replaced in.
    let target = json!([{"select": {"kind": "HorizontalPodAutoscaler"}, "fieldPaths": ["spec.scaleTargetRef.apiVersion"]}]);
    let own = json!({
        "resources": ["link"], "namePrefix": "own-",
        "images": [{"name": "example.org/app", "newName": "quay.io/argoproj/argo-rollouts", "newTag": "v1.8.0"}],
        "replacements": [{"source": {"kind": "ConfigMap", "fieldPath": "data.api"}, "targets": target}],
    });
    checkout.write("apps/kustomization.yaml", own);
    symlink("../base", checkout.path("apps/link")).unwrap();
    assert_eq!(faults(&checkout), ["flux-web v1beta2", "web v1alpha1"]);

    let old = checkout
        .read("cluster/all.yaml")
        .replace("v1beta1", "v1.1.1");
    checkout.write("cluster/all.yaml", old);
    assert!(
        faults(&checkout)
            .iter()
            .any(|it| it.starts_with("flux-op "))
    );
    checkout.write("empty/kustomization.yaml", "resources: [");
    assert_has(
        &checkout.check(OFFLINE).exits(2).stdout,
        &["Kustomization flux-system/empty was not checked"],
    );
}

#[test]
fn values_come_from_a_generated_secret_and_a_target_path_overrules_inline_ones() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    write_scaler_chart(&checkout, "chart");
    checkout.write("cluster/apps.yaml", flux_kustomization("apps", "apps"));
    checkout.write("apps/kustomization.yaml", "namespace: shop\nresources: [release.yaml]\nsecretGenerator: [{name: v, files: [values.yaml], literals: [api=apps/v1beta1], options: {disableNameSuffixHash: true}}]");
    let mut release = helm_release("chart", "", ("GitRepository", "flux-system"));
    release["spec"]["valuesFrom"] = json!([{"kind": "Secret", "name": "v"}]);
    checkout.write("apps/release.yaml", &release);
    checkout.write(
        "apps/values.yaml",
        format!("api: apps/v1beta2\nlong: {}", "a".repeat(99)),
    );
    assert_eq!(faults(&checkout), ["op v1beta2"]);
    checkout.write(
        "apps/values.yaml",
        "api: ENC[AES256_GCM,data:YQ==,type:str]\nsops: {version: 3.9.0}",
    );
    assert_has(
        &checkout.check(OFFLINE).ok(),
        &["Some values of HelmRelease shop/op are encrypted"],
    );

    checkout.write("apps/values.yaml", "a: b");
    checkout.write(
        "chart/templates/a.yaml",
        autoscaler("{{ (index .Values.targets 0).api }}"),
    );
    release["spec"]["values"] = json!({"targets": [{"api": "apps/v1"}]});
    release["spec"]["valuesFrom"] = json!([{"kind": "Secret", "name": "v", "valuesKey": "api", "targetPath": "targets[0].api"}]);
    checkout.write("apps/release.yaml", &release);
    assert_eq!(faults(&checkout), ["web v1beta1"]);
}

#[test]
fn flux_applies_only_what_its_source_and_the_objects_allow() {
    let checkout = Checkout::with(&["kustomize"]);
    let named = |name: &str| autoscaler("apps/v1beta1").replace("web", name);
    let source = json!({"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository", "metadata": {"name": "flux-system", "namespace": "flux-system"}, "spec": {"ignore": "!kept.yaml"}});
    let apps = with(
        flux_kustomization("apps", "apps"),
        "spec|postBuild",
        json!({"substituteStrategy": "Always"}),
    );
    checkout.write("cluster/all.yaml", stream(&[source.clone(), apps]));
    checkout.write(".sourceignore", "kept.yaml\nout.yaml");
    checkout.write("apps/kept.yaml", named("${name:=kept}"));
    checkout.write("apps/out.yaml", named("out"));
    checkout.write(
        "apps/marked.yaml",
        format!("# +argocd:skip-file-rendering\n{}", named("marked")),
    );
    checkout.write(
        "apps/off.yaml",
        named("off\n  labels: {kustomize.toolkit.fluxcd.io/ssa: Ignore}")
            .replace("off", "unapplied"),
    );
    assert_eq!(faults(&checkout), ["kept v1beta1", "marked v1beta1"]);

    let others = [
        with(
            source,
            "spec|include",
            json!([{"repository": {"name": "shared"}}]),
        ),
        flux_kustomization("shared", "shared/apps"),
        json!({"apiVersion": "fluxcd.controlplane.io/v1", "kind": "ResourceSet", "metadata": {"name": "tenants"}}),
        json!({"apiVersion": "helm.cattle.io/v1", "kind": "HelmChart", "metadata": {"name": "traefik"}}),
    ];
    checkout.write("cluster/all.yaml", stream(&others));
    let named = [
        "shared: its GitRepository includes other",
        "Passed over ResourceSet tenants",
        "Passed over HelmChart traefik",
    ];
    assert_has(&checkout.check(OFFLINE).ok(), &named);
}

#[test]
fn each_release_of_helm_controller_has_its_own_crd_policy() {
    let checkout = Checkout::with(&["helm 3"]);
    let kinds = [
        crd(SHOP, "Cart", &["v1*", "v2"]),
        crd(SHOP, "Shelf", &["v1"]),
    ];
    let files = [
        ("crds/all.yaml", &*stream(&kinds)),
        (
            "templates/a.yaml",
            &stream(&operators::operator("2", &["carts", "shelfs"])),
        ),
    ];
    write_chart(&checkout, "chart", "2.0.0", &files);
    let group = "helm.toolkit.fluxcd.io";
    let object = |properties| json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": properties});
    let upgrade = object(json!({"serverSideApply": {"type": "string"}}));
    let schema = object(json!({"spec": object(json!({"upgrade": upgrade}))}));
    let recent = with(
        crd(group, "HelmRelease", &["v2"]),
        "spec|versions|0|schema|openAPIV3Schema",
        schema,
    );
    let check = |controller: &Value, upgrade: Value| {
        let version = controller["spec"]["versions"][0]["name"].as_str().unwrap();
        let release = helm_release("chart", "", ("GitRepository", "flux-system"));
        let release = with(release, "apiVersion", format!("{group}/{version}"));
        checkout.write("apps/release.yaml", with(release, "spec|upgrade", upgrade));
        checkout.write("../crds.yaml", stream(&[controller.clone(), cart_crd()]));
        checkout.check(&format!("{OFFLINE} --crds ../crds.yaml -o json"))
    };
    let behind = |run: Run| run.findings(&["/reference/kind"]);
    assert_eq!(
        behind(check(&crd(group, "HelmRelease", &["v2beta1"]), json!({}))),
        ["Cart", "Shelf"]
    );
    assert_eq!(
        behind(check(&crd(group, "HelmRelease", &["v2"]), json!({}))),
        ["Cart"]
    );
    assert_eq!(
        behind(check(&recent, json!({"serverSideApply": "disabled"}))),
        ["Cart"]
    );
    let doubt = "installed before helm-controller 1.5";
    assert_has(&check(&recent, json!({})).ok(), &[doubt]);
    assert!(
        !check(&recent, json!({"serverSideApply": "enabled"}))
            .ok()
            .contains(doubt)
    );
}
