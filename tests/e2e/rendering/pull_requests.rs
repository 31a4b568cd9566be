//! `--base`, which judges a change and not the whole repository.

use super::*;

const AGAINST_HEAD: &str = "--render . --base HEAD";

fn reasons(checkout: &Checkout, flags: &str) -> Vec<String> {
    let run = checkout.check(&format!("{AGAINST_HEAD} {flags} -o json"));
    assert!(run.status < 2, "{run:?}");
    run.findings(&["/severity", "/reason"])
}

fn pruning(name: &str, path: &str) -> Value {
    with(flux_kustomization(name, path), "spec|prune", true)
}

#[test]
fn only_new_findings_fail_and_the_checkout_is_not_touched() {
    let checkout = Checkout::with(&["kustomize", "git"]);
    checkout.write("apps/old.yaml", autoscaler("extensions/v1beta1"));
    checkout.write("apps/cart.yaml", cart_at("v1"));
    checkout.write("broken/kustomization.yaml", "resources: [missing.yaml]");
    checkout.write(".gitattributes", "*.yaml export-ignore filter=mark");
    checkout.commit();
    let mark = checkout.beside("ran");
    checkout.git(&format!(
        "config filter.mark.smudge 'echo > {}'",
        mark.display()
    ));

    fs::remove_file(checkout.path("apps/old.yaml")).unwrap();
    checkout.write(
        "apps/moved.yaml",
        format!("\n\n{}", autoscaler("extensions/v1beta1")),
    );
    let state = || {
        (
            checkout.git("status --short"),
            fs::read(checkout.path(".git/index")).unwrap(),
        )
    };
    let before = state();
    let told = [
        "Not shown: 1 finding that the base has too",
        "1 item that the base fails on too",
        "The base stands for the cluster",
    ];
    assert_has(&checkout.check(AGAINST_HEAD).ok(), &told);
    assert!(state() == before && !mark.exists());
    checkout.check(&format!("{AGAINST_HEAD} --strict")).exits(2);

    let more: Vec<String> = (0..30)
        .map(|n| autoscaler("extensions/v1beta1").replace("web", &format!("new-{n}")))
        .collect();
    checkout.write("apps/new.yaml", more.join("---\n"));
    let run = checkout.check("--render apps --base HEAD -o json").exits(1);
    assert_eq!(
        summary(&run, &["errors", "standingFindings"]),
        json!([30, 1])
    );
    let comment = checkout
        .check(&format!("{AGAINST_HEAD} -o markdown"))
        .exits(1)
        .stdout;
    assert_has(
        &comment,
        &["new-9, spec.scaleTargetRef", "- and 20 more", "<details>"],
    );
    assert_eq!(comment.matches("### error").count(), 1);

    checkout.write(
        "broken/kustomization.yaml",
        "resources: [missing.yaml]\nnamespace: new",
    );
    checkout.check(AGAINST_HEAD).exits(2);
    assert_has(
        &checkout.check("--render . --base nowhere").exits(2).stderr,
        &["no such commit; fetch it first"],
    );
}

#[test]
fn a_bump_that_leaves_crds_behind_fails_with_no_cluster() {
    let checkout = Checkout::with(&["helm 3", "git"]);
    let repository = publish_operator(&checkout);
    let source = json!({"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "HelmRepository", "metadata": {"name": "charts", "namespace": "shop"}, "spec": {"url": repository.url}});
    let release = |version| helm_release("app", version, ("HelmRepository", "charts"));
    checkout.write("apps/source.yaml", source);
    checkout.write("apps/release.yaml", release("1.0.0"));
    checkout.commit();
    checkout.write("apps/release.yaml", release("2.0.0"));
    checkout
        .check("--render . --network --kube-version 1.34")
        .ok();
    assert_has(
        &checkout.check(AGAINST_HEAD).ok(),
        &["Passed over HelmRelease shop/op at the base"],
    );
    assert_eq!(reasons(&checkout, "--network"), ["error crd-outdated"]);
    checkout.write(
        "apps/release.yaml",
        with(release("2.0.0"), "spec|upgrade|crds", "CreateReplace"),
    );
    assert!(reasons(&checkout, "").is_empty());
}

#[test]
fn a_crd_may_not_drop_what_is_used_and_each_cluster_has_its_own_base() {
    let checkout = Checkout::with(&["kustomize", "git"]);
    for (name, fields) in [
        ("prod", &["size"][..]),
        ("staging", &["size", "a", "b", "c"]),
    ] {
        let all = [
            pruning("crds", &format!("{name}/crds")),
            pruning("apps", "apps"),
        ];
        checkout.write(&format!("clusters/{name}/all.yaml"), stream(&all));
        checkout.write(&format!("{name}/crds/carts.yaml"), cart_crd_with(fields));
    }
    checkout.write("apps/cart.yaml", cart("a", json!({"size": "big"})));
    checkout.commit();
    let with_crd = |crd: Value| {
        checkout.write("prod/crds/carts.yaml", crd);
        reasons(&checkout, "")
    };
    assert!(with_crd(cart_crd_with(&["size", "a"])).is_empty());
    assert!(with_crd(cart_crd_with(&["a"])).contains(&"error unknown-field".into()));
    assert!(
        with_crd(crd(SHOP, "Cart", &["-v1", "v2"])).contains(&"error version-not-served".into())
    );
    checkout.write("prod/crds/carts.yaml", crd(SHOP, "Cart", &["v2"]));
    assert_has(
        &checkout.check(AGAINST_HEAD).exits(1).stdout,
        &["storedVersions"],
    );
}

#[test]
fn a_crd_that_flux_would_prune_fails_unless_it_is_kept_or_moves() {
    let checkout = Checkout::with(&["kustomize", "helm 3", "git"]);
    let own = pruning("flux-system", "cluster");
    let all = [
        own.clone(),
        pruning("crds", "crds"),
        pruning("apps", "apps"),
    ];
    let shelves = crd(SHOP, "Shelf", &["v1"]).to_string();
    write_chart(
        &checkout,
        "chart",
        "1.0.0",
        &[("templates/crd.yaml", &shelves)],
    );
    checkout.write("cluster/all.yaml", stream(&all));
    checkout.write("crds/carts.yaml", cart_crd());
    checkout.write(
        "apps/release.yaml",
        helm_release("chart", "", ("GitRepository", "flux-system")),
    );
    checkout.commit();
    let after = |files: &[(&str, String)]| {
        checkout.git("checkout --quiet -- .");
        checkout.git("clean --quiet -fd");
        files
            .iter()
            .for_each(|(name, text)| checkout.write(name, text));
        reasons(&checkout, "")
    };
    let deleted = ["error crd-deleted"];
    let emptied = ("crds/carts.yaml", String::new());
    assert_eq!(
        after(&[("chart/templates/crd.yaml", String::new())]),
        deleted
    );
    assert!(after(&[emptied.clone(), ("apps/carts.yaml", cart_crd().to_string())]).is_empty());
    let gentle = [
        own.clone(),
        flux_kustomization("crds", "crds"),
        all[2].clone(),
    ];
    assert!(after(&[emptied.clone(), ("cluster/all.yaml", stream(&gentle))]).is_empty());
    assert_eq!(
        after(&[
            emptied.clone(),
            ("cluster/all.yaml", stream(&[own, all[2].clone()]))
        ]),
        deleted
    );
    assert_eq!(
        after(&[
            ("apps/release.yaml", String::new()),
            ("chart/templates/crd.yaml", String::new())
        ]),
        deleted
    );
    assert_eq!(after(std::slice::from_ref(&emptied)), deleted);
    assert_has(
        &checkout.check(AGAINST_HEAD).stdout,
        &["`kustomize.toolkit.fluxcd.io/prune: disabled`"],
    );

    checkout.write(
        "crds/carts.yaml",
        with(
            cart_crd(),
            "metadata|annotations|kustomize.toolkit.fluxcd.io/prune",
            "disabled",
        ),
    );
    checkout.commit();
    assert!(after(&[emptied]).is_empty());
}
