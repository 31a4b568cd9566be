//! `check --fix` and `--diff`.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use serde_json::{Value, json};

use crate::support::{objects::*, *};

const FLAGS: &str = "--kube-version 1.34 --crds ../crds.yaml";

fn checkout() -> Checkout {
    let checkout = Checkout::with(&[]);
    let mut tills = with(
        cart_crd_with(&["total"]),
        "metadata|name",
        "tills.shop.example.org",
    );
    tills["spec"]["names"] = json!({"kind": "Till", "plural": "tills"});
    let stored = tills["spec"]["versions"][0].clone();
    let same = with(
        with(with(stored.clone(), "name", "v1beta1"), "served", false),
        "storage",
        false,
    );
    let other = with(
        with(same.clone(), "name", "v1alpha1"),
        "schema|openAPIV3Schema|properties",
        json!({}),
    );
    tills["spec"]["versions"] = json!([other, same, stored]);
    checkout.write("../crds.yaml", stream(&[cart_crd(), tills]));
    checkout
}

#[test]
fn the_safe_remedies_are_shown_made_once_and_carried_in_sarif() {
    let checkout = checkout();
    let text = |[a, b, c, d, e, f, g]: [&str; 7]| {
        format!(
            "# é\r
apiVersion: shop.example.org/v1
kind: Cart
metadata: {{name: a}}
spec:
  moved: {{apiVersion: '{a}', kind: {b}, name: x}}   # stays
  inside: {{group: \"{c}\", kind: Till, name: x}}
  core: {{group: {d}, kind: Secret, name: x}}
  typo: {{apiVersion: apps/v1, kind: Deploymnt, name: x}}
  ahead: {{apiVersion: shop.example.org/v2, kind: Till, name: x}}
  shared: {{apiVersion: &old batch/v1beta1, kind: CronJob, name: x}}
  note: *old
  newer:
    apiVersion: {e}
    kind: Till
---
{{apiVersion: {f}, kind: CronJob}}
---
{{apiVersion: policy/v1beta1, kind: PodDisruptionBudget}}
---
{{apiVersion: {g}, kind: Till}}
---
{{apiVersion: shop.example.org/v1alpha1, kind: Till}}
---
{{apiVersion: batch/v1beta1, kind: CronJob, sops: {{mac: x}}}}
"
        )
    };
    let (alpha, beta, v1) = (
        "shop.example.org/v1alpha1",
        "shop.example.org/v1beta1",
        "shop.example.org/v1",
    );
    let before = text([
        "extensions/v1beta1",
        "deployment",
        v1,
        "core",
        alpha,
        "batch/v1beta1",
        beta,
    ]);
    let after = text(["apps/v1", "Deployment", SHOP, "\"\"", v1, "batch/v1", v1]);
    checkout.write("real/a.yaml", &before);
    fs::set_permissions(
        checkout.path("real/a.yaml"),
        fs::Permissions::from_mode(0o640),
    )
    .unwrap();
    symlink("real/a.yaml", checkout.path("link.yaml")).unwrap();

    let diff = checkout
        .check(&format!("link.yaml {FLAGS} --diff"))
        .exits(1);
    assert_has(
        &diff.stdout,
        &[
            "--- link.yaml\n+++ link.yaml\n",
            "\n-  core: {group: core,",
            "\n+  core: {group: \"\",",
        ],
    );
    assert_has(
        &diff.stderr,
        &["would change 7 values, and leave 6 findings"],
    );
    let sarif = checkout
        .check(&format!("link.yaml {FLAGS} -o sarif"))
        .json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0],
        json!({"deletedRegion": {"startLine": 6, "startColumn": 24, "endLine": 6, "endColumn": 42}, "insertedContent": {"text": "apps/v1"}})
    );
    assert_eq!(checkout.read("link.yaml"), before);

    for said in ["Fixed 7 values in 1 file.", "Fixed 0 values"] {
        assert_has(
            &checkout
                .check(&format!("link.yaml {FLAGS} --fix"))
                .exits(1)
                .stdout,
            &[said, "6 errors"],
        );
        assert_eq!(checkout.read("real/a.yaml"), after);
    }
    assert!(checkout.path("link.yaml").is_symlink());
    assert_eq!(
        fs::metadata(checkout.path("link.yaml"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );

    checkout.write("real/a.yaml", &before);
    fs::set_permissions(
        checkout.path("real/a.yaml"),
        fs::Permissions::from_mode(0o440),
    )
    .unwrap();
    assert_has(
        &checkout
            .check(&format!("real {FLAGS} --fix"))
            .exits(2)
            .stdout,
        &["it is read-only"],
    );
    assert_eq!(checkout.read("real/a.yaml"), before);
}

#[test]
fn an_object_that_a_patch_picks_by_its_version_is_left_alone() {
    let job = "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}";
    for (patch, is_fixed) in [
        ("{target: {kind: CronJob}, path: ops.yaml}", true),
        (
            "{target: {version: v1beta1, kind: CronJob}, path: ops.yaml}",
            false,
        ),
        (&format!("{{patch: '{job}'}}"), false),
        ("{path: job.yaml}", false),
    ] {
        let checkout = checkout();
        checkout.write("base/job.yaml", job);
        checkout.write(
            "prod/kustomization.yaml",
            format!("apiVersion: kustomize.config.k8s.io/v1beta1\npatches: [{patch}]"),
        );
        if patch.contains("job.yaml") {
            checkout.write("prod/job.yaml", job);
        }
        let said = checkout.check(&format!("base {FLAGS} --fix")).stdout;
        assert_eq!(checkout.read("base/job.yaml") != job, is_fixed, "{patch}");
        assert_eq!(said.contains("change both by hand"), !is_fixed);
    }
}

/// A file before and after its fixes, in a style that the seed picks.
fn random_file(random: &mut fastrand::Rng) -> [Vec<u8>; 2] {
    const REFERENCES: [[[&str; 2]; 2]; 5] = [
        [
            ["extensions/v1beta1", "Deployment"],
            ["apps/v1", "Deployment"],
        ],
        [["apps/v1", "statefulset"], ["apps/v1", "StatefulSet"]],
        [
            ["shop.example.org/v1beta1", "till"],
            ["shop.example.org/v1", "Till"],
        ],
        [["apps/v1", "Deployment"]; 2],
        [["gone.example.org/v1", "Thing"]; 2],
    ];
    let head = "apiVersion: shop.example.org/v1\nkind: Cart\nmetadata: {name: a}\nspec:\n  refs:\n";
    let mut texts = [String::new(), String::new()];
    for _ in 0..random.usize(1..4) {
        texts
            .iter_mut()
            .for_each(|text| *text += &format!("---\n{head}"));
        for _ in 0..random.usize(1..5) {
            let pair = random.choice(REFERENCES).unwrap();
            let quote = random.choice(["", "'", "\""]).unwrap();
            let comment = random.choice(["", " # apps/v1beta1", " # ünï 😀"]).unwrap();
            let is_flow = random.bool();
            for (text, [api_version, kind]) in texts.iter_mut().zip(pair) {
                let [api_version, kind] =
                    [api_version, kind].map(|value| format!("{quote}{value}{quote}"));
                *text += &match is_flow {
                    true => format!(
                        "  - {{name: é, apiVersion: {api_version},kind: {kind}}}{comment}\n"
                    ),
                    false => format!(
                        "  - kind:   {kind}{comment}\n\n    apiVersion: {api_version}\n    name: x\n"
                    ),
                };
            }
        }
    }
    let (line_end, encoding) = (
        random.choice(["\n", "\r\n", "\r"]).unwrap(),
        random.usize(..5),
    );
    texts.map(|text| {
        let text = text.replace('\n', line_end);
        let wide = |unit: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(unit)
                .collect()
        };
        match encoding {
            0 => wide(u16::to_le_bytes),
            1 => wide(u16::to_be_bytes),
            2 => format!("\u{feff}{text}").into_bytes(),
            3 => [b"# caf\xe9", line_end.as_bytes(), text.as_bytes()].concat(),
            _ => text.into_bytes(),
        }
    })
}

#[test]
fn only_the_intended_values_change_in_any_style_and_encoding() {
    let checkout = checkout();
    let mut random = fastrand::Rng::with_seed(15);
    let files: Vec<[Vec<u8>; 2]> = (0..300).map(|_| random_file(&mut random)).collect();
    let path = |number: usize| checkout.path(&format!("{number}.yaml"));
    for (number, [before, _]) in files.iter().enumerate() {
        fs::write(path(number), before).unwrap();
    }
    assert!(
        files
            .iter()
            .filter(|[before, after]| before != after)
            .count()
            > 200
    );

    checkout.check(&format!(". {FLAGS} --fix")).exits(1);
    for (number, [_, after]) in files.iter().enumerate() {
        assert_eq!(fs::read(path(number)).unwrap(), *after, "file {number}");
    }
    let left = checkout
        .check(&format!(". {FLAGS} -o json"))
        .findings(&["/reference/kind"]);
    assert!(left.iter().all(|kind| kind == "Thing"));
}

#[test]
fn an_edit_must_suit_every_cluster_and_an_autoscalers_two_schemas_are_one() {
    let (plane, checkout) = (Plane::start_with("1.25", &[]), checkout());
    let schemas = ["v2beta2", "v2"].map(|version| {
        let document = plane
            .request(
                "GET",
                &format!("/openapi/v3/apis/autoscaling/{version}"),
                "",
            )
            .json();
        let prefix = format!("io.k8s.api.autoscaling.{version}.");
        // No manifest has a status.
        let all = document["components"]["schemas"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, _)| !name.ends_with("Status"));
        let fields = |schema: &Value| {
            json!([
                Vec::from_iter(schema["properties"].as_object().unwrap().keys()),
                schema["required"]
            ])
        };
        all.filter_map(|(name, schema)| {
            Some((name.strip_prefix(&prefix)?.to_owned(), fields(schema)))
        })
        .collect::<Vec<_>>()
    });
    assert!(schemas[0].len() > 10);
    assert_eq!(schemas[0], schemas[1]);

    for (name, versions) in [("old", &["v1beta1"][..]), ("new", &["-v1beta1*", "v1"])] {
        plane.install(&[cart_crd(), crd(SHOP, "Till", versions)]);
        checkout.write(
            &format!("../snapshots/{name}.json"),
            plane.gvkguard("snapshot", "").ok(),
        );
    }
    checkout.write("a.yaml", cart_to("a", "shop.example.org/v1beta1", "Till"));
    assert_eq!(
        checkout
            .check("a.yaml --snapshot ../snapshots --diff")
            .exits(1)
            .stdout,
        ""
    );
    assert_has(
        &checkout
            .check("a.yaml --snapshot ../snapshots/new.json --fix")
            .ok(),
        &["Fixed 1 value"],
    );
}
