//! Changes as a whole: a Helm release, or a CRD that stops serving something.

use std::{io::Write, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

use crate::{
    catalog::{CrdChange, Detail, Kind, Owner, Transition},
    helm::{self, LiveObject, Operation, Record, Release, Store},
    judge::{
        Allowance::*,
        Config, Judge, NamespaceModes, Question, RequestContext, Stage,
        Verdict::{self, *},
        View,
    },
    report::{
        Entry,
        admission::{Outcome, Reviewed},
    },
    testing::{cart, catalog, catalog_with, config, crd, crd_yaml, document, holder},
};

const ROLE: &str = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, rules: [{apiGroups: [a.example], resources: [things]}]}";
const WORKLOAD: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: op}}";

fn pack(json: &[u8]) -> Record {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(json).unwrap();
    let packed = BASE64_STANDARD.encode(BASE64_STANDARD.encode(gzip.finish().unwrap()));
    Record {
        operation: Operation::Upgrade,
        store: Store::Secret,
        packed,
        allowed: String::new(),
        compared: String::new(),
    }
}

fn record(chart_crd: &str, manifest: &[&str]) -> Record {
    let files = json!([{"name": "crds/a b.yaml", "data": BASE64_STANDARD.encode(chart_crd)}, {"name": "crds/README.md", "data": "ew=="}]);
    let chart = json!({"metadata": {"name": "op", "version": "2.0.0+1"}, "files": files});
    pack(
        json!({"name": "r", "chart": chart, "manifest": manifest.join("\n---\n"), "hooks": null})
            .to_string()
            .as_bytes(),
    )
}

fn thing(versions: &str) -> String {
    crd_yaml("a.example", "Thing", versions, "", "")
}

fn read(record: &Record) -> Release {
    helm::read(record, &config("").rules).unwrap()
}

fn judge_with(
    config: &Config,
    context: RequestContext<'_>,
    release: &Release,
    in_cluster: Vec<Arc<Kind>>,
) -> Vec<Entry> {
    let view = View {
        catalog: catalog_with(in_cluster),
        ..View::default()
    };
    let transition = release.transition(&view.catalog);
    let judgements = Judge {
        config,
        view: &view,
        context,
    }
    .ask(Question::Release(release, &transition));
    judgements.map(|judgement| Entry::of(&judgement)).collect()
}

fn judge(release: &Release, in_cluster: Vec<Arc<Kind>>) -> Vec<Entry> {
    judge_with(&config(""), admitting(""), release, in_cluster)
}

fn admitting(user: &str) -> RequestContext<'_> {
    RequestContext {
        user,
        namespace: "shop",
        stage: Stage::Write,
        ..RequestContext::default()
    }
}

fn verdicts(record: &Record) -> Vec<Verdict> {
    let entries = judge(
        &read(record),
        vec![crd("a.example", "Thing", "v1beta1", "", "")],
    );
    entries.iter().map(|entry| entry.verdict).collect()
}

#[test]
fn a_missing_version_denies_only_if_a_role_names_its_kind() {
    assert_eq!(
        verdicts(&record(&thing("v1beta1 v1"), &[ROLE, WORKLOAD])),
        [Deny]
    );
    assert_eq!(
        verdicts(&record(&thing("v1alpha1 v1beta1"), &[ROLE, WORKLOAD])),
        [Warn]
    );
    assert_eq!(verdicts(&record(&thing("v1beta1 v1"), &[WORKLOAD])), []);
    assert_eq!(
        verdicts(&record(
            &crd_yaml("a.example", "New", "v1", "", ""),
            &[&ROLE.replace("things", "'*'"), WORKLOAD]
        )),
        [Warn]
    );
    assert_eq!(verdicts(&record(&thing("v1beta1"), &[ROLE, WORKLOAD])), []);
}

#[test]
fn a_crd_in_the_manifest_meets_a_requirement_and_one_in_crds_does_not() {
    let needy = WORKLOAD.replace(
        "name: op",
        "name: op, annotations: {gvkguard.io/requires: a.example/v1/Thing}",
    );
    assert_eq!(verdicts(&record("", &[&needy, &thing("v1")])), []);
    assert_eq!(verdicts(&record(&thing("v1"), &[&needy, ROLE])), [Deny]);
}

#[test]
fn a_release_that_may_work_only_warns() {
    let hook = |events, kind, rest| {
        format!(
            "{{apiVersion: v1, kind: {kind}, metadata: {{name: h, annotations: {{helm.sh/hook: '{events}'}}}}, {rest}}}"
        )
    };
    let writes = "rules: [{apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [patch]}]";
    let hooks =
        |events| [hook(events, "Job", ""), hook(events, "ClusterRole", writes)].join("\n---\n");
    let doomed = |more: &str| record(&thing("v1"), &[ROLE, WORKLOAD, more]);
    for (record, only_warns) in [
        (record(&thing("v1"), &[ROLE]), true),
        (
            Record {
                operation: Operation::Rollback,
                ..doomed("")
            },
            true,
        ),
        (
            doomed(&hook("pre-upgrade", "Job", "").replace("name: h", "name: crd-check")),
            true,
        ),
        (doomed(&hooks("post-upgrade")), false),
        (doomed(&hook("pre-upgrade", "Job", "")), false),
    ] {
        let verdicts = verdicts(&record);
        assert_eq!(
            matches!(verdicts[..], [Allowed(_) | Warn]),
            only_warns,
            "{verdicts:?}"
        );
        assert_eq!(verdicts == [Deny], !only_warns);
    }
    assert_eq!(verdicts(&doomed(&hooks("pre-install, pre-upgrade"))), []);
    let old = vec![crd("a.example", "Thing", "v1beta1", "", "")];
    let mut allowed = read(&doomed(""));
    allowed.has_allow_label = true;
    for (settings, verdict) in [("", Allowed(AllowLabel)), ("allowOverrides: false", Deny)] {
        let entries = judge_with(&config(settings), admitting(""), &allowed, old.clone());
        assert_eq!(entries[0].verdict, verdict);
    }
}

#[test]
fn an_upgrade_is_advised_only_where_it_does_no_harm() {
    let release = read(&record(&thing("v1beta1 v1"), &[ROLE, WORKLOAD]));
    let advice = [
        ("v1beta1", "", ""),
        ("v2", "", ""),
        (
            "v1beta1",
            "labels: {addonmanager.kubernetes.io/mode: Reconcile}",
            "",
        ),
        ("v1alpha1", "", "storedVersions: [v1alpha1]"),
    ];
    let advice = advice.map(|(versions, metadata, status)| {
        judge(
            &release,
            vec![crd("a.example", "Thing", versions, metadata, status)],
        )[0]
        .fix_with_commands()
    });
    insta::assert_snapshot!(advice.join("\n\n"));
}

#[test]
fn a_record_that_cannot_be_read_says_why_without_its_content() {
    let aliases = format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a,".repeat(90));
    for (record, cause) in [
        (
            Record {
                packed: "!".into(),
                ..pack(b"")
            },
            "not base64",
        ),
        (
            pack(br#"{"name": 7, "password": "hunter2"}"#),
            "not the JSON",
        ),
        (record("", &["password: [hunter2"]), "not valid YAML"),
        (pack(&vec![b' '; (16 << 20) + 1]), "expands past"),
        (record("", &[&aliases, &aliases]), "expands past"),
    ] {
        let error = helm::read(&record, &config("").rules)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(cause) && !error.contains("hunter2"),
            "{error}"
        );
    }
}

/// The verdicts for one holder, when the Voucher CRD goes from `v1alpha2 v1beta1` to `new`. None if nothing is listed.
fn crd_guard(
    new: Option<&str>,
    crd_metadata: &str,
    user: &str,
    object: &str,
) -> Option<Vec<Verdict>> {
    let voucher = |versions| {
        document(&crd_yaml(
            "shop.example.org",
            "Voucher",
            versions,
            crd_metadata,
            "",
        ))
    };
    let (config, old, new, object) = (
        Config::standard().unwrap(),
        voucher("v1alpha2 v1beta1"),
        new.map(voucher),
        document(object),
    );
    let kind = |crd: &crate::document::Document| {
        Arc::new(Kind::from_crd(crd.root(), Detail::Versions).unwrap())
    };
    let change = CrdChange {
        helm_release: holder(&old).helm_release().into(),
        owners: holder(&old).owners().map(Owner::of).collect(),
        ignored: holder(&old).ignored().into(),
        ..CrdChange::new(kind(&old), new.as_ref().map(kind))
    };
    let view = View {
        catalog: catalog().with_crds([kind(&old)]),
        ..View::default()
    };
    let judge = Judge {
        config: &config,
        view: &view,
        context: admitting(user),
    };
    if !judge.needs_dependents(&change) {
        return None;
    }
    let transition = Transition::of_change(&view.catalog, change);
    let judgements = judge.ask(Question::Dependent(holder(&object), &transition, None));
    Some(judgements.map(|judgement| judgement.verdict).collect())
}

#[test]
fn the_crd_guard_denies_new_breakage_with_each_of_its_exceptions() {
    let reference = "{ref: {apiVersion: shop.example.org/v1alpha2, kind: Voucher, name: x}, old: {apiVersion: gone.example.org/v1, kind: T}}";
    let foreign = |metadata| {
        cart(metadata, reference).replace(
            "shop.example.org/v1, kind: Cart",
            "other.example.org/v1, kind: Cart",
        )
    };
    let needy = WORKLOAD.replace(
        "name: op",
        "name: op, annotations: {gvkguard.io/requires: shop.example.org/v1alpha2/Voucher}",
    );
    let owned = WORKLOAD.replace(
        "name: op",
        "name: op, ownerReferences: [{apiVersion: shop.example.org/v1alpha2, kind: Voucher}]",
    );
    let (controlled, in_release) = (
        "ownerReferences: [{apiVersion: v1, kind: Pod, controller: true}]",
        "annotations: {meta.helm.sh/release-name: r}",
    );
    let (ignored, shrunk) = (
        "annotations: {gvkguard.io/ignore: '*'}",
        Some("-v1alpha2 v1beta1"),
    );
    let collector = "system:serviceaccount:kube-system:generic-garbage-collector";
    for (new, crd_metadata, user, object, expected) in [
        (shrunk, "", "ann", foreign(""), "deny"),
        (shrunk, "", "ann", needy.clone(), "deny"),
        (shrunk, "", "ann", owned.clone(), "deny"),
        (shrunk, "", "ann", cart("", reference), "deny"),
        (None, "", "ann", foreign(""), "deny"),
        (None, in_release, "ann", foreign(""), "deny"),
        (Some("v1beta1 v1"), "", "ann", needy.clone(), "warn"),
        (shrunk, "", "ann", foreign(controlled), "warn"),
        (None, in_release, "ann", needy.clone(), "warn"),
        (None, "", "ann", needy, "silent"),
        (None, "", "ann", owned, "silent"),
        (None, "", "ann", cart("", reference), "silent"),
        (None, controlled, collector, foreign(""), "warn"),
        (
            None,
            controlled,
            "system:serviceaccount:a:operator",
            foreign(""),
            "warn",
        ),
        (None, controlled, "ann", foreign(""), "deny"),
        (None, in_release, "ann", foreign(in_release), "silent"),
        (shrunk, "", "ann", foreign(ignored), "silent"),
        (
            shrunk,
            "",
            "ann",
            foreign("deletionTimestamp: now"),
            "silent",
        ),
        (Some("v1alpha2"), "", "ann", foreign(""), "silent"),
        (shrunk, ignored, "ann", foreign(""), "unlisted"),
        (
            Some("v1alpha2 v1beta1 v1"),
            "",
            "ann",
            foreign(""),
            "unlisted",
        ),
    ] {
        let found = match crd_guard(new, crd_metadata, user, &object).as_deref() {
            None => "unlisted",
            Some([]) => "silent",
            Some([Deny]) => "deny",
            Some([Allowed(_)]) => "warn",
            Some(other) => panic!("{other:?}"),
        };
        assert_eq!(found, expected, "{new:?} {crd_metadata} {user} {object}");
    }
}

const WATCHER: &str = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, rules: [{apiGroups: [a.example], resources: [things], verbs: [list, watch]}]}";

#[test]
fn a_missing_crd_denies_if_the_release_reconciles_it_whoever_runs_helm() {
    let reconciler = WATCHER.replace(
        "[things], verbs: [list",
        "[things, things/status], verbs: [update",
    );
    for (settings, role, expected) in [
        ("", reconciler.as_str(), Deny),
        ("strictness: cautious", &reconciler, Warn),
        ("", WATCHER, Warn),
        ("strictness: strict", WATCHER, Deny),
    ] {
        for user in ["ann", "system:serviceaccount:ci:deployer"] {
            let release = read(&record(&thing("v1"), &[role, WORKLOAD]));
            let entries = judge_with(&config(settings), admitting(user), &release, Vec::new());
            assert_eq!(entries[0].verdict, expected, "{settings} {user} {role}");
        }
    }
}

#[test]
fn the_table_overrules_the_inference_both_ways() {
    let table = "images: [{name: op, repositories: [a/op], needs: [{releases: 1.0.0, apis: [a.example/v1/Thing]}],
                           optional: [{releases: 2.0.0, kinds: [a.example/Thing]}]}]";
    let flux = admitting("system:serviceaccount:flux-system:helm-controller");
    for (tag, crds, role, context, expected) in [
        (
            "2.0.0",
            thing("v1beta1 v1"),
            WATCHER,
            admitting("ann"),
            Warn,
        ),
        ("1.0.0", thing("v1beta1 v1"), "", flux, Deny),
        // A subchart's crds/ is not in the record.
        ("1.0.0", String::new(), "", flux, Deny),
    ] {
        let workload = WORKLOAD.replace(
            "op}",
            &format!(
                "op}}, spec: {{template: {{spec: {{containers: [{{image: 'a/op:{tag}'}}]}}}}}}"
            ),
        );
        let release = read(&record(&crds, &[role, &workload]));
        let entries = judge_with(
            &config(table),
            context,
            &release,
            vec![crd("a.example", "Thing", "v1beta1", "", "")],
        );
        assert_eq!(
            Vec::from_iter(entries.iter().map(|entry| entry.verdict)),
            [expected],
            "{tag}"
        );
    }
}

#[test]
fn a_fault_in_a_release_is_excused_if_it_is_old_or_may_be() {
    let broken = cart(
        "",
        "{ref: {apiVersion: batch/v1beta1, kind: CronJob, name: x}}",
    );
    for (operation, live, expected) in [
        (Operation::Upgrade, LiveObject::Absent, Deny),
        (
            Operation::Upgrade,
            LiveObject::Present(document(&cart("", "{}"))),
            Deny,
        ),
        (
            Operation::Upgrade,
            LiveObject::Present(document(&broken)),
            Allowed(SoBefore),
        ),
        (
            Operation::Upgrade,
            LiveObject::Unreadable,
            Allowed(Unconfirmed),
        ),
        (Operation::Install, LiveObject::Unreadable, Deny),
        (Operation::Rollback, LiveObject::Absent, Allowed(UnderWay)),
    ] {
        let mut release = read(&Record {
            operation,
            ..record("", &[&broken])
        });
        release.objects[0].live = live;
        assert_eq!(
            judge(&release, Vec::new())[0].verdict,
            expected,
            "{operation:?}"
        );
    }
}

#[test]
fn a_hook_is_judged_only_if_it_runs_and_may_wait_for_its_crd() {
    for (events, api_version, expected) in [
        ("post-upgrade", "batch/v1beta1", vec![Deny]),
        (
            "post-upgrade",
            "gone.example.org/v1",
            vec![Allowed(MayBeFixed)],
        ),
        ("test,pre-delete", "batch/v1beta1", vec![]),
    ] {
        let hook = cart(
            &format!("annotations: {{helm.sh/hook: '{events}'}}"),
            &format!("{{ref: {{apiVersion: {api_version}, kind: CronJob, name: x}}}}"),
        );
        assert_eq!(
            verdicts(&record("", &[&hook])),
            expected,
            "{events} {api_version}"
        );
    }
}

#[test]
fn the_crd_guard_follows_the_mode_of_each_holders_namespace() {
    let [before, after] = ["v1alpha2 v1beta1", "-v1alpha2 v1beta1"]
        .map(|versions| crd("shop.example.org", "Voucher", versions, "", ""));
    let object = document(&cart(
        "",
        "{ref: {apiVersion: shop.example.org/v1alpha2, kind: Voucher, name: x}}",
    ));
    let labelled = |mode: &str| NamespaceModes::Known([("shop".into(), mode.into())].into());
    for (settings, namespace_modes, expected) in [
        ("guards: {crds: 'off'}", labelled("enforce"), vec![Deny]),
        ("guards: {crds: 'off'}", labelled(""), vec![]),
        ("", labelled("off"), vec![]),
        ("", labelled("warn"), vec![Allowed(WarnMode)]),
        ("", NamespaceModes::Unreadable, vec![Allowed(Unconfirmed)]),
        ("allowOverrides: false", labelled("off"), vec![Deny]),
    ] {
        let view = View {
            catalog: catalog_with(vec![before.clone()]),
            namespace_modes,
        };
        let judge = Judge {
            config: &config(settings),
            view: &view,
            context: admitting("ann"),
        };
        let transition = Transition::of_change(
            &view.catalog,
            CrdChange::new(before.clone(), Some(after.clone())),
        );
        let verdicts: Vec<Verdict> = judge
            .ask(Question::Dependent(holder(&object), &transition, None))
            .map(|judgement| judgement.verdict)
            .collect();
        assert_eq!(verdicts, expected, "{settings} {:?}", view.namespace_modes);
    }
}

/// What Helm prints for a chart whose crds/ has these kinds, by file, on a cluster that has them at v1beta1.
fn printed_for(files: &[&[&str]], needs: &str, settings: &str) -> String {
    let config = config(settings);
    let mut release = read(&record(
        "",
        &[&WORKLOAD.replace(
            "name: op",
            &format!("name: op, annotations: {{gvkguard.io/requires: '{needs}'}}"),
        )],
    ));
    let mut in_cluster = Vec::new();
    for (number, kinds) in files.iter().enumerate() {
        for kind in *kinds {
            release.add_chart_crd(
                &format!("crds/{number}.yaml"),
                crd("a.example", kind, "v1beta1 v1", "", ""),
            );
            in_cluster.push(crd("a.example", kind, "v1beta1", "", ""));
        }
    }
    let view = View {
        catalog: catalog_with(in_cluster),
        ..View::default()
    };
    let transition = release.transition(&view.catalog);
    let judge = Judge {
        config: &config,
        view: &view,
        context: admitting("ann"),
    };
    let mut outcome: Outcome = judge
        .ask(Question::Release(&release, &transition))
        .collect();
    outcome.frame(Reviewed::Release(&release), &config.policy);
    outcome
        .warning_lines()
        .into_iter()
        .chain(outcome.denial())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn six_kinds_from_two_files_are_one_block() {
    let needs = "a.example/v1/Ant a.example/v1/Bee a.example/v1/Cat a.example/v1/Dog a.example/v1/Eel a.example/v1/Fox";
    insta::assert_snapshot!(printed_for(
        &[&["Ant", "Cat", "Eel"], &["Bee", "Dog", "Fox"]],
        needs,
        ""
    ));
}

#[test]
fn the_gravest_of_many_warnings_comes_first_with_its_remedy() {
    let names: Vec<String> = (0..13).map(|n| format!("Kind{n}")).collect();
    let kinds: Vec<&str> = names.iter().map(String::as_str).collect();
    let files: Vec<&[&str]> = kinds.chunks(1).collect();
    insta::assert_snapshot!(printed_for(&files, "a.example/v1/Kind12", "mode: warn"));
}

#[test]
fn a_chart_with_a_file_for_each_kind_gets_one_block() {
    let needs = "a.example/v1/Ant a.example/v1/Bee a.example/v1/Cat a.example/v1/Dog";
    insta::assert_snapshot!(printed_for(
        &[&["Ant"], &["Bee"], &["Cat"], &["Dog"]],
        needs,
        ""
    ));
}
