//! Argo CD's ApplicationSets. Each Application renders an autoscaler that shows its name and one of its parameters.

use super::*;

const REPOSITORY: &str = "https://example.org/shop/fleet";

fn application_set(generator: Value, name: &str, api: &str) -> Value {
    let source = json!({"path": "chart", "helm": {"parameters": [{"name": "api", "value": api}]}});
    let template = application(name, source);
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": "all"},
        "spec": {"generators": [generator], "template": {"metadata": template["metadata"], "spec": template["spec"]}},
    })
}

fn go(set: Value) -> Value {
    with(set, "spec|goTemplate", true)
}

fn checkout() -> Checkout {
    let checkout = Checkout::with(&["helm 3"]);
    write_scaler_chart(&checkout, "chart");
    checkout
}

fn made_by(checkout: &Checkout, set: Value) -> Vec<String> {
    checkout.write("argo/set.yaml", set);
    faults(checkout)
}

fn cluster_secret(name: &str, environment: &str) -> Value {
    let labels = json!({"argocd.argoproj.io/secret-type": "cluster", "environment": environment});
    let secret = with(
        plain("Secret", &format!("secret-{name}")),
        "metadata|labels",
        labels,
    );
    with(
        secret,
        "stringData",
        json!({"name": name, "server": format!("https://{name}.example.org")}),
    )
}

/// Gives each cluster but those for development v1beta1, and those for production v1beta2.
fn set_for_clusters() -> Value {
    let expression = json!({"key": "environment", "operator": "NotIn", "values": ["dev"]});
    let generators = json!([
        {"clusters": {"selector": {"matchExpressions": [expression]}, "values": {"api": "apps/v1beta1", "id": "on-{{name}}"}}},
        {"clusters": {"selector": {"matchLabels": {"environment": "prod"}}, "values": {"api": "apps/v1beta2"}}},
    ]);
    let merge = json!({"merge": {"mergeKeys": ["server"], "generators": generators}});
    application_set(merge, "{{values.id}}", "{{ values.api }}")
}

#[test]
fn a_list_is_expanded_in_both_syntaxes_with_its_selector_and_its_patch() {
    let checkout = checkout();
    let elements = json!([{"site": "a", "values": {"api": "apps/v1beta1"}}, {"site": "b", "values": {"api": "apps/v1beta2"}}]);
    let list = json!({"list": {"elements": elements}, "selector": {"matchLabels": {"values.api": "apps/v1beta2"}}});
    assert_eq!(
        made_by(
            &checkout,
            application_set(list, "{{site}}", "{{values.api}}")
        ),
        ["b v1beta2"]
    );

    let own = json!({"metadata": {"name": "{{ .site | normalize }}-{{ slugify 9 .site }}-{{ .site | slugify 9 false }}"}, "spec": {"project": ""}});
    let list = json!({"list": {"elementsYaml": "[{site: 'Big_Shop.East', old: true}, {site: b}]", "template": own}});
    let mut set = go(application_set(
        list,
        "unused",
        r#"{{ dig "normalize" "apps/v1" . }}"#,
    ));
    set["spec"]["templatePatch"] = "{{ if .old }}\nspec: {source: {helm: {parameters: [{name: api, value: apps/v1beta1}]}}}\n{{ end }}".into();
    for helm in ["helm 3", "helm 4"] {
        checkout.use_programs(&[helm]);
        assert_eq!(
            made_by(&checkout, set.clone()),
            ["big-shop.east-big-shop-big-shop v1beta1"]
        );
        checkout.write(
            "argo/set.yaml",
            with(set.clone(), "spec|templatePatch", "{{ if }}"),
        );
        assert_has(
            &checkout.check(OFFLINE).exits(2).stdout,
            &["ApplicationSet all was not checked: its Go template fails"],
        );
    }
}

#[test]
fn a_matrix_of_folders_and_files_passes_parameters_on() {
    let checkout = checkout();
    checkout.write(
        "sites/east/deep/config.json",
        json!({"target": {"version": "v1beta1"}}),
    );
    checkout.write(
        "sites/west/config.json",
        json!([{"target": {"version": "v1beta2"}}]),
    );
    checkout.write(
        "sites/old/config.json",
        json!({"target": {"version": "v1alpha1"}}),
    );
    checkout.write(
        "sites/.hidden/config.json",
        json!({"target": {"version": "v1alpha2"}}),
    );
    let matrix = |folder: &str, version: &str| {
        let folders = json!([{"path": "sites/old", "exclude": true}, {"path": "sites/*"}]);
        json!({"matrix": {"generators": [
            {"git": {"repoURL": REPOSITORY, "directories": folders, "pathParamPrefix": "site"}},
            {"git": {"repoURL": REPOSITORY, "files": [{"path": format!("{folder}/*.json")}], "values": {"api": format!("apps/{version}")}}},
        ]}})
    };
    let expected = ["east-deep v1beta1", "west-west v1beta2"];
    let generator = matrix("{{site.path}}", "{{target.version}}");
    let set = application_set(
        generator,
        "{{site.path[1]}}-{{path.basename}}",
        "{{values.api}}",
    );
    assert_eq!(made_by(&checkout, set), expected);
    let generator = matrix("{{ .site.path.path }}", "{{ .target.version }}");
    let set = application_set(
        generator,
        "{{ index .site.path.segments 1 }}-{{ .path.basename }}",
        "{{ .values.api }}",
    );
    assert_eq!(made_by(&checkout, go(set)), expected);
}

#[test]
fn clusters_come_from_secrets_and_the_config_file_and_a_remote_generator_is_named() {
    let checkout = checkout();
    let mut set = set_for_clusters();
    checkout.write("argo/set.yaml", &set);
    assert_has(
        &checkout.check(OFFLINE).ok(),
        &[
            "it selects clusters, and none is known",
            "1 unrendered release",
        ],
    );

    checkout.write(
        "secrets/all.yaml",
        stream(&[cluster_secret("a", "prod"), cluster_secret("b", "dev")]),
    );
    checkout.write(
        ".gvkguard.yaml",
        "version: 1\ncheck: {clusters: [{name: c}, {name: d, labels: {environment: prod}}]}",
    );
    set["spec"]["generators"]
        .as_array_mut()
        .unwrap()
        .push(json!({"pullRequest": {"github": {}}}));
    assert_eq!(
        made_by(&checkout, set),
        ["on-a v1beta2", "on-c v1beta1", "on-d v1beta2"]
    );
    let run = checkout.check(&format!("{OFFLINE} --strict")).exits(2);
    assert_has(
        &run.stdout,
        &["its pullRequest generator needs a remote service"],
    );
}

#[test]
fn clusters_come_from_a_live_cluster() {
    let (plane, checkout) = (Plane::start(), checkout());
    plane.install(&[crd("argoproj.io", "ApplicationSet", &["v1alpha1"])]);
    plane
        .kubectl_with("apply -f -", cluster_secret("live", "prod"))
        .ok();
    checkout.write("argo/set.yaml", set_for_clusters());
    let run = checkout.check(&format!(
        "--render . -o json --kubeconfig {}",
        plane.file("kubeconfig")
    ));
    assert_eq!(
        run.findings(&["/holder/name", "/reference/version"]),
        ["on-live v1beta2"]
    );
}

#[test]
fn a_chart_that_an_application_set_in_another_chart_applies_is_not_judged_as_plain_helms() {
    let checkout = Checkout::with(&["helm 3"]);
    let files = [
        (
            "crds/carts.yaml",
            &*cart_crd_with(&["size", "colour"]).to_string(),
        ),
        (
            "templates/a.yaml",
            &cart("a", json!({"colour": "red"})).to_string(),
        ),
    ];
    write_chart(&checkout, "system/shop", "2.0.0", &files);
    let sets = crd("argoproj.io", "ApplicationSet", &["v1alpha1"]);
    let flags = cluster_with(&checkout, &[cart_crd_with(&["size"]), sets]);
    checkout.check(&flags).exits(1);

    let git = json!({"git": {"repoURL": REPOSITORY, "directories": [{"path": "system/*"}]}});
    let set = application_set(git, "{{path.basename}}", "");
    let values =
        json!({"set": with(set, "spec|template|spec|source|path", "{{path}}")}).to_string();
    let files = [
        ("templates/set.yaml", "{{ toYaml .Values.set }}"),
        ("values.yaml", &*values),
    ];
    write_chart(&checkout, "system/argo", "1.0.0", &files);
    let run = checkout.check(&flags).exits(0);
    assert_eq!(
        summary(&run, &["renderings", "complete", "warnings"]),
        json!([2, true, 0])
    );

    checkout.write("system/argo/Chart.yaml", "apiVersion: v2\nname: argo\nversion: 1.0.0\ndependencies: [{name: apps, version: 1.0.0, repository: 'http://127.0.0.1:0'}]");
    assert_has(
        &checkout.check(&flags).ok(),
        &["crds/ of system/shop were counted as applied"],
    );
    checkout.check(&format!("{flags} --helm upgrade")).exits(1);
}
