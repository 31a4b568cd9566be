//! The command line, without running a command.

use clap::{CommandFactory, Parser};

use super::{Arguments, options::parse_minor};

fn error_of(line: &str) -> Option<String> {
    let words = std::iter::once("gvkguard").chain(line.split(' '));
    Arguments::try_parse_from(words)
        .err()
        .map(|error| error.to_string())
}

#[test]
fn the_flags_fit_together_and_each_command_has_its_own_help() {
    let command = Arguments::command();
    command.clone().debug_assert();
    assert!(
        command
            .get_about()
            .unwrap()
            .to_string()
            .starts_with("Refuses Kubernetes objects")
    );
    assert_eq!(
        command
            .find_subcommand("serve")
            .unwrap()
            .get_about()
            .unwrap()
            .to_string(),
        "Run the admission webhook"
    );
}

#[test]
fn every_flag_of_the_first_release_is_still_taken() {
    for line in [
        "serve --listen 127.0.0.1:1 --metrics-listen 127.0.0.1:2 --tls-cert a --tls-key b --mode off --snapshot s",
        "serve --audit-interval 0 --log-level debug --secret-name a --service-name b --webhook-name c --ca-lifetime 1h",
        "check a b --snapshot s --crds c --helm upgrade --helm-version 4 -n ns --skip-non-manifests --strict -o sarif",
        "--config c check --kube-version v1.34.2 --kubeconfig k --context x --namespace ns --output junit",
        "audit -n ns --after a --kube-version 1.30 --strict -o github",
        "who-uses apps/Deployment -n ns -o json",
        "snapshot",
        "rules",
        "completions zsh",
    ] {
        assert_eq!(error_of(line), None, "{line}");
    }
}

#[test]
fn a_wrong_value_is_refused_with_what_would_do() {
    for (line, cause) in [
        ("serve --mode loud", "enforce, warn, off"),
        ("serve --audit-interval 9000h", "from 0 to a year"),
        ("serve --tls-cert a", "--tls-key"),
        ("check --helm rollback", "install, upgrade"),
        ("check --release web", "--helm"),
        ("audit --context a --all-contexts", "cannot be used with"),
    ] {
        let error = error_of(line).unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_kubernetes_version_may_be_spelled_as_a_server_spells_it() {
    for text in ["1.30", "v1.30", "v1.30.2", "v1.30.2-eks-1"] {
        assert_eq!(parse_minor(text), Ok(30));
    }
    for text in ["30", "2.30", "1.15", "1.x", ""] {
        assert!(parse_minor(text).is_err(), "{text}");
    }
}
