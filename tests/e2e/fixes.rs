//! `check --fix` and `--diff`.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink},
    process::Command,
};

use serde_json::json;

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
    let text = |[a, b, c, d, e]: [&str; 5]| {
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
{{apiVersion: batch/v1beta1, kind: CronJob}}
---
{{apiVersion: policy/v1beta1, kind: PodDisruptionBudget}}
---
{{apiVersion: shop.example.org/v1beta1, kind: Till}}
---
{{apiVersion: shop.example.org/v1alpha1, kind: Till}}
---
{{apiVersion: shop.example.org/v1, kind: Cart, sops: {{mac: x}}, spec: {{a: {{apiVersion: batch/v1beta1, kind: CronJob, name: x}}}}}}
"
        )
    };
    let v1 = "shop.example.org/v1";
    let alpha = "shop.example.org/v1alpha1";
    let before = text(["extensions/v1beta1", "deployment", v1, "core", alpha]);
    let after = text(["apps/v1", "Deployment", SHOP, "\"\"", v1]);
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
        &["would change 5 values, and leave 8 findings"],
    );
    let sarif = checkout
        .check(&format!("link.yaml {FLAGS} -o sarif"))
        .json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0],
        json!({"deletedRegion": {"startLine": 6, "startColumn": 24, "endLine": 6, "endColumn": 42}, "insertedContent": {"text": "apps/v1"}})
    );
    assert_eq!(checkout.read("link.yaml"), before);

    checkout.write("copy.yaml", &before);
    let mut patch = Command::new("patch");
    patch
        .args(["--binary", "--fuzz=0"])
        .arg(checkout.path("copy.yaml"));
    run(&mut patch, &diff.stdout).ok();
    assert_eq!(checkout.read("copy.yaml"), after);

    // Only root can give a file away. For anybody else, the owner is the same to begin with.
    let _ = chown(checkout.path("real/a.yaml"), Some(1234), Some(5678));
    let owner = || {
        let metadata = fs::metadata(checkout.path("real/a.yaml")).unwrap();
        (metadata.uid(), metadata.gid())
    };
    let old_owner = owner();
    for said in ["Fixed 5 values in 1 file.", "Fixed 0 values"] {
        assert_has(
            &checkout
                .check(&format!("link.yaml {FLAGS} --fix"))
                .exits(1)
                .stdout,
            &[said, "8 errors"],
        );
        assert_eq!(checkout.read("real/a.yaml"), after);
    }
    assert_eq!(owner(), old_owner);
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
        &["it is read-only", "10 errors, 2 warnings", "Fixed 0 values"],
    );
    assert_eq!(checkout.read("real/a.yaml"), before);
}

#[test]
fn an_objects_own_type_is_left_alone_so_that_every_patch_still_picks_it() {
    let checkout = checkout();
    checkout.use_programs(&["kustomize"]);
    let owner = "{apiVersion: apps/v1beta1, kind: Deployment, name: x, uid: a}";
    checkout.write(
        "base/job.yaml",
        format!("{{apiVersion: batch/v1beta1, kind: CronJob, metadata: {{name: a, ownerReferences: [{owner}]}}}}"),
    );
    checkout.write("base/kustomization.yaml", "resources: [job.yaml]");
    checkout.write(
        ".prod/Kustomization",
        "resources: [../base]\npatches: [{target: {version: v1beta.*}, path: ops.txt}]",
    );
    checkout.write(".prod/ops.txt", "- {op: add, path: /patched, value: true}");
    let said = checkout.check(&format!("base {FLAGS} --fix")).exits(1);
    assert_has(&said.stdout, &["Fixed 1 value", "apiVersion: batch/v1`"]);
    let mut build = checkout.command(Command::new(tool("kustomize", "")));
    assert_has(
        &run(build.args(["build", ".prod"]), "").ok(),
        &["patched: true", "apiVersion: apps/v1\n"],
    );
}

#[test]
fn nothing_is_written_without_a_target_or_in_another_encoding() {
    let checkout = checkout();
    let text = cart_to("a", "batch/v1beta1", "CronJob").to_string();
    checkout.write("a.yaml", &text);
    assert_has(
        &checkout.check("a.yaml --fix").exits(2).stderr,
        &["pass --kube-version or --snapshot"],
    );
    assert_eq!(checkout.read("a.yaml"), text);

    let with_mark = format!("\u{feff}{text}");
    let utf16: Vec<u8> = with_mark
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [utf16, [b"# caf\xe9\n", text.as_bytes()].concat()] {
        fs::write(checkout.path("a.yaml"), &bytes).unwrap();
        assert_has(
            &checkout
                .check(&format!("a.yaml {FLAGS} --fix"))
                .exits(2)
                .stdout,
            &["it is not UTF-8", "error[removed]"],
        );
        assert_eq!(fs::read(checkout.path("a.yaml")).unwrap(), bytes);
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
    let line_end = random.choice(["\n", "\r\n"]).unwrap();
    let mark = random.choice(["", "\u{feff}"]).unwrap();
    texts.map(|text| format!("{mark}{}", text.replace('\n', line_end)).into_bytes())
}

#[test]
fn only_the_intended_values_change_in_any_style() {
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
fn an_edit_must_suit_every_cluster() {
    let (plane, checkout) = (Plane::start_with("1.25", &[]), checkout());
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

    // Kubernetes 1.25 has no v1 of this kind, and the folder of such a cluster may include the base.
    let base = cart_to("a", "flowcontrol.apiserver.k8s.io/v1beta2", "FlowSchema");
    checkout.write("base/a.yaml", &base);
    checkout.write("old/kustomization.yaml", "resources: [../base]");
    let is_edited = |flags: &str| {
        let diff = checkout.check(&format!("base --diff {flags}")).stdout;
        diff.contains("+++")
    };
    assert!(is_edited(FLAGS));
    assert!(!is_edited("--snapshot ../snapshots --kube-version 1.34"));
    checkout.write(
        ".gvkguard.yaml",
        "version: 1\ncheck: {snapshots: {old: ../snapshots/old.json}}",
    );
    assert!(!is_edited(FLAGS) && !is_edited(""));
}
