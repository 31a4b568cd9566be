//! For any object, catalog and config, the webhook, `check` and `audit` give the same verdict.

use std::{collections::BTreeSet, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use fastrand::Rng;
use indicatif::ProgressBar;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::{
    check::{
        examine::examine,
        target::{HelmCommand, Target},
    },
    cluster::live::Live,
    helm::Operation,
    judge::{Judge, Mode, NamespaceModes, Question, RequestContext, Verdict, View},
    sources::{Source, bundle::Bundle},
    testing::{catalog_with, config, crd, document, holder},
    webhook::{
        admit::{self, Deadline, Reviewer},
        metrics::Metrics,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Deny,
    Warn,
    Silent,
}

fn answer_to(verdicts: impl IntoIterator<Item = Verdict>) -> Answer {
    match verdicts.into_iter().min() {
        Some(Verdict::Deny) => Answer::Deny,
        Some(_) => Answer::Warn,
        None => Answer::Silent,
    }
}

#[derive(Debug)]
struct World {
    config: String,
    voucher_versions: &'static str,
    namespace_label: &'static str,
    object: Value,
}

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn any_config(rng: &mut Rng) -> String {
    let modes = ["enforce", "enforce", "enforce", "warn", "'off'"];
    let exemption = pick(
        rng,
        &[
            "users: [nobody]",
            "users: [nobody]",
            "namespaces: [shop]",
            "helmReleases: [web]",
            "holders: [apps/Deployment]",
            "reasons: [removed]",
            "apis: [shop.example.org/Voucher]",
        ],
    );
    format!(
        "guards: {{references: {}, helm: {}}}\nstrictness: {}\nallowOverrides: {}\nexemptions: [{{{exemption}}}]",
        pick(rng, &modes),
        pick(rng, &modes),
        pick(rng, &["cautious", "standard", "standard", "strict"]),
        rng.u8(..4) > 0,
    )
}

fn any_object(rng: &mut Rng) -> Value {
    let apis = [
        ("shop.example.org/v1", "Voucher"),
        ("shop.example.org/v2", "Voucher"),
        ("gone.example.org/v1", "Thing"),
        ("batch/v1beta1", "CronJob"),
        ("apps/v1", "Deployment"),
        ("apps/v1", "deployment"),
    ];
    let (api_version, kind) = apis[rng.usize(..apis.len())];
    let reference = json!({"apiVersion": api_version, "kind": kind, "name": "x"});
    let image = pick(
        rng,
        &[
            "a/b:1",
            "kedacore/keda:2.12.0",
            "kedacore/keda:latest",
            "fluxcd/source-controller:v1.0.0",
        ],
    );
    let mut object = match rng.u8(..4) {
        0 => {
            json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "spec": {"scaleTargetRef": reference}})
        }
        1 => {
            json!({"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"replicas": rng.u8(..3), "template": {"spec": {"containers": [{"image": image}]}}}})
        }
        _ => {
            json!({"apiVersion": "shop.example.org/v1", "kind": "Cart", "spec": {pick(rng, &["ref", "ref", "match"]): reference}})
        }
    };
    object["metadata"] = json!({"name": "a", "namespace": "shop", "annotations": {
        "meta.helm.sh/release-name": "web",
        "meta.helm.sh/release-namespace": "shop",
        "gvkguard.io/requires": pick(rng, &["", "", "shop.example.org/v2/Voucher", "apps/v1"]),
        "gvkguard.io/ignore": pick(rng, &["", "", "", "*", "shop.example.org/v2", "nonsense"]),
    }});
    object
}

impl World {
    fn any(rng: &mut Rng) -> Self {
        Self {
            config: any_config(rng),
            voucher_versions: pick(rng, &["v1", "v2", "v1! v2", "-v1 v2", "v1beta1"]),
            namespace_label: pick(rng, &["", "", "", "enforce", "warn", "off"]),
            object: any_object(rng),
        }
    }

    fn view(&self) -> View {
        let crds = vec![
            crd("shop.example.org", "Cart", "v1", "", ""),
            crd("shop.example.org", "Voucher", self.voucher_versions, "", ""),
        ];
        let labels = [("shop".into(), self.namespace_label.into())];
        View {
            catalog: catalog_with(crds),
            namespace_modes: NamespaceModes::Known(labels.into()),
        }
    }

    async fn webhook(&self, object: &Value, field_manager: &str) -> Answer {
        let (group, version) =
            crate::api::split_api_version(object["apiVersion"].as_str().unwrap());
        let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
            "uid": "1", "kind": {"group": group, "version": version, "kind": object["kind"]}, "namespace": "shop", "operation": "CREATE",
            "userInfo": {"username": "ann"}, "options": {"fieldManager": field_manager}, "object": object,
        }});
        let reviewer = Reviewer::new(
            config(&self.config),
            Live::fixed(self.view()),
            Metrics::new().unwrap(),
        );
        let deadline = Deadline {
            arrived: Instant::now(),
            timeout: Duration::from_secs(30),
        };
        let answer = admit::review(&reviewer, review.to_string().as_bytes(), deadline)
            .await
            .unwrap();
        let answer: Value = serde_json::from_slice(&answer).unwrap();
        match (
            answer["response"]["allowed"] == true,
            answer["response"]["warnings"].is_null(),
        ) {
            (false, _) => Answer::Deny,
            (true, false) => Answer::Warn,
            (true, true) => Answer::Silent,
        }
    }

    /// Returns the answers to the record, and to the object that Helm then writes.
    async fn helm_install(&self) -> (Answer, Answer) {
        let release = json!({"name": "web", "chart": {"metadata": {"name": "c", "version": "1"}}, "manifest": self.object.to_string()});
        let record = json!({"apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1", "metadata": {"labels": {"status": "pending-install"}},
                            "data": {"release": BASE64_STANDARD.encode(BASE64_STANDARD.encode(release.to_string()))}});
        (
            self.webhook(&record, "helm").await,
            self.webhook(&self.object, "helm").await,
        )
    }

    fn check(&self, helm: Option<HelmCommand<'_>>) -> Answer {
        let config = config(&self.config);
        let sources = [Source::new("a".into(), self.object.to_string(), false)];
        let bundle = Bundle::survey(&sources);
        let target = Target::new(self.view(), "shop", &bundle, helm, &config);
        let report = examine(&bundle, &[target], &config, &ProgressBar::hidden());
        answer_to(report.entries.iter().map(|entry| entry.verdict))
    }

    /// Returns None unless the guard enforces, since the audit ignores modes.
    fn audit(&self) -> Option<Answer> {
        let config = config(&self.config);
        let view = self.view();
        let object = document(&self.object.to_string());
        if config.policy.guards.references != Some(Mode::Enforce)
            || !self.namespace_label.is_empty()
        {
            return None;
        }
        let judge = Judge {
            config: &config,
            view: &view,
            context: RequestContext::default(),
        };
        Some(answer_to(
            judge
                .ask(Question::Standing(holder(&object), None))
                .map(|judgement| judgement.verdict),
        ))
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn every_command_gives_the_same_verdict() {
    let mut rng = Rng::with_seed(4);
    let mut of_writes = BTreeSet::new();
    let mut of_releases = BTreeSet::new();
    let mut of_audits = BTreeSet::new();
    for _ in 0..150 {
        let world = World::any(&mut rng);
        let write = world.webhook(&world.object, "kubectl").await;
        assert_eq!(world.check(None), write, "{world:#?}");
        if let Some(audit) = world.audit() {
            assert_eq!(audit, write, "{world:#?}");
            of_audits.insert(audit);
        }

        let (record, halfway) = world.helm_install().await;
        let install = HelmCommand {
            operation: Operation::Install,
            major_version: 3,
            by_flux: None,
            release: Some("web"),
        };
        assert_eq!(
            world.check(Some(install)),
            record.min(halfway),
            "{world:#?}"
        );
        assert!(
            record.min(halfway) <= write,
            "Helm got past a denial: {world:#?}"
        );
        let is_record_read = !world.config.contains("helm: 'off'");
        assert!(halfway != Answer::Deny || !is_record_read, "{world:#?}");
        of_writes.insert(write);
        of_releases.insert(record);
    }
    assert_eq!(
        [of_writes.len(), of_releases.len(), of_audits.len()],
        [3; 3]
    );
}
