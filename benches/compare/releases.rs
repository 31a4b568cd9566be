//! An audit of many Helm releases, beside `helm list -A`.

use std::{io::Write, process::Command};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use crate::{
    clusters::create_all,
    load::{interleaved, time_command},
    support::*,
};

const RELEASES: usize = 500;
const REVISIONS: usize = 10;

fn noise(random: &mut fastrand::Rng, length: usize) -> String {
    (0..length).map(|_| random.alphanumeric()).collect()
}

/// 40 KB of manifest and 40 KB of templates, which pack to what a middling chart does.
fn record(release: usize, revision: usize) -> Value {
    let mut random = fastrand::Rng::with_seed(release as u64);
    let mut manifest = String::new();
    for number in 0..20 {
        manifest += &format!(
            "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: part-{number}\ndata:\n"
        );
        for key in 0..40 {
            manifest += &format!(
                "  setting-number-{key}: the value of it is {}\n",
                noise(&mut random, 10)
            );
        }
    }
    manifest += "---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: nightly\n";

    let name = format!("release-{release}");
    let status = if revision == REVISIONS {
        "deployed"
    } else {
        "superseded"
    };
    let stored = json!({
        "name": name, "namespace": "default", "version": revision, "manifest": manifest,
        "info": {"status": status, "last_deployed": "2025-01-01T00:00:00Z"},
        "chart": {
            "metadata": {"name": "app", "version": "1.0.0"},
            "templates": [{"name": "templates/all.yaml", "data": BASE64_STANDARD.encode(&manifest)}],
        },
    });
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(stored.to_string().as_bytes()).unwrap();
    json!({
        "apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1",
        "metadata": {
            "name": format!("sh.helm.release.v1.{name}.v{revision}"),
            "labels": {"owner": "helm", "name": name, "status": status, "version": revision.to_string()},
        },
        "stringData": {"release": BASE64_STANDARD.encode(packed.finish().unwrap())},
    })
}

pub fn many_releases() {
    let plane = Plane::start();
    for revision in 1..=REVISIONS {
        create_all(
            &plane,
            &Vec::from_iter((0..RELEASES).map(|release| record(release, revision))),
        );
    }
    let found = plane.gvkguard("audit -o json", "").findings(&["/reason"]);
    assert_eq!(found, ["release-stranded"; RELEASES]);

    let audit = || time_command(plane.client(gvkguard()).arg("audit"), 1);
    let helm = || {
        time_command(
            plane
                .client(Command::new(tool("helm", "3")))
                .args(["list", "-A"]),
            0,
        )
    };
    let [ours, theirs] = interleaved(3, |index| if index == 0 { audit().0 } else { helm().0 });
    println!(
        "{RELEASES} releases of {REVISIONS} revisions: audit {ours:.2} s and {:.0} MiB; helm list -A {theirs:.2} s and {:.0} MiB",
        audit().1,
        helm().1
    );
}
