//! The page of all operators and their needs, made from their data.

use super::rules_page::codes;
use crate::knowledge::images::{Condition, ImageRule, Need, OperatorFile, Pattern};

const INTRODUCTION: &str = "# Operators

gvkguard knows which APIs these programs need, release by release. The table is model-labelled from each project's
source. [Requirements](requirements.md) says how it is used, and [Adding an operator](adding-an-operator.md) how to
extend it. `gvkguard rules` prints this page.
";

pub fn render(files: &[OperatorFile]) -> String {
    let mut files: Vec<&OperatorFile> = files.iter().collect();
    files.sort_by_key(|file| file.operator.to_lowercase());

    let mut page = format!("{INTRODUCTION}\n| Operator | Releases | Source |\n|---|---|---|\n");
    for file in &files {
        page += &format!(
            "| {} | {} | {} |\n",
            file.operator,
            span(file),
            file.upstream.repository
        );
    }
    for file in files {
        page += &format!("\n## {}\n", file.operator);
        if file.installs_own_crds {
            page += "\nIt installs its own CRDs.\n";
        }
        for image in &file.images {
            page += &section(image);
        }
    }
    page
}

fn span(file: &OperatorFile) -> String {
    let ranges: Vec<_> = file
        .images
        .iter()
        .flat_map(|image| image.ranges())
        .collect();
    let first = ranges.iter().min_by_key(|releases| releases.first);
    let last = ranges.iter().max_by_key(|releases| releases.last);
    match (first, last) {
        (Some(first), Some(last)) => format!("{} to {}", first.ends().0, last.ends().1),
        _ => String::new(),
    }
}

fn section(image: &ImageRule) -> String {
    let mut section = format!(
        "\nThe rule `{}` is for {}",
        image.name,
        codes(&image.repositories, ", ")
    );
    for condition in conditions(&image.when, &image.unless) {
        section += &format!(", {condition}");
    }
    section += ".\n\n| Releases | APIs | Needed | Read at |\n|---|---|---|---|\n";
    for need in &image.needs {
        let apis = codes(need.apis.iter().map(|api| api.borrowed().item()), "<br>");
        section += &format!(
            "| {} | {apis} | {} | {} |\n",
            need.releases.text,
            when_needed(need),
            need.source
        );
    }
    for optional in &image.optional {
        section += &format!(
            "| {} | {} | No. {} | {} |\n",
            optional.releases.text,
            codes(&optional.kinds, "<br>"),
            optional.why.trim(),
            optional.source
        );
    }
    section
}

fn when_needed(need: &Need) -> String {
    let mut parts = vec![if need.confirmed { "Yes" } else { "Perhaps" }.to_owned()];
    parts.extend(conditions(&need.when, &need.unless));
    parts.join(", ")
}

fn conditions(when: &[Condition], unless: &[Condition]) -> Vec<String> {
    let mut parts = Vec::new();
    parts.extend(
        when.iter()
            .map(|condition| format!("with {}", describe(condition))),
    );
    parts.extend(
        unless
            .iter()
            .map(|condition| format!("not with {}", describe(condition))),
    );
    parts
}

fn any_of(patterns: &[Pattern]) -> String {
    codes(patterns.iter().map(|pattern| &pattern.text), " or ")
}

fn describe(condition: &Condition) -> String {
    if let Some(why) = &condition.unreadable {
        return format!("a setting outside the pod ({})", why.trim_end_matches('.'));
    }
    if !condition.word.is_empty() {
        return any_of(&condition.word);
    }
    if !condition.mount.is_empty() {
        return format!("a volume at {}", any_of(&condition.mount));
    }
    let flag = condition.flag.iter().map(|name| format!("--{}", name.text));
    let names = codes(
        flag.chain(condition.env.iter().map(|name| name.text.clone())),
        " or ",
    );
    if condition.is.is_empty() {
        names
    } else {
        format!("{names} set to {}", any_of(&condition.is))
    }
}
