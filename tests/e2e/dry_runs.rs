//! A dry run of a bundle passes where its real apply would.

use crate::support::{objects::*, *};

#[test]
fn the_crds_of_a_dry_run_count_for_that_users_dry_runs_alone() {
    for version in ["", "1.25"] {
        let plane = Plane::start_with(version, &[]);
        let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
        plane.register(&guard, "");
        plane.install(&[crd(SHOP, "Till", &["v1"])]);
        for (n, command) in [
            "apply --dry-run=server",
            "apply --server-side --force-conflicts --dry-run=server",
            "diff",
        ]
        .into_iter()
        .enumerate()
        {
            let (group, new_version) = (format!("g{n}.example.org"), format!("v{}", n + 2));
            let operator = deployment("op", &format!("{group}/v1/Thing {SHOP}/{new_version}/Till"));
            let bundle = [
                crd(&group, "Thing", &["v1"]),
                crd(SHOP, "Till", &["v1*", &new_version]),
                operator.clone(),
            ];
            plane
                .kubectl_with(&format!("{command} -f -"), &operator)
                .denied();

            // kubectl diff exits with 1 if there is a difference.
            let rehearsal = plane
                .kubectl_with(&format!("{command} -f -"), stream(&bundle))
                .exits((command == "diff").into());
            assert!(!rehearsal.stderr.contains("gvkguard"), "{rehearsal:?}");
            plane.kubectl_with("apply -f -", &operator).denied();
            plane
                .kubectl_with(
                    &format!("{command} --as bob --as-group system:masters -f -"),
                    &operator,
                )
                .denied();
        }
    }
}

#[test]
fn argo_cds_diff_passes_on_a_replica_that_never_saw_the_crd() {
    let (plane, _guard) = Plane::guarded(&[]);
    plane.install(&[cart_crd()]);
    let as_argo =
        "--as system:serviceaccount:argocd:argocd-application-controller --as-group system:masters";
    let operator = deployment("op", "shop.example.org/v1/Till");
    plane
        .kubectl_with(
            &format!("apply --server-side --dry-run=server {as_argo} -f -"),
            &operator,
        )
        .ok();
    plane
        .kubectl_with(&format!("apply --server-side {as_argo} -f -"), &operator)
        .denied();
}
