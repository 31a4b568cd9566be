//! Files as people save them.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    check::check,
    support::{objects::*, *},
};

const HEAD: &str =
    "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: a}\n";
const OLD: &str = "{apiVersion: extensions/v1beta1, kind: Deployment, name: x}";
const NEW: &str = "{apiVersion: apps/v1, kind: Deployment, name: x}";

fn findings(input: impl AsRef<[u8]>) -> Vec<String> {
    let run = check("-o json", input);
    assert_ne!(run.status, 2, "{run:?}");
    run.findings(&["/holder/name", "/path", "/message"])
}

#[test]
fn whatever_kubectl_reads_is_read_the_same_way() {
    let clean = format!("{HEAD}spec:\n  scaleTargetRef: {OLD}\n");
    let as_json = yaml_documents(&clean)[0].to_string();
    let utf16 = |bom: [u8; 2], unit: fn(u16) -> [u8; 2]| {
        bom.into_iter()
            .chain(clean.replace('\n', "\r\n").encode_utf16().flat_map(unit))
            .collect()
    };
    let target = |lines: &str| {
        format!(
            "{HEAD}old: &old {OLD}\nnew: &new {NEW}\nspec:\n  scaleTargetRef:\n    {}\n",
            lines.replace('\n', "\n    ")
        )
    };
    let texts = [
        format!("\u{feff}{clean}"),
        format!("---\n# nothing\n---\n\n--- # a comment\n{clean}...\n---\nnull\n---"),
        format!("{clean}---\n{clean}").replace('\n', "\r\n"),
        format!("{HEAD}spec:\n  scaleTargetRef: {NEW}\n  scaleTargetRef: {OLD}\n"),
        format!("{HEAD}spec: {{scaleTargetRef: {OLD}}}\nspec: {{}}\n"),
        format!(
            "{HEAD}spec:\n  scaleTargetRef: {{apiVersion: !!str extensions/v1beta1,\n kind: \"Deploy\\x6dent\"}}\n"
        ),
        format!("{HEAD}spec:\n  scaleTargetRef: {{apiVersion: extensions/v1beta1, kind: no}}\n"),
        format!("{HEAD}spec:\n  scaleTargetRef: {{apiVersion: extensions/v1beta1, kind: 'no'}}\n"),
        format!("{HEAD}spec:\n  scaleTargetRef: {{apiVersion: extensions/v1beta1, kind: 0x1F}}\n"),
        format!("{HEAD}spec:\n  note: \"a\nb\"\n  scaleTargetRef:\t{OLD}\n"),
        target("apiVersion: \"extensions/v1beta1\"# note\nkind: 'Deployment'#another"),
        target("*old"),
        target("<<: *old"),
        target("<<: *old\napiVersion: apps/v1"),
        target("apiVersion: apps/v1\n<<: *old"),
        target("<<: [*new, *old]"),
        target("<<: [*old, *new]"),
        format!("{as_json}\n\t{as_json}{as_json}"),
        as_json.replace(
            "\"spec\":",
            "\"spec\":{},\"note\":\"\\ud83d\\ude00\\/\",\"spec\":",
        ),
        format!(r#"{{"apiVersion":"v1","kind":"List","items":[{as_json},{as_json}]}}"#),
        format!(
            "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscalerList\nitems:\n- metadata: {{name: a}}\n  spec: {{scaleTargetRef: {OLD}}}\n"
        ),
    ];
    let raw: [Vec<u8>; 3] = [
        utf16([0xff, 0xfe], u16::to_le_bytes),
        utf16([0xfe, 0xff], u16::to_be_bytes),
        [b"# caf\xe9\n", clean.as_bytes()].concat(),
    ];
    assert_eq!(findings(&clean).len(), 1);
    for input in texts.map(String::into_bytes).into_iter().chain(raw) {
        let mut kubectl = Command::new(tool("kubectl", "1.34"));
        let shown = String::from_utf8_lossy(&input).into_owned();
        let read_by_kubectl = run(
            kubectl
                .env("KUBECONFIG", "/nonexistent")
                .args(["label", "--local", "-o", "json", "-f", "-", "a=b"]),
            &input,
        );
        assert_eq!(read_by_kubectl.status, 0, "{shown}\n{read_by_kubectl:?}");
        assert_eq!(
            findings(&input),
            findings(read_by_kubectl.stdout),
            "{shown}"
        );
    }
}

#[test]
fn twenty_thousand_documents_come_out_whole_and_in_order() {
    let input: String = (0..20_000)
        .map(|n| {
            format!(
                "---\n{HEAD}spec:\n  scaleTargetRef: {}\n",
                if n % 1000 == 0 { OLD } else { NEW }
            )
        })
        .collect();
    let run = check("-o json", input);
    assert_eq!(run.json()["summary"]["objects"], 20_000);
    assert_eq!(
        run.findings(&["/line"]),
        (0..20)
            .map(|n| (n * 6000 + 6).to_string())
            .collect::<Vec<_>>()
    );
}

#[test]
fn in_a_folder_other_files_are_skipped_and_broken_ones_are_named() {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    };
    write(
        "app/bad.yml",
        &format!("{HEAD}spec:\n  scaleTargetRef: {OLD}\n"),
    );
    write("chart/Chart.yaml", "apiVersion: v2\nname: a\n");
    write("chart/values.yaml", "kind: Deployment\n");
    write(
        "chart/templates/a.yaml",
        "apiVersion: extensions/v1beta1\nkind: Ingress\n",
    );
    write(
        "kustomization.yaml",
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n",
    );
    write(
        "chart/files/template.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Values.name }}\n",
    );
    write("tsconfig.json", "{ // comment\n\"a\": [1,}");
    write("empty.yaml", "");
    write(
        "commented-template.yaml",
        "{{/*\none\ntwo\n*/\n}}\n\n\nkind: Secret\n",
    );
    write(".git/a.yaml", "apiVersion: [kind");
    let path = folder.path().display().to_string();
    let summary = |run: Run| {
        ["objects", "errors", "skippedFiles", "complete"]
            .map(|key| run.json()["summary"][key].clone())
    };
    assert_eq!(
        summary(check(&format!("{path} -o json"), "").exits(1)),
        [json!(1), json!(1), json!(8), json!(true)]
    );

    write(
        "app/broken.yaml",
        "apiVersion: v1\nkind: Secret\n---\napiVersion: v1\nkind: Secret\ndata:\n\ta: \"{{ x }}\n",
    );
    write("app/truncated.yaml", "apiVersion: [a");
    write("app/kindless.yaml", "apiVersion: v1\nmetadata: {name: a}\n");
    let run = check(&format!("{path} {path}/missing.yaml"), "").exits(2);
    assert_has(
        &run.stdout,
        &[
            "app/broken.yaml:7",
            "kindless.yaml:1",
            "truncated.yaml:1",
            "missing.yaml",
            "No such file",
            "bad.yml:5",
            "Checked 2 objects",
            "INCOMPLETE",
        ],
    );
    assert_has(
        &check(&format!("{path}/chart/values.yaml"), "")
            .exits(2)
            .stdout,
        &["no Kubernetes object"],
    );
    assert_has(
        &check(
            &format!("--skip-non-manifests {path}/chart/values.yaml"),
            "",
        )
        .ok(),
        &["has no Kubernetes objects"],
    );
    assert_has(
        &check("-", "# nothing\n").exits(2).stdout,
        &["has no Kubernetes objects"],
    );
}

#[test]
fn bombs_are_refused_with_their_cause() {
    let levels: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
        .collect();
    let deep = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let in_json = |value: &str| cart("a", Value::Null).to_string().replace("null", value);
    for (input, cause) in [
        (format!("{HEAD}a0: &a0 x\n{levels}"), "aliases expand"),
        (
            format!(
                "{HEAD}a: &a {}\nb: [{}]",
                "x".repeat(1 << 20),
                "*a,".repeat(99)
            ),
            "aliases expand",
        ),
        (format!("{HEAD}a: &a [*a]"), "its own anchor"),
        (format!("{HEAD}a: {}", deep(100_000)), "was not checked"),
        (in_json(&deep(100_000)), "levels deep"),
        ("a\0p\0i\0".into(), "UTF-16 without"),
    ] {
        assert_has(&check("", input).exits(2).stdout, &[cause]);
    }
    check("--kube-version 1.34", in_json(&deep(9990))).ok();
    check("", format!("{HEAD}a: {}", deep(9990))).ok();
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(129 << 20).unwrap();
    assert_has(
        &check(&huge.path().display().to_string(), "")
            .exits(2)
            .stdout,
        &["128 MiB"],
    );
}

#[test]
fn what_was_not_seen_is_counted_and_never_an_all_clear() {
    let checkout = Checkout::with(&[]);
    let check = |arguments: &str| checkout.check(&format!("{arguments} --kube-version 1.34"));
    checkout.write("empty/a.yaml", "");
    for path in ["empty", "empty/a.yaml"] {
        assert_has(&check(path).exits(2).stdout, &["it has no objects"]);
        check(&format!("{path} --skip-non-manifests")).ok();
    }

    checkout.write("app/a.yaml", format!("{HEAD}---\n{}", cart("a", json!({}))));
    assert_has(
        &check("app /dev/stdin").exits(2).stdout,
        &["/dev/stdin was not checked: it has no objects"],
    );
    checkout.write(
        "app/secret.yaml",
        "apiVersion: ENC[AES256_GCM,data:x]\nkind: ENC[AES256_GCM,data:y]\nsops: {mac: z}\n",
    );
    checkout.write("app/settings.yaml", "not: [a manifest");
    checkout.write(
        "app/release.yaml",
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web}}",
    );
    std::os::unix::fs::symlink("nowhere", checkout.path("app/result")).unwrap();
    assert_has(
        &check("app").ok(),
        &[
            "Checked 1 object in 2 files (skipped 3 files",
            "NOT SEEN: 2 objects of groups that are not known, 1 unrendered release.",
        ],
    );
    let listed = check("app --list-skipped -o json");
    assert_eq!(listed.json()["summary"]["complete"], false);
    assert_has(
        &listed.ok(),
        &[
            "secret.yaml: SOPS",
            "settings.yaml: it is no manifest",
            "result: it is a link",
            "Did not check Cart a in app/a.yaml",
            "HelmRelease web in app/release.yaml",
        ],
    );
    check("app/a.yaml app/secret.yaml").ok();

    checkout.write("bare/a.yaml", HEAD);
    checkout.write(
        "bare/b.yaml",
        format!("{HEAD}spec:\n  maxReplicas: {{{{ most }}}}\n"),
    );
    assert_has(
        &check("bare").exits(2).stdout,
        &["Render the template first."],
    );
    checkout.write("bare/Chart.yaml", "name: bare");
    check("bare").ok();

    let owned = owned(plain("ConfigMap", "a"), "shop.example.org/v1", "Cart");
    for object in [cart("a", json!({})), owned] {
        checkout.write("custom/a.yaml", object);
        check("custom").ok();
        assert_has(
            &checkout.check("custom").exits(2).stdout,
            &["shop.example.org was not checked: no kubeconfig was found"],
        );
    }
    assert_has(
        &check("custom --helm-version 4").exits(2).stderr,
        &["takes --helm or --render"],
    );

    for mistake in [
        "      {{ $labels.job }} is down\n   wrong: indentation",
        "      {{ .Labels.job }}\n\tdown",
        "      fine\n    runbook: {{ $labels.job }}",
    ] {
        checkout.write("rules/a.yaml", format!("{HEAD}spec:\n  scaleTargetRef: {OLD}\n---\n{HEAD}spec:\n  annotations:\n    summary: |\n{mistake}\n"));
        assert_has(
            &check("rules").exits(2).stdout,
            &["error[removed]", "was not checked"],
        );
    }
}

#[test]
fn what_helm_prints_around_a_manifest_is_passed_over() {
    let plane = Plane::start();
    let old = json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "a"}, "spec": {"maxReplicas": 1, "scaleTargetRef": reference("extensions/v1beta1", "Deployment")}});
    let hook = with(
        with(old.clone(), "metadata|name", "hook"),
        "metadata|annotations|helm.sh/hook",
        "pre-install",
    );
    let chart = plane.chart("1.0.0", &[], &[old, hook]);
    plane.write(
        "charts/1.0.0/app/templates/NOTES.txt",
        "Thanks: for: [installing\n---\nthis",
    );
    for major in ["3", "4"] {
        for command in [
            "install web CHART --dry-run --debug",
            "upgrade --install web CHART --dry-run",
            "template web CHART",
        ] {
            let printed = plane.helm(major, &command.replace("CHART", &chart)).ok();
            let run = check(
                "-o json --helm upgrade",
                format!("Pulled: example.org/app:1.0.0\nDigest: sha256:00\n{printed}"),
            );
            assert_has(&run.stdout, &["render it with --include-crds"]);
            assert_eq!(summary_of(&run.exits(1)), json!([2, true]), "{printed}");
        }
    }
}

fn summary_of(run: &Run) -> Value {
    let summary = &run.json()["summary"];
    json!([summary["objects"], summary["complete"]])
}
