//! Flux's substitution of variables after a build: see kustomize/kustomize_varsub.go and envsubst/
//! in fluxcd/pkg.

use std::collections::BTreeMap;

use crate::{
    document::{MAX_NODES_IN_FILE_DOCUMENT, stream},
    sources::files::MAX_FILE_BYTES,
};

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";
/// This limits the depth of defaults inside defaults.
const MAX_NESTING: usize = 8;
const MAX_EXPRESSION_BYTES: usize = 4096;

#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub known: BTreeMap<String, String>,
    /// There may be more, from a Secret or from outside the repository. Then any other variable is
    /// left as it is written, and no reference with one in it is judged.
    pub is_partial: bool,
    /// Defaults are filled in even if no variable is set.
    pub is_always: bool,
}

impl Variables {
    /// Replaces the variables in each object of a stream, unless the object opts out.
    pub fn substitute(&self, yaml: &str) -> String {
        if self.known.is_empty() && !self.is_partial && !self.is_always {
            return yaml.into();
        }
        let mut output = String::new();
        for chunk in stream::split(yaml) {
            let opts_out = chunk.text.contains(SWITCH)
                && chunk
                    .parse(MAX_NODES_IN_FILE_DOCUMENT)
                    .is_ok_and(|document| {
                        let value = |map| document.root().text_at(&["metadata", map, SWITCH]);
                        value("labels") == "disabled" || value("annotations") == "disabled"
                    });
            output += "---\n";
            if opts_out {
                output += chunk.text;
            } else {
                self.expand(chunk.text, MAX_NESTING, &mut output);
            }
        }
        output
    }

    fn expand(&self, mut text: &str, nesting: usize, output: &mut String) {
        while let Some((before, after)) = text.split_once('$')
            && output.len() < MAX_FILE_BYTES as usize
        {
            *output += before;
            let expression = expression_at(after).filter(|_| nesting > 0);
            text = match expression.and_then(|it| Some((it, self.value_of(it, nesting)?))) {
                Some((expression, value)) => {
                    *output += &value;
                    &after[expression.len() + 2..]
                }
                None => {
                    output.push('$');
                    after.strip_prefix('$').unwrap_or(after)
                }
            };
        }
        *output += text;
    }

    fn value_of(&self, expression: &str, nesting: usize) -> Option<String> {
        let name_length = expression
            .bytes()
            .take_while(|b| b.is_ascii_alphanumeric() || *b == b'_')
            .count();
        let (name, operation) = expression.split_at(name_length);
        let value = match self.known.get(name) {
            Some(value) => value.replace('\n', ""),
            None if self.is_partial || name.is_empty() => return None,
            None => String::new(),
        };
        let default = [":=", ":-", "="]
            .iter()
            .find_map(|mark| operation.strip_prefix(mark));
        match default {
            Some(default) if value.is_empty() => {
                let mut expanded = String::new();
                self.expand(default, nesting - 1, &mut expanded);
                Some(expanded)
            }
            Some(_) => Some(value),
            None => transformed(&value, operation),
        }
    }
}

/// Returns what stands between the braces that the text starts with.
fn expression_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let mut depth = 1;
    let end = inside.bytes().take(MAX_EXPRESSION_BYTES).position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some(&inside[..end])
}

/// Returns None for an operation with a pattern in it, and for the few that manifests do not use.
fn transformed(value: &str, operation: &str) -> Option<String> {
    if operation.contains(['*', '?', '[', '$']) {
        return None;
    }
    let marks = ["^^", ",,", "//", "/", "##", "#", "%%", "%", ":", ""];
    let (mark, rest) = marks
        .iter()
        .find_map(|mark| Some((*mark, operation.strip_prefix(mark)?)))?;
    Some(match (mark, rest) {
        ("", "") => value.into(),
        ("^^", "") => value.to_uppercase(),
        (",,", "") => value.to_lowercase(),
        ("/" | "//", _) if !rest.starts_with(['#', '%', '/']) => {
            let (old, new) = rest.split_once('/')?;
            value.replacen(old, new, if mark == "/" { 1 } else { MAX_EXPRESSION_BYTES })
        }
        ("#" | "##", _) => value.strip_prefix(rest).unwrap_or(value).into(),
        ("%" | "%%", _) => value.strip_suffix(rest).unwrap_or(value).into(),
        (":", _) => {
            let (start, length) = match rest.split_once(':') {
                Some((start, length)) => (start, length.parse().ok()?),
                None => (rest, usize::MAX),
            };
            value
                .chars()
                .skip(start.parse().ok()?)
                .take(length)
                .collect()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn substituted(text: &str, is_partial: bool) -> String {
        let known = [
            ("a".into(), "v1.2\n".into()),
            ("empty".into(), String::new()),
        ]
        .into();
        Variables {
            known,
            is_partial,
            is_always: false,
        }
        .substitute(text)
        .replacen("---\n", "", 1)
    }

    #[test]
    fn each_form_gives_what_flux_gives() {
        for (written, expected) in [
            ("${a} $a $${a} ${b}!", "v1.2 $a ${a} !"),
            ("${a:=x} ${b:=x} ${empty:-x} ${b=${a}}", "v1.2 x x v1.2"),
            (
                "${a^^} ${a#v} ${a%.2} ${a//./-} ${a:1} ${a:0:2}",
                "V1.2 1.2 v1 v1-2 1.2 v1",
            ),
            ("${a%.*} ${ ${} $", "${a%.*} ${ ${} $"),
        ] {
            assert_eq!(substituted(written, false), expected);
        }
    }

    #[test]
    fn what_may_come_from_elsewhere_or_opts_out_stays() {
        assert_eq!(substituted("${a} ${b} ${b:=x}", true), "v1.2 ${b} ${b:=x}");
        let object = format!("metadata:\n  labels:\n    {SWITCH}: disabled\nx: ${{a}}");
        assert_eq!(substituted(&object, false), object);
    }
}
