//! The message of a denial.

use super::{Outcome, by_remedy, distinct, is_for_chart_file};
use crate::report::{
    Entry,
    commands::{Command, Phase},
    text::{self, without_immutable},
};

const WHAT_A_CRD_IS: &str = "A CRD (CustomResourceDefinition) adds an API to a cluster, and comes with the project that owns the API.";

/// A chart with a file for each CRD would repeat one sentence for each.
const MAX_BLOCKS_FOR_FILES: usize = 3;

impl Outcome {
    /// None if the write is allowed.
    pub fn denial(&self) -> Option<String> {
        self.denials.first()?;
        let mut message = format!("{}\n", self.headline);
        let mut groups = by_remedy(&self.denials);
        let files = groups
            .iter()
            .filter(|group| is_for_chart_file(group))
            .count();
        if files > MAX_BLOCKS_FOR_FILES {
            let entries: Vec<&Entry> = groups
                .extract_if(.., |group| is_for_chart_file(group))
                .flatten()
                .collect();
            let fix = format!(
                "Apply these {files} files of the chart's crds/ yourself: Helm leaves them as they are."
            );
            message += &block(&entries, &fix);
        }
        for group in groups {
            message += &block(&group, &group[0].fix);
        }
        if self.denial_count > self.denials.len() {
            message += &format!(
                "\n... and {} more.\n",
                self.denial_count - self.denials.len()
            );
        }
        message += &commands(&self.denials);
        if self
            .denials
            .iter()
            .any(|entry| entry.cause.contains("CRD") || entry.fix.contains("CRD"))
        {
            message += &format!("\n{WHAT_A_CRD_IS}");
        }
        Some(without_immutable(&format!("{message}\n{}", self.bypass)))
    }
}

/// Entries that have one remedy: where they are, what is wrong, and then that remedy once.
fn block(entries: &[&Entry], fix: &str) -> String {
    let mut block = String::from("\n");
    for place in distinct(entries.iter().map(|entry| &entry.place)) {
        let mut apis = distinct(
            entries
                .iter()
                .filter(|entry| entry.place == *place)
                .map(|entry| entry.api_name()),
        );
        apis.sort();
        let title = format!(
            "{}: {}",
            text::escape(&text::cut(place, 400)),
            apis.join(", ")
        );
        block += &format!("{}\n", title.trim_end_matches([':', ' ']));
    }

    let mut lines = distinct(entries.iter().map(|entry| entry.cause.clone()));
    let mut consequences = distinct(entries.iter().map(|entry| entry.consequence.as_str()));
    consequences.retain(|consequence| !consequence.is_empty());
    match (lines.as_mut_slice(), consequences.as_slice()) {
        ([cause], [consequence]) if entries.len() == 1 => *cause += &format!(" {consequence}"),
        _ => lines.extend(
            consequences
                .iter()
                .map(|consequence| in_the_plural(consequence)),
        ),
    }
    lines.push(format!("Next: {fix}"));
    for line in lines {
        block += &format!("  {line}\n");
    }
    block
}

/// The commands of all entries, each once. All dry runs come before the first apply.
pub(super) fn in_order<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Command> {
    let mut commands = distinct(entries.into_iter().flat_map(|entry| &entry.commands));
    commands.sort_by_key(|command| command.phase);
    commands
}

/// Empty if no remedy has any.
fn commands(entries: &[Entry]) -> String {
    let commands = in_order(entries);
    let mut text = match commands.first() {
        None => return String::new(),
        Some(first) if first.phase == Phase::Fetch => "\nSet REPO to where the chart comes from (a name from `helm repo list`, or an oci:// address), set CONTEXT to this cluster's kubectl context, and run:\n".to_owned(),
        Some(_) => "\nSet CONTEXT to this cluster's kubectl context, and run:\n".to_owned(),
    };
    for line in with_files_together(&commands)
        .iter()
        .flat_map(|command| command.lines())
    {
        text += &format!("  {line}\n");
    }
    text += "Then run your helm command again.";
    // A migration says for itself what may be deleted.
    if commands
        .iter()
        .all(|command| command.phase != Phase::Migrate)
    {
        text += " Do not delete a CRD: that deletes all its objects.";
    }
    text + "\n"
}

/// One dry run and one apply take all files.
fn with_files_together(commands: &[&Command]) -> Vec<String> {
    let mut texts = Vec::new();
    for of_phase in commands.chunk_by(|a, b| a.phase == b.phase && a.phase >= Phase::Rehearse) {
        let mut text = of_phase[0].text.clone();
        for (_, file) in of_phase[1..]
            .iter()
            .filter_map(|command| command.text.split_once(" -f "))
        {
            text += &format!(" -f {file}");
        }
        texts.push(text);
    }
    texts
}

/// Users' text in a consequence is an image's name, which has no space.
fn in_the_plural(consequence: &str) -> String {
    consequence
        .replace(" it.", " them.")
        .replace(" it,", " them,")
}
