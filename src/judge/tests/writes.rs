//! The write of one object.

use jiff::civil::date;
use serde_json::{Value, json};

use crate::{
    api::Api,
    catalog::suggest::suggest,
    judge::{
        Allowance::*,
        Config, Freshness, RequestContext, Stage,
        Verdict::{self, *},
    },
    testing::{Write, cart, catalog, outcome},
};

const ABSENT: &str = "{ref: {apiVersion: gone.example.org/v1, kind: Thing, name: x}}";
const REMOVED: &str = "{ref: {apiVersion: batch/v1beta1, kind: CronJob, name: x}}";
const OWNER: &str = "ownerReferences: [{apiVersion: gone.example.org/v1, kind: Thing, name: x}]";

fn by(user: &str) -> Write<'_> {
    Write {
        context: RequestContext {
            user,
            namespace: "shop",
            today: date(2030, 1, 31),
            ..Default::default()
        },
        ..Default::default()
    }
}

#[test]
fn shapes_get_their_roles() {
    let config = Config::standard().unwrap();
    let table: &[(&str, &[Verdict])] = &[
        (
            "{a: {apiVersion: gone.example.org/v1, kind: T, name: x}}",
            &[Deny],
        ),
        (
            "{a: {apiVersion: gone.example.org/v1, resource: ts, name: x}}",
            &[Deny],
        ),
        ("{a: {apiVersion: gone.example.org/v1, kind: T}}", &[Warn]),
        ("{a: {apiVersion: batch/v1beta1, kind: CronJob}}", &[Deny]),
        (
            "{a: {apiVersion: gone.example.org/v1, kind: NetworkConfig}}",
            &[],
        ),
        (
            "{a: {apiVersion: gone.example.org/v1, kind: T, metadata: {name: x}}}",
            &[Warn],
        ),
        (
            "{a: {apiVersion: shop.example.org/v1, kind: CartConfig}}",
            &[Warn],
        ),
        (
            "{a: {apiGroup: gone.example.org, kind: T, name: x}}",
            &[Deny],
        ),
        (
            "{a: {group: '', version: v1, kind: Secrte, name: x}}",
            &[Deny],
        ),
        (
            "{a: {apiVersion: apps, kind: Deployment, name: x}}",
            &[Deny],
        ),
        (
            "{a: {apiVersion: gone.example.org/v1, kind: T, name: x, labelSelector: {}}}",
            &[Deny],
        ),
        (
            "{dispatch: {apiVersion: gone.example.org/v1, kind: T, name: x}}",
            &[Deny],
        ),
        (
            "{a: {apiVersion: broken.example.org/v1, kind: Crate, name: x}}",
            &[Deny],
        ),
        ("{a: {apiGroup: gone.example.org, kind: T}}", &[Warn]),
        (
            "{resourceSelectors: [{apiVersion: gone.example.org/v1, kind: T}]}",
            &[Warn],
        ),
        (
            "{excluded_kinds: {b: {apiVersion: gone.example.org/v1, kind: T}}}",
            &[Warn],
        ),
        (
            "{a: {apiVersion: gone.example.org/v1, kind: T, options: {}}}",
            &[],
        ),
        (
            "{a: {apiVersion: v1, kind: Pod, spec: {r: {apiVersion: gone.example.org/v1, kind: T}}}}",
            &[Warn],
        ),
        (
            "{a: {apiVersion: '{{v}}', kind: T, spec: {r: {apiVersion: gone.example.org/v1, kind: T}}}}",
            &[Warn],
        ),
        (
            "{kubeconfigRef: {name: x}, a: {apiVersion: gone.example.org/v1, kind: T}}",
            &[Warn],
        ),
        (
            "{apis: {owned: [{group: gone.example.org, version: v1, kind: T, name: ts}]}}",
            &[Warn],
        ),
        (
            "{allowedKinds: [{apiVersion: gone.example.org/v1, kind: T}]}",
            &[Warn],
        ),
        ("{a: {group: core, kind: Secret, name: x}}", &[Warn]),
        ("{a: {group: billing, kind: Fast, name: x}}", &[Warn]),
        (
            "{a: {apiVersion: shop.example.org/v1alpha2, kind: Voucher}}",
            &[Warn],
        ),
        (
            "{a: {apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics}}",
            &[Warn],
        ),
        (
            "{a: {apiGroups: [gone.example.org, batch], kinds: [Job, T]}}",
            &[Warn],
        ),
        ("{a: {apiVersion: new.example.org/v1, kind: Crate}}", &[]),
        (
            "{a: {apiGroup: apps, apiVersion: v1, kind: Deployment, name: x}}",
            &[],
        ),
        ("{a: {group: '', version: v1, resource: pods/log}}", &[]),
        (
            "{a: {group: org.apache.kafka, version: 3.7.0, kind: Jar}}",
            &[],
        ),
        ("{a: {group: wheel, kind: file, name: x}}", &[]),
        ("{a: {group: default, kind: service, name: x}}", &[]),
        ("{a: {apiVersion: '1.0', kind: Report}}", &[]),
        (
            "{a: {apiVersion: Microsoft.Storage/2023-01-01-preview, kind: Service}}",
            &[],
        ),
        (
            "{a: {apiGroup: rbac.authorization.k8s.io, kind: User, name: x}}",
            &[],
        ),
        (
            "{a: {apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}}",
            &[],
        ),
        (
            "{podLabels: {group: a.example.org, version: v1, kind: Web}}",
            &[],
        ),
        (
            "{values: {a: {apiVersion: gone.example.org/v1, kind: T}}}",
            &[],
        ),
        (
            "{a: {status: {apiVersion: gone.example.org/v1, kind: T}}}",
            &[],
        ),
        (
            "{a: {apiVersion: 1, kind: [T]}, b: {apiVersion: {}, kind: T}, c: [[{group: true, kind: T, name: x}]]}",
            &[],
        ),
    ];
    for (spec, expected) in table {
        let outcome = outcome(&config, &catalog(), &cart("", spec), &Write::default());
        let verdicts: Vec<_> = outcome
            .denials
            .iter()
            .chain(&outcome.warnings)
            .map(|entry| entry.verdict)
            .collect();
        assert_eq!(verdicts, *expected, "{spec}");
    }
}

#[test]
fn an_object_that_is_being_deleted_is_always_allowed() {
    assert_eq!(
        by("ann").verdicts(&cart("deletionTimestamp: '2030-01-01T00:00:00Z'", ABSENT)),
        []
    );
}

#[test]
fn an_old_fault_warns_wherever_it_moves_and_a_new_one_denies() {
    let old = cart("annotations: {gvkguard.io/ignore: '*'}", ABSENT);
    let update = Write {
        old: Some(&old),
        ..by("ann")
    };
    assert_eq!(
        update.verdicts(&cart("", &format!("{{moved: {ABSENT}, new: {REMOVED}}}"))),
        [Deny, Allowed(SoBefore)]
    );
}

#[test]
fn an_old_warning_does_not_excuse_a_denial() {
    let old = cart("", &format!("{{match: {ABSENT}}}"));
    assert_eq!(
        Write {
            old: Some(&old),
            ..by("ann")
        }
        .verdicts(&cart("", ABSENT)),
        [Deny]
    );
}

#[test]
fn a_controller_is_not_stopped_for_what_it_owns() {
    let controlled = "ownerReferences: [{apiVersion: v1, kind: Pod, name: x, controller: true}]";
    let controller = by("system:serviceaccount:shop:operator");
    assert_eq!(
        controller.verdicts(&cart(OWNER, REMOVED)),
        [Deny, Allowed(NobodyCouldAct)]
    );
    assert_eq!(
        controller.verdicts(&cart(controlled, REMOVED)),
        [Allowed(NobodyCouldAct)]
    );
    assert_eq!(
        by("system:admin").verdicts(&cart(controlled, REMOVED)),
        [Deny]
    );
    assert_eq!(by("ann").verdicts(&cart(OWNER, "{}")), [Deny]);
}

#[test]
fn the_ignore_annotation_drops_what_it_matches() {
    let ignoring = |value| {
        cart(
            &format!("annotations: {{gvkguard.io/ignore: '{value}'}}"),
            ABSENT,
        )
    };
    for value in [
        "*",
        "gone.example.org/v1",
        "gone.example.org/Thing",
        "v1/Pod gone.example.org/v1/Thing",
    ] {
        assert_eq!(by("ann").verdicts(&ignoring(value)), [], "{value}");
    }
    assert_eq!(by("ann").verdicts(&ignoring("gone.example.org/v2")), [Deny]);
    assert_eq!(by("ann").verdicts(&ignoring("nonsense")), [Deny, Warn]);
    assert_eq!(
        Write {
            config: "allowOverrides: false",
            ..by("ann")
        }
        .verdicts(&ignoring("*")),
        [Deny]
    );
}

#[test]
fn an_exemption_needs_all_its_parts_to_match() {
    let object = cart("annotations: {meta.helm.sh/release-name: shop}", ABSENT);
    let parts = [
        ("users", "[a*]", "[bob]"),
        ("namespaces", "[shop]", "[other]"),
        ("holders", "[shop.example.org/*]", "[apps/Deployment]"),
        ("helmReleases", "[shop]", "[other]"),
        ("apis", "[gone.example.org/v1]", "[gone.example.org/Other]"),
        ("reasons", "[group-not-served]", "[]"),
        ("until", "2030-01-31", "2030-01-30"),
    ];
    for wrong in parts.iter().map(|part| part.0).chain([""]) {
        let keys = parts.map(|(key, matching, other)| {
            format!("{key}: {}", if key == wrong { other } else { matching })
        });
        let config = format!("exemptions: [{{{}}}]", keys.join(", "));
        let expected = if wrong.is_empty() {
            Allowed(Exempt)
        } else {
            Deny
        };
        assert_eq!(
            Write {
                config: &config,
                ..by("ann")
            }
            .verdicts(&object),
            [expected],
            "{config}"
        );
    }
}

#[test]
fn gitops_tools_may_be_early_but_not_wrong() {
    let flux = || by("system:serviceaccount:flux-system:kustomize-controller");
    assert_eq!(flux().verdicts(&cart("", ABSENT)), [Allowed(Exempt)]);
    assert_eq!(flux().verdicts(&cart("", REMOVED)), [Deny]);
    assert_eq!(
        Write {
            config: "defaultExemptions: false",
            ..flux()
        }
        .verdicts(&cart("", ABSENT)),
        [Deny]
    );
}

#[test]
fn the_label_overrides_the_guard_which_overrides_the_mode() {
    let table: [(_, _, &[Verdict]); 6] = [
        ("mode: warn", "", &[Allowed(WarnMode)]),
        ("mode: off", "", &[]),
        ("mode: warn\nguards: {references: enforce}", "", &[Deny]),
        (
            "guards: {references: enforce}",
            "warn",
            &[Allowed(WarnMode)],
        ),
        ("mode: off", "enforce", &[Deny]),
        ("allowOverrides: false", "off", &[Deny]),
    ];
    for (config, namespace_label, expected) in table {
        let write = Write {
            config,
            namespace_label,
            ..by("")
        };
        assert_eq!(write.verdicts(&cart("", ABSENT)), expected, "{config}");
    }
}

#[test]
fn without_a_fresh_read_only_what_no_crd_could_mend_denies() {
    let write = Write {
        context: RequestContext {
            freshness: Freshness::Failed,
            ..Default::default()
        },
        ..Default::default()
    };
    assert_eq!(
        write.verdicts(&cart("", &format!("[{ABSENT}, {REMOVED}]"))),
        [Deny, Allowed(Unconfirmed)]
    );
}

#[test]
fn the_config_adds_replaces_and_disables_rules() {
    let verdicts = |config, object: &str| {
        Write {
            config,
            ..by("ann")
        }
        .verdicts(object)
    };
    let own = "rules: [{name: r, holders: [shop.example.org/Cart], paths: ['spec.*.to'], defaults: {kind: Thing}},
                       {name: s, holders: [shop.example.org/Cart], paths: [spec.a], role: skip}]";
    assert_eq!(
        verdicts(
            own,
            &cart(
                "",
                &format!("{{a: {{to: {{apiVersion: gone.example.org/v1}}, b: {ABSENT}}}}}")
            )
        ),
        [Deny]
    );
    assert_eq!(
        verdicts("disabledRules: [owner-references]", &cart(OWNER, "{}")),
        []
    );
    let replaced = "rules: [{name: owner-references, holders: ['*'], paths: ['metadata.ownerReferences[]'], warnOnly: true}]";
    assert_eq!(verdicts(replaced, &cart(OWNER, "{}")), [Warn]);
}

fn any_value(rng: &mut fastrand::Rng, depth: u32) -> Value {
    const KEYS: [&str; 14] = [
        "apiVersion",
        "kind",
        "kind",
        "name",
        "group",
        "apiGroup",
        "version",
        "resource",
        "spec",
        "match",
        "a.b",
        "apiGroups",
        "kinds",
        "x",
    ];
    const TEXTS: [&str; 22] = [
        "",
        "v1",
        "v2",
        "core",
        "apps",
        "apps/v1",
        "batch/v1beta1",
        "shop.example.org",
        "shop.example.org/v1",
        "gone.example.org/v1",
        "a/b/c",
        "Cart",
        "cart",
        "carts",
        "Crat",
        "Voucher",
        "CronJob",
        "Secret",
        "Immutable",
        "*",
        "\u{1b}[31m\n",
        "Ünï",
    ];
    match rng.u32(..if depth == 0 { 6 } else { 10 }) {
        0 => [json!(null), json!(true), json!(7)][rng.usize(..3)].clone(),
        1..6 => TEXTS[rng.usize(..TEXTS.len())].into(),
        6 => (0..rng.u32(..4))
            .map(|_| any_value(rng, depth - 1))
            .collect(),
        _ => (0..rng.u32(2..9))
            .map(|_| (KEYS[rng.usize(..KEYS.len())], any_value(rng, depth - 1)))
            .collect(),
    }
}

#[test]
fn any_denial_is_safe_to_print_can_be_bypassed_as_it_says_and_is_no_longer_new_in_an_update() {
    let (config, catalog, mut rng) = (
        Config::standard().unwrap(),
        catalog(),
        fastrand::Rng::with_seed(1),
    );
    let mut denials = 0;
    for _ in 0..3000 {
        let spec: Value = (0..6).map(|_| any_value(&mut rng, 3)).collect();
        let mut object = json!({"apiVersion": "shop.example.org/v1", "kind": "Cart", "metadata": {"name": "c"}, "spec": spec});
        let text = object.to_string();
        let first = outcome(&config, &catalog, &text, &Write::default());
        assert!(
            first
                .warning_lines()
                .iter()
                .all(|line| line.chars().count() <= 256 && !line.contains(char::is_control))
        );
        let Some(message) = first.denial() else {
            continue;
        };
        denials += 1;
        assert!(
            !message.to_lowercase().contains("immutable")
                && !message.replace('\n', "").contains(char::is_control),
            "{message}"
        );
        assert_eq!(
            outcome(
                &config,
                &catalog,
                &text,
                &Write {
                    old: Some(&text),
                    ..Default::default()
                }
            )
            .denial(),
            None
        );

        let bypass = message
            .split("gvkguard.io/ignore=")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap();
        object["metadata"]["annotations"] =
            json!({"gvkguard.io/ignore": bypass.trim_matches('"').replace("\\u0061", "a")});
        assert_eq!(
            outcome(&config, &catalog, &object.to_string(), &Write::default()).denial(),
            None,
            "{message}"
        );
        if denials % 40 == 0 {
            let rules = message.split("gvkguard's config:").nth(1).unwrap();
            assert_eq!(
                Write {
                    config: &format!("rules:{rules}"),
                    ..Default::default()
                }
                .outcome(&text)
                .denial(),
                None,
                "{message}"
            );
        }
    }
    assert!(denials > 100, "only {denials} objects were denied");
}

#[test]
fn any_suggestion_is_served() {
    let (catalog, mut rng) = (catalog(), fastrand::Rng::with_seed(2));
    let kinds = &catalog.inventory().kinds;
    let mut suggestions = 0;
    for _ in 0..3000 {
        let (kind, other) = (rng.choice(kinds).unwrap(), rng.choice(kinds).unwrap());
        let mut name = if rng.bool() {
            kind.name.clone()
        } else {
            kind.plural.clone()
        };
        if rng.bool() {
            name.remove(rng.usize(..name.len()));
        }
        let group = if rng.bool() {
            &kind.group
        } else {
            &other.group
        };
        if let Some(suggestion) = suggest(
            Api {
                group,
                version: &other.versions[0].name,
                kind: &name,
            },
            &catalog,
        ) {
            suggestions += 1;
            assert!(catalog.serves(suggestion.api()), "{group} {name}");
        }
    }
    assert!(suggestions > 1000);
}

fn running(image: &str, rest: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: op}}, spec: {{{rest} template: {{spec: {{containers: [{{image: '{image}'}}]}}}}}}}}"
    )
}

fn gravest(config: &str, object: &str) -> Option<Verdict> {
    Write {
        config,
        ..by("ann")
    }
    .verdicts(object)
    .into_iter()
    .min()
}

#[test]
fn two_references_to_one_api_are_one_api() {
    let denial = by("ann")
        .outcome(&cart("", &format!("[{ABSENT}, {ABSENT}]")))
        .denial()
        .unwrap();
    assert!(
        denial.starts_with("Cart shop/c refers to 1 API that"),
        "{denial}"
    );
    let denial = by("ann")
        .outcome(&cart("", &format!("[{ABSENT}, {ABSENT}, {REMOVED}]")))
        .denial()
        .unwrap();
    assert!(
        denial.starts_with("Cart shop/c refers to 2 APIs that"),
        "{denial}"
    );
}

#[test]
fn a_workload_that_runs_no_pod_only_warns_for_its_image() {
    assert_eq!(
        gravest("", &running("kedacore/keda:2.12.0", "replicas: 1,")),
        Some(Deny)
    );
    assert_eq!(
        gravest(
            "strictness: strict",
            &running("kedacore/keda:2.12.0", "replicas: 0,")
        ),
        Some(Warn)
    );
    let declared = running("a/b:1", "replicas: 0,").replace(
        "name: op",
        "annotations: {gvkguard.io/requires: gone.example.org/v1}",
    );
    assert_eq!(gravest("", &declared), Some(Deny));
}

#[test]
fn strictness_says_which_evidence_denies() {
    let unsure = "images: [{name: op, repositories: [a/op], needs: [{releases: 1.0.0, apis: [gone.example.org/v1], confirmed: false}]}]";
    for (object, expected) in [
        (running("kedacore/keda:2.12.0", ""), [Deny, Deny, Deny]),
        (cart("", ABSENT), [Warn, Deny, Deny]),
        (running("kedacore/keda:99.0.0", ""), [Warn, Warn, Deny]),
        (running("a/op:1.0.0", ""), [Warn, Warn, Warn]),
        (
            cart("", &format!("{{match: {ABSENT}}}")),
            [Warn, Warn, Warn],
        ),
    ] {
        let verdicts = ["cautious", "standard", "strict"]
            .map(|level| gravest(&format!("strictness: {level}\n{unsure}"), &object).unwrap());
        assert_eq!(verdicts, expected, "{object}");
    }
}

#[test]
fn the_config_replaces_an_operator_of_the_table() {
    let newer = "images: [{name: keda, repositories: [kedacore/keda], needs: [{releases: 99.0.0, apis: [gone.example.org/v1]}]}]";
    assert_eq!(
        gravest(newer, &running("kedacore/keda:99.0.0", "")),
        Some(Deny)
    );
    assert_eq!(gravest(newer, &running("kedacore/keda:2.12.0", "")), None);
    assert_eq!(
        gravest(
            "disabledRules: [keda]",
            &running("kedacore/keda:2.12.0", "")
        ),
        None
    );
}

#[test]
fn what_helm_writes_after_its_record_only_warns() {
    let of_release = cart(
        "annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: shop}",
        REMOVED,
    );
    let hook = cart("annotations: {helm.sh/hook: post-install}", REMOVED);
    let (applying, job) = (Allowed(UnderWay), Allowed(Exempt));
    for (config, user, field_manager, object, expected) in [
        ("", "ann", "helm", &of_release, applying),
        ("", "ann", "helm-controller", &hook, applying),
        ("", "ann", "fleetagent", &of_release, applying),
        ("", "ann", "zarf", &hook, applying),
        ("", "ann", "argocd-controller", &hook, Deny),
        ("", "ann", "kubectl-edit", &of_release, Deny),
        ("", "ann", "helm", &cart("", REMOVED), Deny),
        ("guards: {helm: 'off'}", "ann", "helm", &of_release, Deny),
        (
            "guards: {helm: 'off'}",
            "system:serviceaccount:kube-system:helm-shop",
            "helm",
            &of_release,
            job,
        ),
        (
            "",
            "system:serviceaccount:apps:helm-shop",
            "",
            &of_release,
            job,
        ),
        (
            "defaultExemptions: false",
            "system:serviceaccount:apps:helm-shop",
            "",
            &of_release,
            Deny,
        ),
        (
            "",
            "system:serviceaccount:kube-system:helm-deployer",
            "",
            &cart("", REMOVED),
            Deny,
        ),
        (
            "",
            "system:serviceaccount:flux-system:helm-controller",
            "",
            &of_release.replace("name: shop", "name: controller"),
            Deny,
        ),
        (
            "",
            "system:serviceaccount:apps:helm-deployer",
            "",
            &of_release,
            Deny,
        ),
    ] {
        let mut write = Write { config, ..by(user) };
        write.context.field_manager = field_manager;
        assert_eq!(
            write.verdicts(object),
            [expected],
            "{config} {user} {field_manager} {object}"
        );
    }
}

#[test]
fn a_create_that_follows_a_forced_delete_only_warns() {
    let argo = "system:serviceaccount:argocd:argocd-application-controller";
    let forced = "annotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}";
    for (user, metadata, stage, expected) in [
        (argo, forced, Stage::Write, Allowed(UnderWay)),
        (argo, forced, Stage::DryRun, Deny),
        (argo, "", Stage::Write, Deny),
        ("ann", forced, Stage::Write, Deny),
    ] {
        let mut write = by(user);
        write.context.stage = stage;
        assert_eq!(write.verdicts(&cart(metadata, REMOVED)), [expected]);
    }
}

#[test]
fn a_gitops_dry_run_only_warns_where_a_crd_could_mend_it() {
    let ahead = cart(
        "",
        "{ref: {apiVersion: shop.example.org/v2, kind: Cart, name: x}}",
    );
    let argo = "system:serviceaccount:argocd:argocd-application-controller";
    for (user, stage, object, expected) in [
        (argo, Stage::DryRun, &ahead, Allowed(Exempt)),
        (argo, Stage::Write, &ahead, Deny),
        (argo, Stage::DryRun, &cart("", REMOVED), Deny),
        ("ann", Stage::DryRun, &ahead, Deny),
        (
            "system:serviceaccount:openshift-adp:velero",
            Stage::Write,
            &cart("", ABSENT),
            Allowed(Exempt),
        ),
    ] {
        let mut write = by(user);
        write.context.stage = stage;
        assert_eq!(
            write.verdicts(object),
            [expected],
            "{user} {stage:?} {object}"
        );
    }
}

#[test]
fn an_image_gets_no_warning_for_using_a_version_that_its_crd_deprecates() {
    let table = "images: [{name: op, repositories: [a/op], needs: [{releases: 1.0.0, apis: [shop.example.org/v1alpha2/Voucher]}]}]";
    assert_eq!(gravest(table, &running("a/op:1.0.0", "")), None);
}
