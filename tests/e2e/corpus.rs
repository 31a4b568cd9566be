//! Public projects' own manifests and CRDs, which show up false alarms.

use std::{collections::BTreeMap, fs};

use crate::support::{objects::*, *};

const REVIEWED: &str = "tests/data/corpus-denials.txt";

fn corpus(path: &str) -> String {
    shared("corpus").join(path).display().to_string()
}

/// `GVKGUARD_UPDATE=1` rewrites the list. Read every line that changes, and give it its judgement.
fn the_server_refuses_each_unknown_field(plane: &Plane, runs: &[Run]) {
    let mut count = 0;
    for finding in runs
        .iter()
        .flat_map(|run| run.findings(&["/reason", "/file", "/path"]))
    {
        let Some((file, path)) = finding
            .strip_prefix("unknown-field ")
            .and_then(|rest| rest.split_once(' '))
        else {
            continue;
        };
        let refusal = plane.kubectl(&format!("create --dry-run=server -f {}", corpus(file)));
        // The server quotes no key.
        let path = path.replace("[\"", ".").replace("\"]", "");
        assert_has(&refusal.stderr, &[&format!("unknown field \"{path}\"")]);
        count += 1;
    }
    assert!(count > 0);
    eprintln!("{count} unknown fields, each of which the API server refuses");
}

#[test]
#[ignore = "needs GVKGUARD_TEST_DATA"]
fn the_denials_in_the_corpus_are_the_reviewed_ones() {
    let mut projects: Vec<String> = fs::read_dir(corpus(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    projects.retain(|name| fs::exists(corpus(&format!("{name}/SOURCE"))).unwrap_or(false));
    projects.sort();
    let is_current = |name: &&String| !name.contains("-v0") && !name.contains("-v1");
    let plane = Plane::start_with("1.34", &[]);
    for crds in projects
        .iter()
        .filter(is_current)
        .map(|name| corpus(&format!("{name}/crds.yaml")))
        .filter(|file| fs::exists(file).unwrap())
    {
        plane.apply_crd_files(&crds);
    }
    // One project at a time, so that no CRD among one's examples counts for another.
    let snapshot = plane.write("snapshot.json", plane.gvkguard("snapshot", "").ok());
    let check = |name| {
        run(
            gvkguard().current_dir(corpus("")).args([
                "check",
                "-o",
                "json",
                "--snapshot",
                &snapshot,
                &format!("{name}/examples"),
            ]),
            "",
        )
    };
    let runs: Vec<Run> = projects.iter().map(check).collect();
    assert!(
        runs.iter()
            .all(|run| run.json()["summary"]["complete"] == true
                && run.json()["summary"]["skippedFiles"] == 0)
    );
    let total = |key| {
        runs.iter()
            .map(|run| run.json()["summary"][key].as_u64().unwrap())
            .sum::<u64>()
    };
    eprintln!(
        "{} objects, {} errors, {} warnings",
        total("objects"),
        total("errors"),
        total("warnings")
    );
    let keys = [
        "/severity",
        "/file",
        "/line",
        "/path",
        "/reason",
        "/reference/group",
        "/reference/version",
        "/reference/kind",
    ];
    let findings: Vec<String> = runs.iter().flat_map(|run| run.findings(&keys)).collect();
    the_server_refuses_each_unknown_field(&plane, &runs);
    // An object whose own type is not served never reaches a webhook, and neither does an unknown field.
    let denials = findings
        .iter()
        .filter_map(|line| line.strip_prefix("error "))
        .filter(|line| !line.contains(" apiVersion ") && !line.contains(" unknown-field "));
    let denials: Vec<String> = denials
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();

    let reviewed = fs::read_to_string(project(REVIEWED)).unwrap();
    let judgements: BTreeMap<&str, &str> = reviewed
        .lines()
        .filter_map(|line| line.split_once(": ").map(|(why, denial)| (denial, why)))
        .collect();
    let header = reviewed
        .lines()
        .take_while(|line| line.starts_with('#'))
        .map(|line| format!("{line}\n"));
    let lines = denials.iter().map(|denial| {
        format!(
            "{}: {denial}\n",
            judgements.get(denial.as_str()).unwrap_or(&"UNREAD")
        )
    });
    let current: String = header.chain(lines).collect();
    if std::env::var_os("GVKGUARD_UPDATE").is_some() {
        fs::write(project(REVIEWED), &current).unwrap();
    }
    assert!(
        current == reviewed && !current.contains("UNREAD"),
        "the denials differ from {REVIEWED}:\n{current}"
    );
}

#[test]
#[ignore = "needs GVKGUARD_TEST_DATA"]
fn check_names_what_stunner_0_17_misses_until_the_crds_are_upgraded() {
    let plane = Plane::start_with("1.34", &[]);
    plane.apply_crd_files(&format!(
        "{} -f {}",
        corpus("stunner-v0.16/crds.yaml"),
        corpus("gateway-api-v0.6.2/crds.yaml")
    ));
    let missing = || {
        let run = plane.gvkguard(
            &format!("check -o json {}", corpus("stunner-v0.17/examples")),
            "",
        );
        let mut found = run.findings(&[
            "/reference/group",
            "/reference/version",
            "/reference/kind",
            "/fix",
        ]);
        found.retain(|line| line.starts_with("stunner.") || line.starts_with("gateway."));
        found.join("\n")
    };
    let before = missing();
    assert_has(
        &before,
        &[
            "gateway.networking.k8s.io v1 Gateway ",
            "k8s.io v1 GatewayClass ",
            "stunner.l7mp.io v1 GatewayConfig ",
            "stunner.l7mp.io v1 UDPRoute ",
            "Upgrade that CRD",
        ],
    );
    plane.apply_crd_files(&format!(
        "{} -f {}",
        corpus("stunner-v0.17/crds.yaml"),
        corpus("stunner-v0.17/crds-gateway-api.yaml")
    ));
    assert_eq!(missing(), "");
}

#[test]
#[ignore = "needs GVKGUARD_TEST_DATA"]
fn a_downgrade_of_the_real_gateway_api_is_foreseen_and_refused() {
    let (plane, _guard) = Plane::guarded(&[]);
    plane.apply_crd_files(&corpus("stunner-v0.17/crds-gateway-api.yaml"));
    plane.install(&[deployment("needy", "gateway.networking.k8s.io/v1/Gateway")]);
    let old = corpus("gateway-api-v0.6.2/crds.yaml");
    let foreseen = plane
        .gvkguard(&format!("audit -o json --after {old}"), "")
        .exits(1)
        .findings(&["/severity", "/holder/name", "/new"]);
    assert_eq!(foreseen[0], "error needy true");
    let denial = plane
        .kubectl(&format!("apply --server-side --force-conflicts -f {old}"))
        .denied();
    assert_has(
        &denial,
        &[
            "CRD gateways.gateway.networking.k8s.io stops serving v1",
            "Deployment default/needy",
        ],
    );
    assert_eq!(denial.matches("denied the request").count(), 1);
}
