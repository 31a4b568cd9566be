//! A denial waits for a fresh read, even if only the second pass finds it.

use std::{sync::Arc, time::Duration};

use serde_json::json;
use tokio::time::Instant;

use super::{Deadline, Reviewer, admission::Admission};
use crate::{
    catalog::{Catalog, CustomKinds, Inventory},
    cluster::{Cluster, live::Live},
    helm::{self, Release},
    judge::{Freshness, NamespaceModes, View},
    testing::{cart, catalog_with, config, crd, document, holder},
    webhook::{metrics::Metrics, review::Request},
};

/// Nobody keeps its view current, so no fresh read is ever answered.
fn reviewer(custom_kinds: CustomKinds) -> Reviewer {
    let address = "http://127.0.0.1:1";
    let live = Live::of(Cluster {
        client: kube::Config::new(address.parse().unwrap())
            .try_into()
            .unwrap(),
        name: "idle".into(),
        address: address.into(),
    });
    live.view.store(Some(Arc::new(View {
        catalog: Catalog::new(Inventory {
            custom_kinds,
            ..catalog_with(Vec::new()).inventory().clone()
        }),
        namespace_modes: NamespaceModes::Known(Default::default()),
    })));
    Reviewer::new(config(""), live, Metrics::new().unwrap())
}

fn admission(reviewer: &Reviewer) -> Admission<'_> {
    let deadline = Deadline {
        arrived: Instant::now(),
        timeout: Duration::ZERO,
    };
    Admission::new(reviewer, deadline)
}

fn review() -> String {
    let metadata =
        json!({"name": "a", "annotations": {"gvkguard.io/requires": "new.example.org/v1/Thing"}});
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "1", "kind": {"group": "apps", "version": "v1", "kind": "Deployment"},
        "namespace": "shop", "operation": "CREATE", "userInfo": {"username": "ann"},
        "object": {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata},
    }})
    .to_string()
}

#[tokio::test]
async fn a_denial_that_only_the_second_pass_finds_waits_for_a_read() {
    let reviewer = reviewer(CustomKinds::FromCrds);
    let review = review();
    let request = Request::parse(review.as_bytes()).unwrap();
    let outcome = admission(&reviewer)
        .recheck_write(&request, review.as_bytes(), None)
        .await;
    let outcome = outcome.unwrap();
    assert_eq!((outcome.denial_count, outcome.warning_count), (0, 1));
}

#[tokio::test]
async fn a_denial_of_a_release_that_only_the_second_pass_finds_waits_for_a_read() {
    let reviewer = reviewer(CustomKinds::FromCrds);
    let admission = admission(&reviewer);
    let review = review();
    let request = Request::parse(review.as_bytes()).unwrap();
    let spec = "{ref: {apiVersion: new.example.org/v1, kind: Thing, name: a}}";
    let mut release = Release::new("shop".into(), helm::Operation::Install);
    release.add(holder(&document(&cart("", spec))), &admission.config.rules);
    let with_the_crd = View {
        catalog: catalog_with(vec![crd("new.example.org", "Thing", "v1", "", "")]),
        ..View::default()
    };
    let first = admission.judge(&request, &with_the_crd, Freshness::Trusted);

    let outcome = admission
        .recheck_release(&request, release, "", first, None)
        .await;
    assert_eq!((outcome.denial_count, outcome.warning_count), (0, 1));
}

#[tokio::test]
async fn a_read_does_not_confirm_a_later_view_that_lacks_the_crds() {
    for (custom_kinds, denials) in [(CustomKinds::FromCrds, 1), (CustomKinds::FromDiscovery, 0)] {
        let review = review();
        let request = Request::parse(review.as_bytes()).unwrap();
        let outcome = admission(&reviewer(custom_kinds)).judge_write(&request, Freshness::Trusted);
        assert_eq!(outcome.denial_count, denials);
    }
}
