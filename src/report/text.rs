//! Makes users' text safe to show, and small helpers for sentences.

use std::fmt::Write;

pub use crate::digest::short_hash;
use crate::{api::Api, document::Step};

const MAX_SHOWN: usize = 120;
/// No valid Kubernetes name is longer.
const MAX_KEPT: usize = 320;
const MAX_PATH_STEPS: usize = 24;

/// Cuts to at most `max` characters, with a mark at the cut.
pub fn cut(text: &str, max: usize) -> String {
    match text.char_indices().nth(max) {
        None => text.into(),
        Some(_) => text
            .chars()
            .take(max.saturating_sub(3))
            .chain("...".chars())
            .collect(),
    }
}

/// Cuts what is too long to be any name, so that it can be kept.
pub fn bounded(text: &str) -> String {
    cut(text, MAX_KEPT)
}

/// Control characters, and those that hide or reorder text.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out each character that a terminal would act on.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) {
            escaped.extend(c.escape_default())
        } else {
            escaped.push(c)
        }
    }
    escaped
}

/// Users' text as a message may show it.
pub fn clean(text: &str) -> String {
    escape(&cut(text, MAX_SHOWN))
}

/// Users' text as one word of a command.
pub fn shell_word(text: &str) -> String {
    let text = escape(&bounded(text));
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

/// Flux with `force` deletes an object whose denial says "immutable", wherever the word came from.
pub fn without_immutable(message: &str) -> String {
    let mut message = message.to_owned();
    let found: Vec<usize> = message
        .to_ascii_lowercase()
        .match_indices("immutable")
        .map(|(index, _)| index + 5)
        .collect();
    for index in found.into_iter().rev() {
        message.replace_range(
            index..=index,
            &format!("\\u{:04x}", message.as_bytes()[index]),
        );
    }
    message
}

pub fn api(api: Api<&str>) -> String {
    api.map(clean).borrowed().to_string()
}

/// Gives text such as "1 object" or "2 objects".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Puts "at least" before the count unless all were counted.
pub fn count_so_far(number: usize, noun: &str, is_whole: bool) -> String {
    format!(
        "{}{}",
        if is_whole { "" } else { "at least " },
        count(number, noun)
    )
}

/// The first few names, then how many more.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown = names
        .by_ref()
        .take(6)
        .map(|name| clean(name.as_ref()))
        .collect::<Vec<_>>()
        .join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The first two of some long texts, then how many more.
pub fn few(texts: &[String]) -> String {
    let shown: Vec<String> = texts
        .iter()
        .take(2)
        .map(|text| escape(&cut(text, 60)))
        .collect();
    match texts.len() - shown.len() {
        0 => shown.join(" and "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Joins the sentences that are not empty.
pub fn sentences<const N: usize>(parts: [&str; N]) -> String {
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn is_plain_key(key: &str) -> bool {
    !key.is_empty()
        && key.len() <= MAX_SHOWN
        && key
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-'))
}

/// Gives a path such as `spec.rules[0]["a.b"]`. The middle of a very long path is left out.
pub fn path(steps: &[Step<'_>]) -> String {
    if steps.len() > MAX_PATH_STEPS {
        return format!(
            "{}...{}",
            path(&steps[..MAX_PATH_STEPS / 2]),
            path(&steps[steps.len() - MAX_PATH_STEPS / 2..])
        );
    }
    let mut path = String::new();
    for step in steps {
        let dot = if path.is_empty() { "" } else { "." };
        let _ = match step {
            Step::Index(index) => write!(path, "[{index}]"),
            Step::Key(key) if is_plain_key(key) => write!(path, "{dot}{key}"),
            Step::Key(key) => write!(path, "[{:?}]", cut(key, MAX_SHOWN)),
        };
    }
    path
}

/// A rule for the config file which says that this field is no reference.
pub fn skip_rule(holder: Api<&str>, steps: &[Step<'_>]) -> Option<String> {
    let holder_item = Api {
        version: "",
        ..holder
    }
    .item();
    Api::parse(&holder_item)?;
    let mut path = String::new();
    // A rule owns all below its path, so the start of a long one will do.
    for step in steps.iter().take(MAX_PATH_STEPS) {
        match step {
            Step::Index(_) => path.push_str("[]"),
            Step::Key(key) => path.extend([
                ".",
                if is_plain_key(key) && key.len() <= 40 {
                    key
                } else {
                    "*"
                },
            ]),
        }
    }
    let path = path.trim_start_matches('.');
    Some(format!(
        "{{name: \"{} {path}\", holders: [{holder_item}], paths: [\"{path}\"], role: skip}}",
        holder.kind
    ))
}
