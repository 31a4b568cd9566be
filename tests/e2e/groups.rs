//! gvkguard keeps its webhook's list of groups in step with the CRDs, and nobody fights over it.

use serde_json::Value;

use crate::support::{objects::*, *};

fn configuration(plane: &Plane) -> Value {
    plane
        .kubectl("get validatingwebhookconfiguration gvkguard -o json")
        .json()
}

fn has_list_of_groups(plane: &Plane) -> bool {
    let configuration = configuration(plane).to_string();
    configuration.contains("custom-resources.gvkguard.io")
}

fn await_groups(plane: &Plane, groups: &[&str]) {
    wait_for(&format!("the groups {groups:?}"), || {
        let listed = &configuration(plane)["webhooks"][3]["rules"][0]["apiGroups"];
        listed.as_array().cloned().unwrap_or_default() == groups
    });
}

fn await_denial_by(plane: &Plane, webhook: &str) {
    wait_for(&format!("a denial by {webhook}"), || {
        // A create would be held for two seconds while the CRD is new.
        let cart = cart_to("a", "batch/v1beta1", "CronJob");
        let apply = format!("{}?fieldManager=test&dryRun=All", path(&cart));
        let said = plane.request("PATCH", &apply, &cart.to_string()).said();
        said.contains(&format!("\"{webhook}.gvkguard.io\" denied"))
    });
}

fn values_for(plane: &Plane, guard: &Guard) -> String {
    format!(
        "--set webhook.url={},certificates.mode=secret,certificates.secretName=x --set-file certificates.caBundle={}",
        guard.url,
        plane.file("ca.crt")
    )
}

#[test]
fn the_groups_follow_the_crds_on_new_servers_and_old_and_no_apply_undoes_that() {
    for (version, apply) in [("", "--server-side"), ("1.25", "")] {
        let plane = Plane::start_with(version, &[]);
        let guards = [(); 2].map(|()| Guard::start(&plane, &plane.file("kubeconfig"), &[]));
        let rendered = plane.render_webhooks(&guards[0].url, &values_for(&plane, &guards[0]));
        plane
            .kubectl_with(&format!("apply {apply} -f -"), &rendered)
            .ok();

        // The chart lists the second group itself, since it has rules.
        let brief = crd("brief.example.org", "Thing", &["v1"]);
        plane.install(&[
            cart_crd(),
            crd("cert-manager.io", "Issuer", &["v1"]),
            brief.clone(),
        ]);
        await_groups(&plane, &["brief.example.org", SHOP]);
        await_denial_by(&plane, "custom-resources");
        plane.kubectl_with("delete -f -", brief).ok();
        await_groups(&plane, &[SHOP]);

        // Flux applies on the server's side, and Argo CD on the client's.
        let before = configuration(&plane);
        plane
            .kubectl_with(&format!("diff {apply} -f -"), &rendered)
            .ok();
        plane
            .kubectl_with(&format!("apply {apply} -f -"), &rendered)
            .ok();
        assert_eq!(configuration(&plane), before);

        plane.kubectl_with("replace -f -", &rendered).ok();
        await_groups(&plane, &[SHOP]);
    }
}

#[test]
fn helm_upgrades_from_the_wildcard_to_the_list_and_goes_back_without_a_conflict() {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    plane.kubectl("create namespace guard").ok();
    for major in ["3", "4"] {
        let helm = |command: &str| plane.helm(major, &format!("{command} -n guard")).ok();
        let upgrade = "upgrade gvkguard manifests/chart --reuse-values";
        let certificates =
            "--set certificates.mode=secret,certificates.secretName=x,certificates.caBundle=x";
        helm(&format!(
            "install gvkguard manifests/chart {certificates} --set webhook.wildcard=true"
        ));
        helm(&format!("{upgrade} --set webhook.wildcard=false"));

        // With the chart's own rights.
        let guard = Guard::start(&plane, &plane.kubeconfig_of("guard", "gvkguard"), &[]);
        await_groups(&plane, &[SHOP]);
        helm(&format!("{upgrade} {}", values_for(&plane, &guard)));
        await_denial_by(&plane, "custom-resources");
        let before = configuration(&plane)["metadata"]["generation"].take();
        helm(upgrade);
        assert_eq!(configuration(&plane)["metadata"]["generation"], before);

        helm(&format!("{upgrade} --set webhook.wildcard=true"));
        await_denial_by(&plane, "objects");
        assert!(!has_list_of_groups(&plane));
        helm("rollback gvkguard");
        await_denial_by(&plane, "custom-resources");
        helm("rollback gvkguard 1");
        assert!(!has_list_of_groups(&plane));
        helm("uninstall gvkguard");
    }
}
