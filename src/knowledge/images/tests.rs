//! How a container is recognised, and what the built-in table holds.

use std::collections::HashSet;

use super::{
    ImageRule, ImageTable, Numbers, OperatorFile, TableSays,
    Truth::{self, *},
};
use crate::{
    api::Api,
    testing::{config, document},
};

fn table(rule: &str) -> ImageTable {
    let rule: ImageRule = serde_saphyr::from_str(rule).unwrap();
    ImageTable::new(vec![rule], &HashSet::new()).unwrap()
}

/// The version of the first need, and the release that the image is taken for.
fn judged(table: &ImageTable, image: &str) -> (Option<String>, Option<String>) {
    let workload = document(&format!(
        "{{image: '{image}', metadata: {{labels: {{release: 1.0.1}}}}}}"
    ));
    let programs = table.programs(workload.root(), workload.root());
    let Some(program) = programs.first() else {
        return (None, None);
    };
    let version = program
        .needs()
        .next()
        .map(|(need, _)| need.apis[0].version.clone());
    (version, program.judged_as().map(String::from))
}

#[test]
fn an_image_is_judged_by_repository_and_release() {
    let table = table(
        "{name: x, repositories: [acme/op, library/solo, acme/built-*], tagPrefixes: [ubi8-], tagSuffixes: [-release, '-debian-*'], needs: [
           {releases: 1.0.0 to 1.1, apis: [a.example/v1]}, {releases: 2.0.0 to 2.1.3, apis: [a.example/v2]}]}",
    );
    for (image, version, judged_as) in [
        ("acme/op:1.1.9", Some("v1"), None),
        (
            "mirror.example:5000/hub/acme/op:v2.0.0-release",
            Some("v2"),
            None,
        ),
        ("acme/op:2.1.3@sha256:00", Some("v2"), None),
        ("acme/op:2.1.4", Some("v2"), None),
        ("acme/op:2.2.0", Some("v2"), Some("2.1.3")),
        ("acme/op", Some("v2"), Some("2.1.3")),
        ("acme/op:dev", None, None),
        ("acme/op:main-4f2a9c1", None, None),
        ("acme/op:20260105", None, None),
        ("acme/op:2.1", Some("v2"), None),
        ("acme/op:v2", Some("v2"), Some("v2")),
        ("acme/op:latest", Some("v2"), Some("2.1.3")),
        ("mirror.example:5000/acme/op@sha256:00", None, None),
        ("acme/op:1.0.0-rc.1", Some("v1"), Some("1.0.0")),
        ("acme/op:1.1", Some("v1"), None),
        ("acme/op:0.9.0", None, None),
        ("acme/op:1.5.0", None, None),
        ("not-acme/op:1.0.0", None, None),
        ("acme/op-agent:1.0.0", None, None),
        ("acme/op:ubi8-1.0.0", Some("v1"), None),
        ("acme/op:1.0.0-debian-12-r3", Some("v1"), None),
        ("acme/built-10a3e3:1.0.0", Some("v1"), None),
        ("other/built-10a3e3:1.0.0", None, None),
        ("solo:1.0.0", Some("v1"), None),
        ("docker.io/solo:1.0.0", Some("v1"), None),
        ("mirror.example/hub/library/solo:1.0.0", Some("v1"), None),
        ("somebody/solo:1.0.0", None, None),
        ("mirror.example/somebody/solo:1.0.0", None, None),
    ] {
        let found = judged(&table, image);
        assert_eq!(
            (found.0.as_deref(), found.1.as_deref()),
            (version, judged_as),
            "{image}"
        );
    }
}

#[test]
fn a_floating_tag_is_sure_only_if_its_whole_range_agrees() {
    let table = table(
        "{name: x, repositories: [op], needs: [{releases: 1.0.0 to 1.1.2, apis: [a.example/v1]},
           {releases: 1.1.3 to 2.3, apis: [a.example/v2]}, {releases: 2.4.0 to 3.0.1, apis: [a.example/v2]}]}",
    );
    for (tag, version, judged_as) in [
        ("1.0", "v1", None),
        ("1.1", "v2", Some("1.1")),
        ("v2", "v2", None),
        ("3.0", "v2", None),
        ("3", "v2", Some("3")),
    ] {
        let found = judged(&table, &format!("op:{tag}"));
        assert_eq!(
            (found.0.as_deref(), found.1.as_deref()),
            (Some(version), judged_as),
            "{tag}"
        );
    }
}

#[test]
fn a_bare_name_matches_under_any_prefix_and_a_label_stands_in_for_a_missing_tag() {
    let table = table(
        "{name: x, repositories: [op], versionLabel: release, readUpTo: 2.0.0, needs: [{releases: 1.0.1, apis: [a.example/v1]}]}",
    );
    assert_eq!(
        judged(&table, "a.example/b/op@sha256:00"),
        (Some("v1".into()), None)
    );
    assert_eq!(judged(&table, "op:1.9.0"), (None, None));
    assert_eq!(judged(&table, "op:3.0.0"), (None, Some("2.0.0".into())));
}

fn truth(of_image: &str, of_need: &str, container: &str) -> Truth {
    let table = table(&format!(
        "{{name: x, repositories: [a/op], {of_image} needs: [{{releases: 1.0.0, apis: [a.example/v1], {of_need}}}]}}"
    ));
    let container = document(&format!("{{image: 'a/op:1.0.0', {container}}}"));
    let programs = table.programs(container.root(), container.root());
    programs[0].needs().next().unwrap().1
}

#[test]
fn a_condition_holds_fails_or_cannot_be_told() {
    let (on, not_off) = (
        "when: [{flag: extra, env: EXTRA}]",
        "unless: [{flag: extra, is: ['false']}]",
    );
    let source = "when: [{flag: source, is: [crd]}]";
    for (condition, container, expected) in [
        (on, "", No),
        (on, "args: [--extra]", Yes),
        (on, "command: [op, -Extra=1]", Yes),
        (on, "args: [--extra, run]", Yes),
        (on, "args: [--extra, --extra=false]", No),
        (on, "args: [--extras]", No),
        (on, "args: [--extra, 'false']", Unknown),
        (on, "args: ['--extra=$(WANTED)']", Unknown),
        (on, "args: ['$(MORE_FLAGS)']", Unknown),
        (on, "env: [{name: EXTRA, value: 'True'}]", Yes),
        (
            on,
            "env: [{name: EXTRA, value: 'true'}], args: [--extra=false]",
            No,
        ),
        (on, "env: [{name: EXTRA}]", No),
        (on, "env: [{name: EXTRA, valueFrom: {}}]", Unknown),
        (on, "envFrom: [{configMapRef: {name: c}}]", Unknown),
        (on, "args: [--config=/etc/op.yaml]", Unknown),
        (on, "args: [--config, /etc/op.yaml, --extra]", Yes),
        (on, "command: [/bin/sh, -ec, op --extra]", Unknown),
        (not_off, "", Yes),
        (not_off, "args: [--extra]", Yes),
        (not_off, "args: [--extra=0]", No),
        (not_off, "envFrom: [{}]", Yes),
        (source, "args: [--source, crd, --source=ingress]", Yes),
        (source, "args: [--source=ingress, crd]", No),
        (
            "when: [{flag: 'providers.crd*', is: ['*']}]",
            "args: [--providers.crd]",
            Yes,
        ),
        (
            "when: [{flag: 'providers.crd*', is: ['*']}]",
            "args: [--providers.file]",
            No,
        ),
        ("unless: [{word: [webhook]}]", "args: [webhook]", No),
        (
            "unless: [{word: ['cp *']}]",
            "command: [sh, -c, cp /op /shared]",
            No,
        ),
        ("unless: [{unreadable: a ConfigMap}]", "", Unknown),
        ("", "command: [sh, -c, op]", Yes),
    ] {
        assert_eq!(
            truth("configFlags: [config],", condition, container),
            expected,
            "{condition} {container}"
        );
    }
}

#[test]
fn a_config_file_that_overrides_the_flags_leaves_each_condition_open() {
    let (overridden, when) = (
        "overriddenBy: [{mount: [/etc/op]}],",
        "when: [{flag: extra}]",
    );
    assert_eq!(truth(overridden, when, "args: [--extra]"), Yes);
    assert_eq!(
        truth(
            overridden,
            when,
            "args: [--extra], volumeMounts: [{mountPath: /etc/op/}]"
        ),
        Unknown
    );
    assert_eq!(
        truth(overridden, "", "volumeMounts: [{mountPath: /etc/op}]"),
        Yes
    );
    assert_eq!(
        truth(
            "when: [{word: [operator]}],",
            when,
            "args: [agent, --extra]"
        ),
        No
    );
}

#[test]
fn the_table_testifies_only_to_what_was_read() {
    let table = table(
        "{name: x, repositories: [a/op], optional: [{releases: 1.0.0 to 1.1.0, kinds: ['b.example/*']}], needs: [
           {releases: 1.0.0 to 1.1.0, apis: [a.example/v1/Sure]},
           {releases: 1.1.0, apis: [a.example/v1/Later]},
           {releases: 1.0.0, apis: [a.example/v1/Off], when: [{flag: extra}]},
           {releases: 1.0.0, apis: [a.example/v1/Guessed], confirmed: false}]}",
    );
    for (tag, api, expected) in [
        ("1.0.0", "a.example/v1/Sure", TableSays::Needed),
        ("1.0.0", "a.example/v2/Sure", TableSays::NotNeeded),
        ("1.0.0", "a.example/v1/Off", TableSays::NotNeeded),
        ("1.0.0", "b.example/v1/Any", TableSays::NotNeeded),
        ("1.0.0", "a.example/v1/Later", TableSays::NotNeeded),
        ("0.9.0", "a.example/v1/Later", TableSays::Silent),
        ("1.0.0", "a.example/v1/Guessed", TableSays::Silent),
        ("1.0.0", "a.example/v1/Unheard", TableSays::Silent),
        ("2.0.0", "a.example/v2/Sure", TableSays::Silent),
        ("2.0.0", "b.example/v1/Any", TableSays::NotNeeded),
    ] {
        let container = document(&format!("{{image: 'a/op:{tag}'}}"));
        let programs = table.programs(container.root(), container.root());
        assert_eq!(
            programs[0].table_says(Api::parse(api).unwrap()),
            expected,
            "{tag} {api}"
        );
    }
}

fn built_in() -> impl Iterator<Item = &'static ImageRule> {
    OperatorFile::built_in()
        .unwrap()
        .iter()
        .flat_map(|file| &file.images)
        .map(AsRef::as_ref)
}

fn image_at(repository: &str, [major, minor, patch]: Numbers) -> String {
    format!(
        "{{image: 'mirror.example/{}:{major}.{minor}.{patch}'}}",
        repository.replace('*', "1f")
    )
}

#[test]
fn at_least_sixty_operators_have_needs() {
    let files = OperatorFile::built_in().unwrap().iter();
    let with_needs = files.filter(|file| {
        !file.installs_own_crds
            && file
                .images
                .iter()
                .any(|image| image.needs.iter().any(|need| need.confirmed))
    });
    assert!(with_needs.count() >= 60);
}

#[test]
fn each_built_in_need_is_found_under_each_name_of_its_image() {
    let table = config("").rules.images;
    for rule in built_in() {
        for (repository, need) in rule
            .repositories
            .iter()
            .flat_map(|name| rule.needs.iter().map(move |need| (name, need)))
        {
            assert!(
                repository.contains('/'),
                "{repository} would match anybody's image"
            );
            let container = document(&image_at(repository, need.releases.first));
            let programs = table.programs(container.root(), container.root());
            assert!(
                programs.iter().all(|program| program.judged_as().is_none()),
                "{repository}"
            );
            assert!(
                programs
                    .iter()
                    .flat_map(|program| program.needs())
                    .any(|(found, _)| std::ptr::eq(found, need)),
                "{repository} {}",
                need.releases.text
            );
        }
    }
}
