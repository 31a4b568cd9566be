//! Whether a container's arguments and environment switch something on.

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::document::Node;

const SHELLS: [&str; 4] = ["sh", "bash", "ash", "dash"];

/// Whether a condition holds for a pod. In this order, "and" is the minimum and "or" the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Unknown,
    Yes,
}

impl Truth {
    fn of(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Unknown => Self::Unknown,
            Self::Yes => Self::No,
        }
    }
}

/// A name or a value with `*` in it, whose case plays no part.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    pub text: String,
    matcher: WildMatch,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self {
            matcher: WildMatch::new_case_insensitive(&text),
            text,
        }
    }
}

fn any_matches(patterns: &[Pattern], text: &str) -> bool {
    patterns.iter().any(|pattern| pattern.matcher.matches(text))
}

/// One thing that a container may say. `docs/adding-an-operator.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Condition {
    pub flag: Option<Pattern>,
    pub env: Option<Pattern>,
    /// If the list is empty, the setting must be true.
    pub is: Vec<Pattern>,
    pub word: Vec<Pattern>,
    pub mount: Vec<Pattern>,
    pub unreadable: Option<String>,
}

/// Parses as Go's `strconv.ParseBool` does.
fn as_bool(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "t" | "true" => Some(true),
        "0" | "f" | "false" => Some(false),
        _ => None,
    }
}

impl Condition {
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        let is_setting = self.flag.is_some() || self.env.is_some();
        let sorts = [
            is_setting,
            !self.word.is_empty(),
            !self.mount.is_empty(),
            self.unreadable.is_some(),
        ];
        if sorts.iter().filter(|is_given| **is_given).count() != 1 {
            return Err("a condition has either flag and env, or word, or mount, or unreadable");
        }
        if !self.is.is_empty() && !is_setting {
            return Err("`is` goes with flag or env");
        }
        Ok(())
    }

    /// The value that a setting which is on or off must have. None for any other setting.
    fn wanted_bool(&self) -> Option<bool> {
        match self.is.as_slice() {
            [] => Some(true),
            [only] if only.text == "true" || only.text == "false" => as_bool(&only.text),
            _ => None,
        }
    }

    fn holds_for(&self, value: &str) -> Truth {
        match self.wanted_bool() {
            _ if self.is.iter().any(|pattern| pattern.text == "*") => Truth::Yes,
            // The kubelet fills that in.
            _ if value.contains("$(") => Truth::Unknown,
            Some(_) if value.is_empty() => Truth::No,
            Some(wanted) => {
                as_bool(value).map_or(Truth::Unknown, |is_on| Truth::of(is_on == wanted))
            }
            None => Truth::of(any_matches(&self.is, value)),
        }
    }

    /// Evaluates a flag without `=`, given the word after it.
    fn holds_for_bare_flag(&self, next: Option<&str>) -> Truth {
        match (
            self.wanted_bool(),
            next.filter(|word| !word.starts_with('-')),
        ) {
            // Some parsers take that for the flag's value, and Go's own does not.
            (Some(_), Some(next)) if as_bool(next) == Some(false) => Truth::Unknown,
            (None, Some(next)) => self.holds_for(next),
            _ => self.holds_for("true"),
        }
    }
}

/// What a container says of how its program runs.
pub struct Settings<'a> {
    container: Node<'a>,
    /// The words of `command` come before those of `args`.
    words: Vec<&'a str>,
    /// Whether what is not on the pod may be set elsewhere.
    has_config_file: bool,
}

impl<'a> Settings<'a> {
    /// `config_flags` name a file that can hold the program's settings.
    pub fn of(container: Node<'a>, config_flags: &[Pattern]) -> Self {
        let words: Vec<&str> = container
            .texts_at(&["command"])
            .chain(container.texts_at(&["args"]))
            .collect();
        let has_config_file = words
            .iter()
            .filter_map(|word| as_flag(word))
            .any(|(name, _)| any_matches(config_flags, name));
        Self {
            container,
            words,
            has_config_file,
        }
    }

    /// Whether all of `when` hold, and none of `unless`.
    pub fn allow(&self, when: &[Condition], unless: &[Condition]) -> Truth {
        let all = when
            .iter()
            .map(|condition| self.truth_of(condition))
            .min()
            .unwrap_or(Truth::Yes);
        let truth = all.min(self.any_of(unless).not());
        let has_conditions = !when.is_empty() || !unless.is_empty();
        // A script may do anything with its arguments, so only one that rules the program out counts.
        if has_conditions && self.is_script() && self.any_of(unless) != Truth::Yes {
            return Truth::Unknown;
        }
        truth
    }

    pub fn any_of(&self, conditions: &[Condition]) -> Truth {
        conditions
            .iter()
            .map(|condition| self.truth_of(condition))
            .max()
            .unwrap_or(Truth::No)
    }

    fn is_script(&self) -> bool {
        let program = self.words.first().and_then(|path| path.rsplit('/').next());
        program.is_some_and(|name| SHELLS.contains(&name))
            && self
                .words
                .iter()
                .any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains('c'))
    }

    fn truth_of(&self, condition: &Condition) -> Truth {
        if condition.unreadable.is_some() {
            return Truth::Unknown;
        }
        if !condition.word.is_empty() {
            return Truth::of(
                self.words
                    .iter()
                    .any(|word| any_matches(&condition.word, word)),
            );
        }
        if !condition.mount.is_empty() {
            let mut paths = self
                .container
                .children_at(&["volumeMounts"])
                .map(|mount| mount.text_at(&["mountPath"]));
            return Truth::of(
                paths.any(|path| any_matches(&condition.mount, path.trim_end_matches('/'))),
            );
        }
        self.by_flag(condition)
            .or_else(|| self.by_variable(condition))
            .unwrap_or_else(|| self.by_absence(condition))
    }

    /// Returns None if the flag is not given. For a boolean flag the last value counts, and otherwise any.
    fn by_flag(&self, condition: &Condition) -> Option<Truth> {
        let flag = condition.flag.as_ref()?;
        let mut found = None;
        for (index, word) in self.words.iter().enumerate() {
            let truth = match as_flag(word) {
                Some((name, _)) if !flag.matcher.matches(name) => continue,
                Some((_, Some(value))) => condition.holds_for(value),
                Some((_, None)) => {
                    condition.holds_for_bare_flag(self.words.get(index + 1).copied())
                }
                None => continue,
            };
            found = if condition.wanted_bool().is_some() {
                Some(truth)
            } else {
                found.max(Some(truth))
            };
        }
        found
    }

    /// Returns None if the variable is not given.
    fn by_variable(&self, condition: &Condition) -> Option<Truth> {
        let name = condition.env.as_ref()?;
        let variables = self.container.children_at(&["env"]);
        let variable = variables
            .filter(|variable| name.matcher.matches(variable.text_at(&["name"])))
            .last()?;
        if variable.get("valueFrom").is_some() {
            return Some(Truth::Unknown);
        }
        Some(condition.holds_for(variable.text_at(&["value"])))
    }

    fn by_absence(&self, condition: &Condition) -> Truth {
        let may_be_variable =
            condition.env.is_some() && self.container.children_at(&["envFrom"]).next().is_some();
        let may_be_flag =
            condition.flag.is_some() && self.words.iter().any(|word| word.starts_with("$("));
        if self.has_config_file || may_be_variable || may_be_flag {
            Truth::Unknown
        } else {
            Truth::No
        }
    }
}

/// The name of `--name=value` or `-name`, and its value.
fn as_flag(word: &str) -> Option<(&str, Option<&str>)> {
    let flag = word.strip_prefix('-')?.trim_start_matches('-');
    Some(match flag.split_once('=') {
        Some((name, value)) => (name, Some(value)),
        None => (flag, None),
    })
}
