//! Checks the data, and holds the files that are made from it in step with it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use super::{HolderPattern, Rule, RuleFile, RuleSet, images::OperatorFile, plan::expand_braces};
use crate::{
    catalog::history,
    report::{operators_page, rules_page},
    testing::{assert_current, plural},
};

#[test]
fn the_chart_lists_the_kinds_that_have_rules() {
    let set = RuleSet::new(RuleFile::default(), &[]).unwrap();
    let mut holders: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for rule in RuleFile::built_in()
        .unwrap()
        .into_iter()
        .flat_map(|file| file.rules)
    {
        let patterns = rule
            .holders
            .iter()
            .flat_map(|text| expand_braces(text).unwrap());
        for api in patterns.filter_map(|text| text.parse::<HolderPattern>().unwrap().0) {
            if set.is_holder(api.borrowed()) {
                holders
                    .entry(api.group)
                    .or_default()
                    .insert(plural(&api.kind));
            }
        }
    }
    let mut file = "# Made from the rules by a test; do not edit.\n".to_owned();
    let groups: BTreeSet<&str> = history::groups()
        .filter(|group| group.contains('.'))
        .collect();
    writeln!(file, "builtInGroups: {:?}", Vec::from_iter(groups)).unwrap();
    for (key, is_custom) in [("builtIn", false), ("custom", true)] {
        writeln!(file, "{key}:").unwrap();
        for (group, resources) in holders
            .iter()
            .filter(|(group, _)| history::is_custom_group(group) == is_custom)
        {
            writeln!(file, "  {group:?}: {:?}", Vec::from_iter(resources)).unwrap();
        }
    }
    file += "operatorGroups:\n";
    for group in custom_groups_of_operators() {
        writeln!(file, "  - {group}").unwrap();
    }
    assert_current("manifests/chart/files/holders.yaml", &file);
}

fn custom_groups_of_operators() -> BTreeSet<&'static str> {
    let files = OperatorFile::built_in().unwrap();
    let images = files.iter().flat_map(|file| &file.images);
    images
        .flat_map(|image| &image.needs)
        .flat_map(|need| &need.apis)
        .map(|api| api.group.as_str())
        .filter(|group| history::is_custom_group(group))
        .collect()
}

#[test]
fn the_page_of_rules_is_current() {
    assert_current(
        "docs/rules.md",
        &rules_page::render(&RuleFile::built_in().unwrap()),
    );
}

#[test]
fn the_page_of_operators_is_current() {
    assert_current(
        "docs/operators.md",
        &operators_page::render(OperatorFile::built_in().unwrap()),
    );
}

#[test]
fn every_built_in_rule_has_its_own_name_and_a_source() {
    let mut names = BTreeSet::new();
    for Rule { name, source, .. } in RuleFile::built_in()
        .unwrap()
        .into_iter()
        .flat_map(|file| file.rules)
    {
        assert!(source.contains('/'), "{name} names no source");
        assert!(names.insert(name.clone()), "{name} is used twice");
    }
    for image in OperatorFile::built_in()
        .unwrap()
        .iter()
        .flat_map(|file| &file.images)
    {
        let sources = image.needs.iter().map(|need| &need.source);
        for source in sources.chain(image.optional.iter().map(|optional| &optional.source)) {
            assert!(
                source.contains(' '),
                "{} has a range without a tag and a file",
                image.name
            );
        }
        assert!(
            names.insert(image.name.clone()),
            "{} is used twice",
            image.name
        );
    }
}

fn spelled_out(texts: &[String]) -> Vec<String> {
    texts
        .iter()
        .flat_map(|text| expand_braces(text).unwrap())
        .collect()
}

/// Whether some text fits both patterns, in which a piece `*` stands for any.
fn overlap(a: &[String], b: &[String], pieces: fn(&str) -> Vec<String>) -> bool {
    spelled_out(a).iter().any(|a| {
        spelled_out(b).iter().any(|b| {
            let (a, b) = (pieces(a), pieces(b));
            a.len() == b.len()
                && a.iter()
                    .zip(&b)
                    .all(|(a, b)| a == b || a == "*" || b == "*")
        })
    })
}

fn group_and_kind(holder: &str) -> Vec<String> {
    [holder.split('/').next(), holder.rsplit('/').next()]
        .map(|piece| piece.unwrap().into())
        .into()
}

fn steps(path: &str) -> Vec<String> {
    path.replace("[]", ".[]")
        .split('.')
        .map(String::from)
        .collect()
}

fn compete(a: &Rule, b: &Rule) -> bool {
    a.when.is_empty() == b.when.is_empty()
        && overlap(&a.holders, &b.holders, group_and_kind)
        && overlap(&a.paths, &b.paths, steps)
}

#[test]
fn no_rule_depends_on_the_order_of_files() {
    let files = RuleFile::built_in().unwrap();
    assert!(compete(&files[0].rules[0], &files[0].rules[0]));
    for (index, file) in files.iter().enumerate() {
        for other in files[..index].iter().flat_map(|other| &other.rules) {
            for rule in &file.rules {
                assert!(
                    !compete(rule, other),
                    "{} and {} claim one field",
                    rule.name,
                    other.name
                );
            }
        }
    }
}
