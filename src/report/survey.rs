//! What `gvkguard survey` prints: the fields that look like references, and rules to start from.

use std::io::{self, Write};

use serde_json::json;

use super::text::{self, clean};
use crate::{
    catalog::Kind,
    knowledge::Role,
    references::survey::{Candidate, Cover},
};

pub struct Survey<'a> {
    /// A kind's candidates are None where its schema is not known.
    pub kinds: Vec<(&'a Kind, Option<Vec<Candidate>>)>,
}

fn cover(cover: &Cover) -> String {
    match cover {
        Cover::Rules(names) => format!("rule {}", text::list(names)),
        Cover::Shape(Role::Target) => "only a shape, which denies".into(),
        Cover::Shape(_) => "only a shape, which warns".into(),
        Cover::Nothing => "nothing".into(),
    }
}

/// One line of YAML. It only warns until somebody has read the controller's source.
fn first_rule(kind: &Kind, candidate: &Candidate) -> Option<String> {
    let role = match candidate.cover {
        Cover::Rules(_) => return None,
        Cover::Shape(Role::Selector) => "selector",
        _ if candidate.are_lists => "selector",
        Cover::Shape(Role::Embedded) => "embedded",
        _ => "target",
    };
    let (holder, path, keys) = (kind.at("").item(), &candidate.path, &candidate.keys);
    let lists = if candidate.are_lists {
        ", lists: true"
    } else {
        ""
    };
    // Without a field for the group, it would be the core group.
    let has_group = keys.contains_key("group") || keys.contains_key("apiVersion");
    let defaults = if has_group {
        ""
    } else {
        r#", defaults: {group: "*"}"#
    };
    let suffix = keys
        .get("resource")
        .map_or(String::new(), |key| format!(" {key}"));
    Some(text::escape(&format!(
        "{{name: {}, holders: [{}], paths: [{}], fields: {}{lists}{defaults}, role: {role}, warnOnly: true}}",
        json!(format!("{holder} {path}{suffix}")),
        json!(holder),
        json!(path),
        json!(keys),
    )))
}

impl Survey<'_> {
    fn candidates(&self) -> impl Iterator<Item = (&Kind, &Candidate)> {
        let kinds = self.kinds.iter();
        kinds.flat_map(|(kind, candidates)| {
            candidates
                .iter()
                .flatten()
                .map(|candidate| (*kind, candidate))
        })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (kind, candidates) in &self.kinds {
            let name = clean(&kind.at("").item());
            match candidates {
                Some(candidates) if candidates.is_empty() => continue,
                Some(_) => writeln!(out, "{name}")?,
                None => writeln!(
                    out,
                    "{name}\n  It has no schema that is known, so only its objects would tell."
                )?,
            }
            for candidate in candidates.iter().flatten() {
                writeln!(
                    out,
                    "  {}: {}",
                    text::escape(&candidate.path),
                    cover(&candidate.cover)
                )?;
                if let Some(rule) = first_rule(kind, candidate) {
                    writeln!(out, "    - {rule}")?;
                }
            }
            writeln!(out)?;
        }

        let (mut by_rule, mut by_shape, mut unseen) = (0, 0, 0);
        for (_, candidate) in self.candidates() {
            match candidate.cover {
                Cover::Rules(_) => by_rule += 1,
                Cover::Shape(_) => by_shape += 1,
                Cover::Nothing => unseen += 1,
            }
        }
        let fields = text::count(by_rule + by_shape + unseen, "likely reference");
        let kinds = text::count(self.kinds.len(), "CRD");
        writeln!(
            out,
            "{fields} in {kinds}: {by_rule} with a rule, {by_shape} with only a shape, {unseen} with nothing."
        )
    }

    /// A config file with a rule for each field that has none.
    pub fn write_config(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "version: 1\nrules: [")?;
        for rule in self
            .candidates()
            .filter_map(|(kind, candidate)| first_rule(kind, candidate))
        {
            writeln!(out, "  {rule},")?;
        }
        writeln!(out, "  ]")
    }
}
