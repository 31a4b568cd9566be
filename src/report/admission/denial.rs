//! The message of a denial.

use super::{Outcome, by_remedy, distinct};
use crate::report::{
    Entry, commands,
    text::{self, without_immutable},
};

const WHAT_A_CRD_IS: &str = "A CRD (CustomResourceDefinition) adds an API to a cluster, and comes with the project that owns the API.";
const MAX_LINES_FOR_ONE_CAUSE: usize = 15;

impl Outcome {
    /// None if the write is allowed.
    pub fn denial(&self) -> Option<String> {
        self.denials.first()?;
        let mut end = self.commands();
        if self.denials.iter().any(|entry| {
            entry.is_for_chart_crds || entry.cause.contains("CRD") || entry.fix.contains("CRD")
        }) {
            end += &format!("\n{WHAT_A_CRD_IS}");
        }
        if self.kubectl_for_chart.is_some() {
            end += " Do not delete one: that deletes all its objects.";
        }
        end += &format!("\n{}", self.bypass);

        let groups = by_remedy(&self.denials);
        let mut message = format!("{}\n", self.headline);
        let mut left_out = self.denial_count - self.denials.len();
        for group in &groups {
            let (mut places, advice) = (places(group), advice(group));
            if groups.len() == 1 {
                let others = 2 + advice.len() + end.lines().count();
                let room = MAX_LINES_FOR_ONE_CAUSE.saturating_sub(others).max(2);
                if places.len() + usize::from(left_out > 0) > room || left_out > 0 {
                    let cut = places.split_off(places.len().min(room - 1));
                    places.push(format!(
                        "... and {} more.",
                        cut.len() + std::mem::take(&mut left_out)
                    ));
                }
            }
            message += &format!("\n{}\n  {}\n", places.join("\n"), advice.join("\n  "));
        }
        if left_out > 0 {
            message += &format!("\n... and {left_out} more.\n");
        }
        Some(without_immutable(&(message + &end)))
    }

    /// Empty if no remedy has one.
    fn commands(&self) -> String {
        let mut text = String::new();
        if let Some(Some(command)) = &self.kubectl_for_chart {
            text += &format!(
                "\nWithout gvkguard, set REPO to the chart's repository (a name from `helm repo list`, or an oci:// address) \
                 and CONTEXT to this cluster's kubectl context, and before your helm command run:\n  {command}\n"
            );
        }
        let kept = distinct(
            self.denials
                .iter()
                .filter_map(|entry| entry.crd_to_keep.as_deref()),
        );
        if let Some(command) = commands::keep(kept) {
            text += &format!(
                "\nSet CONTEXT to this cluster's kubectl context, and before your helm command run:\n  {command}\n"
            );
        }
        text
    }
}

/// Where the entries are, each place with its APIs.
fn places(entries: &[&Entry]) -> Vec<String> {
    let mut lines = Vec::new();
    for place in distinct(entries.iter().map(|entry| &entry.place)) {
        let here = entries.iter().filter(|entry| entry.place == *place);
        let mut apis = distinct(here.map(|entry| entry.api_name()));
        apis.sort();
        let title = format!(
            "{}: {}",
            text::escape(&text::cut(place, 400)),
            apis.join(", ")
        );
        lines.push(title.trim_end_matches([':', ' ']).into());
    }
    lines
}

/// What is wrong with entries that have one remedy, and then that remedy.
fn advice(entries: &[&Entry]) -> Vec<String> {
    // The cause is the same for all CRDs of a chart, so the first of each reason stands for the others.
    let mut examples = entries.to_vec();
    if entries[0].is_for_chart_crds {
        let reasons = distinct(entries.iter().map(|entry| entry.reason)).into_iter();
        examples = reasons
            .filter_map(|reason| entries.iter().find(|it| it.reason == reason).copied())
            .collect();
    }
    let mut lines = distinct(examples.iter().map(|entry| entry.cause.clone()));
    let mut consequences = distinct(examples.iter().map(|entry| entry.consequence.as_str()));
    consequences.retain(|consequence| !consequence.is_empty());
    lines.truncate(3);
    consequences.truncate(if entries[0].is_for_chart_crds { 1 } else { 3 });
    match (lines.as_mut_slice(), consequences.as_slice()) {
        ([cause], [consequence]) if entries.len() == 1 => *cause += &format!(" {consequence}"),
        _ => lines.extend(
            consequences
                .iter()
                .map(|consequence| in_the_plural(consequence)),
        ),
    }
    lines.push(format!("Next: {}", entries[0].fix));
    lines
}

/// Users' text in a consequence is an image's name, which has no space.
fn in_the_plural(consequence: &str) -> String {
    consequence
        .replace(" it.", " them.")
        .replace(" it,", " them,")
}
