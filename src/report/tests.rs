//! What people read. The snapshots are beside this file.

use super::{
    Gap, GapCause, Location, Replacement,
    coverage::{Coverage, Skipped},
    output::{Format, Report},
};
use crate::testing::{Write, cart};

fn as_kubectl_prints(object: &str) -> String {
    let outcome = Write::default().outcome(object);
    outcome
        .warning_lines()
        .iter()
        .map(|line| format!("Warning: {line}\n"))
        .chain(outcome.denial())
        .collect()
}

fn deployment(requires: &str, image: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web, namespace: shop, annotations: {{gvkguard.io/requires: '{requires}'}}}},
          spec: {{template: {{spec: {{containers: [{{image: '{image}'}}]}}}}}}}}"
    )
}

#[test]
fn each_slip_gets_its_own_advice() {
    let spec = "{
        groupCore: {group: core, kind: Secret, name: x},
        versionInGroup: {group: cert-manager.io/v1, kind: Issuer, name: x},
        missingGroup: {apiVersion: v1, kind: Deployment, name: x},
        missingVersion: {apiVersion: apps, kind: Deployment, name: x},
        lowerCase: {apiVersion: apps/v1, kind: deployment, name: x},
        plural: {apiVersion: apps/v1, kind: deployments, name: x},
        typoInKind: {apiVersion: shop.example.org/v1beta1, kind: Vuocher, name: x},
        typoInGroup: {apiVersion: certmanager.io/v1, kind: Issuer, name: x},
        otherGroup: {apiVersion: serving.knative.dev/v1, kind: Service, name: x},
        moved: {apiVersion: extensions/v1beta1, kind: Ingress, name: x},
        removed: {group: batch, version: v1beta1, resource: cronjobs},
        removedForGood: {apiVersion: policy/v1beta1, kind: PodSecurityPolicy, name: x},
        notServed: {apiVersion: shop.example.org/v1alpha1, kind: Voucher, name: x},
        ahead: {apiVersion: shop.example.org/v1, kind: Voucher, name: x},
        noGroup: {apiVersion: gone.example.org/v1, kind: Thing, name: x},
        noKind: {apiVersion: shop.example.org/v1, kind: Warehouse, name: x},
        refused: {apiVersion: broken.example.org/v1, kind: Crate, name: x},
        future: {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy, name: x},
        switchedOff: {apiVersion: resource.k8s.io/v1beta2, kind: DeviceClass, name: x},
        deprecated: {apiVersion: shop.example.org/v1alpha2, kind: Voucher, name: x},
        unknown: {apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, name: x}}";
    insta::assert_snapshot!(as_kubectl_prints(&cart("", spec)));
}

#[test]
fn a_requirement_is_never_told_to_name_another_version() {
    let requires = "shop.example.org/v1/Voucher shop.example.org/v1alpha1/Voucher shop.example.org/v1/Till \
                    shop.example.org/v1/Shelf shop.example.org/v2 policy/v1beta1/PodDisruptionBudget a/b/c/d";
    insta::assert_snapshot!(as_kubectl_prints(&deployment(
        requires,
        "kedacore/keda:2.8.0"
    )));
}

#[test]
fn an_autoscaler_is_told_what_it_can_scale() {
    let autoscaler = |target| {
        format!(
            "{{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {{name: web}}, spec: {{scaleTargetRef: {target}}}}}"
        )
    };
    let targets = [
        "{apiVersion: apps/v1, kind: DaemonSet}",
        "{apiVersion: apps/v1beta2, kind: Deployment}",
        "{kind: Deployment}",
    ];
    insta::assert_snapshot!(
        targets
            .map(|target| as_kubectl_prints(&autoscaler(target)))
            .join("\n-----\n")
    );
}

#[test]
fn many_findings_are_cut_to_what_kubectl_shows() {
    let references: Vec<String> = (0..500)
        .map(|n| {
            format!(
                "{{apiVersion: gone{n}.example.org/v1, kind: {}, name: x}}",
                "K".repeat(300)
            )
        })
        .collect();
    let list = references.join(",");
    let outcome =
        Write::default().outcome(&cart("", &format!("{{refs: [{list}], match: [{list}]}}")));
    let (denial, warnings) = (outcome.denial().unwrap(), outcome.warning_lines());
    assert!(
        denial.contains("spec.refs[19]")
            && !denial.contains("spec.refs[20]")
            && denial.contains("and 480 more"),
        "{denial}"
    );
    assert!(warnings.concat().chars().count() < 4096);
    assert_eq!(
        warnings.last().unwrap(),
        "gvkguard: ... and 485 more warnings."
    );
}

#[test]
fn text_from_the_object_stays_text() {
    let printed = as_kubectl_prints(
        &deployment("", "x")
            .replace("name: web", "name: immutable")
            .replace("''", "\"\\e[2J\\u202e\""),
    );
    assert!(
        printed.contains(r"\u{1b}[2J\u{202e}") && printed.contains(r"shop/immut\u0061ble"),
        "{printed}"
    );
}

#[test]
fn every_format_shows_findings_and_gaps() {
    let outcome = Write::default().outcome(&cart(
        "",
        "{\"<a>&%\\n\": {apiVersion: batch/v1beta1, kind: CronJob}, b: {group: core, kind: Pod, name: x}}",
    ));
    let at = |line| {
        Some(Location {
            file: "a b,c.yaml".into(),
            line,
            column: 13,
            excerpt: "apiVersion: batch/v1beta1".into(),
            is_stand_in: false,
            marked: (12, 25),
        })
    };
    let mut entries: Vec<_> = outcome
        .denials
        .into_iter()
        .chain(outcome.warnings)
        .collect();
    entries[0].location = at(7);
    entries[0].replacements = vec![Replacement {
        bytes: 20..33,
        line: 7,
        column: 3,
        text: "batch/v1".into(),
    }];
    let gaps = vec![Gap {
        cluster: None,
        what: "a b,c.yaml:9".into(),
        cause: GapCause::Failed("it is broken".into()),
        fix: "Mend it.".into(),
        location: at(9),
    }];
    let report = Report {
        entries,
        gaps,
        notes: vec!["A note.".into()],
        objects: 1,
        coverage: Some(Coverage {
            files: 1,
            skipped: ["a", "b"]
                .map(|name| Skipped::file(name, "it is no manifest"))
                .into(),
            ..Coverage::default()
        }),
        ..Report::default()
    };
    assert_eq!(report.exit_status(), 2);
    for name in <Format as strum::VariantNames>::VARIANTS {
        let format: Format = name.parse().unwrap();
        let mut out = Vec::new();
        report.write(format, &Default::default(), &mut out).unwrap();
        let text = String::from_utf8(out)
            .unwrap()
            .replace(concat!('"', env!("CARGO_PKG_VERSION"), '"'), "\"VERSION\"");
        insta::assert_snapshot!(format!("{format:?}").to_lowercase(), text);
    }
}
