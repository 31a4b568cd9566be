//! Words for findings, and the forms in which each door puts them out.

pub mod admission;
pub mod crd;
mod explain;
pub mod formats;
pub mod helm;
mod remedy;
pub mod rules_page;
#[cfg(test)]
mod tests;
pub mod text;

use serde::Serialize;

use crate::{
    api::{Api, Reason},
    catalog::Catalog,
    engine::{
        Finding,
        policy::{Leniency, Verdict},
    },
    references::{Holder, Origin, Role},
};
use text::clean;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HolderName {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    #[serde(skip)]
    pub uid: String,
}

impl HolderName {
    pub fn new(api: Api<&str>, namespace: &str, name: &str) -> Self {
        let [api_version, kind, namespace, name] =
            [&api.api_version(), api.kind, namespace, name].map(text::bounded);
        Self {
            api_version,
            kind,
            namespace,
            name,
            uid: String::new(),
        }
    }

    pub fn of(holder: Holder<'_>) -> Self {
        let name = Some(holder.metadata("name"))
            .filter(|name| !name.is_empty())
            .unwrap_or(holder.metadata("generateName"));
        Self {
            uid: text::bounded(holder.metadata("uid")),
            ..Self::new(holder.api, holder.metadata("namespace"), name)
        }
    }
}

impl std::fmt::Display for HolderName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        let text = format!(
            "{} {}{slash}{}",
            clean(&self.kind),
            clean(&self.namespace),
            clean(&self.name)
        );
        f.write_str(text.trim_end())
    }
}

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub file: String,
    /// From 1; 0 for the file as a whole.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line, or the part of a long line around the place.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub marked: (usize, usize),
}

/// A finding in words. `cause`, `fix` and `commands` are safe to print; the rest is the user's raw text.
#[derive(Clone, Debug)]
pub struct Entry {
    pub verdict: Verdict,
    pub reason: Reason,
    pub holder: HolderName,
    pub path: String,
    pub api: Api,
    pub role: Role,
    pub cause: String,
    pub fix: String,
    /// To be run in this order, as part of the fix.
    pub commands: Vec<String>,
    /// For a finding by shape, the config rule that would end it.
    pub skip_rule: Option<String>,
    pub location: Option<Location>,
    pub cluster: Option<String>,
    /// In a what-if, whether only the change brings it about.
    pub is_new: Option<bool>,
    /// For `who-uses`, whether the holder needs this very version.
    pub minds_version: Option<bool>,
}

impl Entry {
    pub fn new(
        verdict: Verdict,
        reason: Reason,
        holder: HolderName,
        api: Api<&str>,
        (cause, fix): (String, String),
    ) -> Self {
        let [group, version, kind] = [api.group, api.version, api.kind].map(text::bounded);
        let (path, commands, skip_rule, location, cluster, is_new, minds_version) =
            Default::default();
        let (api, role) = (
            Api {
                group,
                version,
                kind,
            },
            Role::Target,
        );
        Self {
            verdict,
            reason,
            holder,
            path,
            api,
            role,
            cause,
            fix,
            commands,
            skip_rule,
            location,
            cluster,
            is_new,
            minds_version,
        }
    }

    pub fn of(finding: &Finding<'_>, holder: Holder<'_>, catalog: &Catalog) -> Self {
        let reference = &finding.reference;
        let steps = reference.node.steps_from(holder.root);
        let words = explain::explain(finding, catalog);
        let is_by_shape = matches!(reference.origin, Origin::Shape);
        Self {
            path: if steps.is_empty() {
                "apiVersion".into()
            } else {
                text::path(&steps)
            },
            role: reference.role,
            skip_rule: is_by_shape
                .then(|| text::skip_rule(holder.api, &steps))
                .flatten(),
            ..Self::new(
                finding.verdict,
                finding.reason(),
                HolderName::of(holder),
                reference.api,
                words,
            )
        }
    }

    pub fn denies(&self) -> bool {
        self.verdict == Verdict::Deny
    }

    pub fn api_name(&self) -> String {
        text::api(self.api.borrowed())
    }

    /// The API and what is wrong with it.
    pub fn message(&self) -> String {
        match self.api_name().as_str() {
            "" => self.cause.clone(),
            api => format!("{api}: {}", self.cause),
        }
    }

    /// Why this is no denial, if it would otherwise be one.
    pub fn leniency(&self) -> Option<&'static str> {
        let Verdict::Lenient(leniency) = self.verdict else {
            return None;
        };
        Some(match leniency {
            Leniency::Exempt => "an exemption applies",
            Leniency::WarnMode => "warn mode",
            Leniency::Unconfirmed => "not confirmed",
            Leniency::OldFault => "it was so before",
            Leniency::ControllersWrite => "a controller wrote it",
            Leniency::Because(why) => why,
        })
    }

    pub fn fix_with_commands(&self) -> String {
        std::iter::once(&self.fix)
            .chain(&self.commands)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
