//! The page of all rules, made from their data.

use std::fmt::Write;

use crate::api::Glob;
use crate::knowledge::{
    Rule, RuleFile,
    rule::{Case, Conditions, Resolve},
};

/// Each text as code, with `separator` between them.
pub(super) fn codes(
    texts: impl IntoIterator<Item = impl std::fmt::Display>,
    separator: &str,
) -> String {
    texts
        .into_iter()
        .map(|text| format!("`{text}`"))
        .collect::<Vec<_>>()
        .join(separator)
}

fn value(pattern: &Glob) -> String {
    match pattern.to_string().as_str() {
        "" => "unset".into(),
        "?*" => "set".into(),
        pattern => format!("`{pattern}`"),
    }
}

fn conditions(word: &str, conditions: &Conditions) -> Vec<String> {
    let mut parts = Vec::new();
    for (field, patterns) in conditions {
        let values: Vec<String> = patterns.iter().map(value).collect();
        parts.push(format!("{word} `{field}` is {}", values.join(" or ")));
    }
    parts
}

fn reading(rule: &Rule) -> String {
    let mut parts = vec![format!("**{:?}**", rule.role).to_lowercase()];
    parts.extend(
        conditions("when", &rule.when)
            .into_iter()
            .chain(conditions("unless", &rule.unless)),
    );
    if rule.only_silences() {
        return parts.join("; ");
    }
    let defaults = [
        &rule.defaults.api_version,
        &rule.defaults.group,
        &rule.defaults.version,
        &rule.defaults.kind,
        &rule.defaults.resource,
    ];
    let defaults = codes(defaults.into_iter().flatten(), " ");
    let traits = [
        (
            rule.resolve == Resolve::AnyVersion,
            "version ignored".into(),
        ),
        (
            rule.resolve == Resolve::Contract,
            "version from the contract label".into(),
        ),
        (
            rule.resolve != Resolve::Contract && !rule.contract.is_empty(),
            "needs a contract label".into(),
        ),
        (
            matches!(rule.resolve, Resolve::Guess | Resolve::GuessSimple),
            "plural guessed".into(),
        ),
        (rule.scale, "needs scale".into()),
        (rule.case == Case::Strict, "case matters".into()),
        (rule.case == Case::Mapper, "lower case works".into()),
        (!defaults.is_empty(), format!("default {defaults}")),
        (
            !rule.accepts.is_empty(),
            format!(
                "takes only {}",
                codes(rule.accepts.iter().map(|api| api.borrowed().item()), ", ")
            ),
        ),
        (
            rule.may_arrive_later.is_some(),
            "its CRD may arrive later".into(),
        ),
        (rule.warn_only, "only warns".into()),
    ];
    parts.extend(
        traits
            .into_iter()
            .filter_map(|(applies, words)| applies.then_some(words)),
    );
    parts.join("; ")
}

pub fn render(files: &[RuleFile]) -> String {
    let mut page =
        "# Rules\n\n`gvkguard rules` prints this page, and then the [operators](operators.md). [Writing rules](writing-rules.md) explains its words.\n"
            .to_owned();
    for file in files {
        let _ = writeln!(page, "\n## {}", file.ecosystem);
        if !file.rules.is_empty() {
            page += "\n| Rule | Holders | Fields | Reading | Source |\n|---|---|---|---|---|\n";
        }
        for rule in &file.rules {
            let (holders, paths) = (codes(&rule.holders, "<br>"), codes(&rule.paths, "<br>"));
            let _ = writeln!(
                page,
                "| `{}` | {holders} | {paths} | {} | {} |",
                rule.name,
                reading(rule),
                rule.source
            );
        }

        if !file.look_alikes.is_empty() {
            let _ = writeln!(
                page,
                "\nLook-alikes, which no shape or selector reports: {}.",
                codes(&file.look_alikes, ", ")
            );
        }
    }
    page
}
