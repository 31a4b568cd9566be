//! Finds the manifests in what Helm prints, between the lines that it adds for people.

use std::ops::Range;

/// Some releases of Helm print these to standard output when they pull from an OCI registry.
const PULL_LINES: [&str; 2] = ["Pulled: ", "Digest: "];
/// A frame names its release within so many lines.
const HEAD_LINES: usize = 8;

/// The parts of a text that may be manifests: all of it, unless Helm has added to it.
pub(super) fn manifest_ranges(text: &str) -> Vec<Range<usize>> {
    let pulled = text
        .split_inclusive('\n')
        .take_while(|line| PULL_LINES.iter().any(|start| line.starts_with(start)));
    let start = pulled.map(str::len).sum();
    let mut head = text[start..].lines().take(HEAD_LINES);
    let has_frame = head.any(|line| line.starts_with("NAME: "))
        && head.any(|line| line.starts_with("LAST DEPLOYED: "));
    if has_frame {
        sections(text)
    } else {
        std::iter::once(start..text.len()).collect()
    }
}

/// Splits the output of `helm install --dry-run`: see `WriteTable` in pkg/cmd/status.go of helm/helm.
fn sections(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        match (line.trim_end(), ranges.last_mut()) {
            ("HOOKS:" | "MANIFEST:", _) => ranges.push(end..end),
            ("NOTES:", Some(_)) => break,
            (_, Some(section)) => section.end = end,
            (_, None) => {}
        }
    }
    ranges
}
