//! Finds the errors in one line of a log.

use std::{borrow::Cow, collections::BTreeMap};

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::{
    logged_error::{LoggedError, Naming, Requester},
    patterns::*,
};
use crate::api::{ANY_GROUP, Api, split_api_version, version};

/// What the lines before say of this one, since some errors take several.
#[derive(Clone, Default)]
pub(super) struct Context {
    is_helm_record: bool,
    /// This is the API of the last object that could not be applied.
    object: Option<Api>,
}

/// What one line says.
#[derive(Default)]
pub(super) struct Said {
    /// One line may name the same error twice.
    pub errors: Vec<LoggedError>,
    /// Whether the line is logged at the level info or below.
    pub is_quiet: bool,
    pub is_watch: bool,
}

pub(super) struct Wordings {
    any_error: Regex,
    unnamed: Regex,
    colour: Regex,
    escape: Regex,
    doubled_quote: Regex,
    level: Regex,
    of_watch: Regex,
    url: Regex,
    of_not_found: Regex,
    of_no_resource: Regex,
    stalls: Vec<Regex>,
    conversion: Regex,
    dropped_version: Regex,
    too_long: Regex,
    controller: Regex,
    of_old_client: Regex,
    absences: Vec<Regex>,
    of_helm_record: Regex,
    of_same_error: Regex,
    of_kind: Regex,
    of_manifest: Regex,
    objects: Vec<Regex>,
    fields: Vec<Regex>,
    invalid_crd: Regex,
    stored_version: Regex,
    list_item: Regex,
}

fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    let pattern = pattern
        .replace("UNNAMED", UNNAMED)
        .replace("OF_NO_RESOURCE", OF_NO_RESOURCE);
    let mut pattern = pattern.replace("ABSENT", ABSENT);
    for (name, part) in PARTS {
        pattern = pattern.replace(&format!(">{name})"), &format!(">{part})"));
    }
    RegexBuilder::new(&pattern).unicode(false).build()
}

fn compile_all(patterns: &[&str]) -> Result<Vec<Regex>, regex::Error> {
    patterns.iter().map(|pattern| compile(pattern)).collect()
}

fn part<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    str::from_utf8(found.name(name)?.as_bytes()).ok()
}

fn apis(found: &Captures<'_>) -> Vec<Api> {
    let mut api = Api {
        group: part(found, "group").unwrap_or(ANY_GROUP),
        version: part(found, "version").unwrap_or_default(),
        kind: part(found, "kind").unwrap_or_default(),
    };
    if let Some(package) = part(found, "package") {
        let plural = part(found, "plural");
        if plural.is_some() {
            api.group = part(found, "group").unwrap_or_default();
        }
        if matches!(api.kind, "Unstructured" | "PartialObjectMetadata") {
            api.kind = plural.or(part(found, "named")).unwrap_or_default();
        } else if version::is_version(package) {
            api.version = package;
        }
    }
    let Some(listed) = part(found, "api").or(part(found, "apis")) else {
        let says_something = api.group != ANY_GROUP || !api.kind.is_empty();
        return Vec::from_iter(says_something.then(|| api.owned()));
    };
    let mut all = Vec::new();
    for api_version in listed.split(['"', ' ']).filter(|word| !word.is_empty()) {
        (api.group, api.version) = split_api_version(api_version);
        // Python's client also takes the group apart from the version.
        api.group = part(found, "group").unwrap_or(api.group);
        all.push(api.owned());
    }
    all
}

impl Wordings {
    /// Fails only if a pattern above is wrong.
    pub fn new() -> Result<Self, regex::Error> {
        Ok(Self {
            any_error: compile(ANY_ERROR)?,
            unnamed: compile(UNNAMED)?,
            colour: compile(COLOUR)?,
            escape: compile(ESCAPE)?,
            doubled_quote: compile(DOUBLED_QUOTE)?,
            level: compile(LEVEL)?,
            of_watch: compile(OF_WATCH)?,
            url: compile(URL)?,
            of_not_found: compile(OF_NOT_FOUND)?,
            of_no_resource: compile(OF_NO_RESOURCE)?,
            conversion: compile(CONVERSION)?,
            dropped_version: compile(DROPPED_VERSION)?,
            too_long: compile(TOO_LONG)?,
            controller: compile(CONTROLLER)?,
            of_old_client: compile(OF_OLD_CLIENT)?,
            stalls: compile_all(&STALLS)?,
            absences: compile_all(&ABSENCES)?,
            of_helm_record: compile(OF_HELM_RECORD)?,
            of_same_error: compile(OF_SAME_ERROR)?,
            of_kind: compile(OF_KIND)?,
            of_manifest: compile(OF_MANIFEST)?,
            objects: compile_all(&OBJECTS)?,
            fields: compile_all(&FIELDS)?,
            invalid_crd: compile(INVALID_CRD)?,
            stored_version: compile(STORED_VERSION)?,
            list_item: compile(LIST_ITEM)?,
        })
    }

    pub fn read(&self, line: &[u8], context: &mut Context) -> Said {
        let line = self.colour.replace_all(line, b"");
        if !self.any_error.is_match(&line) {
            return Said::default();
        }
        let line = self.unquoted(&line);
        let mut errors = self.absences_in(&line, context);
        errors.extend(self.urls_in(&line));
        errors.extend(self.fields_in(&line, context));
        errors.extend(self.refused_crds_in(&line));
        let named_by =
            |wording: &Regex| Vec::from_iter(wording.captures_iter(&line).flat_map(|it| apis(&it)));
        errors.extend(
            self.stalls
                .iter()
                .flat_map(named_by)
                .map(LoggedError::Stalled),
        );
        errors.extend(
            named_by(&self.conversion)
                .into_iter()
                .map(LoggedError::Conversion),
        );
        errors.extend(
            named_by(&self.dropped_version)
                .into_iter()
                .map(LoggedError::DroppedVersion),
        );
        if errors.is_empty() && self.unnamed.is_match(&line) {
            errors.push(LoggedError::Unnamed);
        }
        Said {
            errors,
            is_quiet: self
                .level
                .captures(&line)
                .is_some_and(|it| it.name("quiet").is_some()),
            is_watch: self.of_watch.is_match(&line),
        }
    }

    fn unquoted<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        let unescaped = self.escape.replace_all(line, |found: &Captures<'_>| {
            match (found.get(1), found.get(2)) {
                (Some(escaped), _) => escaped.as_bytes().to_vec(),
                (_, Some(_)) => b"\"".to_vec(),
                _ => b" ".to_vec(),
            }
        });
        if !self.doubled_quote.is_match(&unescaped) {
            return unescaped;
        }
        String::from_utf8_lossy(&unescaped)
            .replace("\"\"", "\"")
            .into_bytes()
            .into()
    }

    /// A 404 for one object most often means that only the object is missing.
    fn urls_in(&self, line: &[u8]) -> Vec<LoggedError> {
        if !self.of_not_found.is_match(line) {
            return Vec::new();
        }
        let urls = self.url.captures_iter(line);
        let urls =
            urls.filter(|it| it.name("object").is_none() || self.of_no_resource.is_match(line));
        urls.flat_map(|it| apis(&it))
            .map(|api| LoggedError::Absent(api, Requester::Program, Naming::Resource))
            .collect()
    }

    fn absences_in(&self, line: &[u8], context: &mut Context) -> Vec<LoggedError> {
        context.is_helm_record = self.of_helm_record.is_match(line)
            || context.is_helm_record && self.of_same_error.is_match(line);
        let requester = if context.is_helm_record {
            Requester::HelmRecord
        } else if self.of_manifest.is_match(line) {
            Requester::Manifest
        } else {
            Requester::Program
        };

        // Where two wordings fit the same words, the first is the more exact.
        let mut taken: BTreeMap<usize, usize> = BTreeMap::new();
        let mut logged_errors = Vec::new();
        for found in self
            .absences
            .iter()
            .flat_map(|wording| wording.captures_iter(line))
        {
            let words = found.get_match().range();
            let named = apis(&found);
            let before = taken.range(..words.end).next_back();
            if !named.is_empty() && before.is_none_or(|(_, end)| *end <= words.start) {
                taken.insert(words.start, words.end);
                let says_kind = self.of_kind.is_match(found.get_match().as_bytes());
                for api in named {
                    let naming = match api.kind.starts_with(|c: char| c.is_ascii_lowercase()) {
                        true if !says_kind => Naming::Resource,
                        _ => Naming::Kind,
                    };
                    logged_errors.push(LoggedError::Absent(api, requester, naming));
                }
            }
        }
        logged_errors
    }

    fn fields_in(&self, line: &[u8], context: &mut Context) -> Vec<LoggedError> {
        // An object's fields come after its name, on that line or on the next few.
        let mut objects: Vec<(usize, Api)> = Vec::new();
        for wording in &self.objects {
            for found in wording.captures_iter(line) {
                objects.extend(
                    apis(&found)
                        .pop()
                        .map(|api| (found.get_match().start(), api)),
                );
            }
        }
        objects.sort();
        let is_continued = line.trim_ascii_start().starts_with(b".") || line.starts_with(b"for: ");
        let earlier = context.object.take().filter(|_| is_continued);

        let mut logged_errors = Vec::new();
        for found in self
            .fields
            .iter()
            .flat_map(|wording| wording.captures_iter(line))
        {
            if found.name("other").or(found.name("told")).is_some() {
                continue;
            }
            let before = objects.partition_point(|(start, _)| *start < found.get_match().start());
            let object = apis(&found)
                .pop()
                .or_else(|| objects[..before].last().map(|(_, api)| api.clone()))
                .or_else(|| earlier.clone());
            let path = self.path(&found);
            if object.is_none() && path.starts_with("status.") && self.of_old_client.is_match(line)
            {
                logged_errors.push(LoggedError::OldClient(path));
                continue;
            }
            // A reconciler writes the status of its own kind, and the spec of any.
            let of_controller = self
                .controller
                .captures(line)
                .filter(|_| path.starts_with("status."));
            let object = object.or_else(|| apis(&of_controller?).pop());
            let any = Api {
                group: ANY_GROUP.into(),
                ..Api::default()
            };
            logged_errors.push(LoggedError::UnknownField(object.unwrap_or(any), path));
        }
        context.object = objects.pop().map(|(_, api)| api).or(earlier);
        logged_errors
    }

    /// The keys of list items are values of the object, so they are left out.
    fn path(&self, found: &Captures<'_>) -> String {
        let bytes = |name| found.name(name).map_or(&b""[..], |part| part.as_bytes());
        let path = [bytes("parent"), bytes("path")].join(&b'.');
        let path = self.list_item.replace_all(&path, b"[]");
        String::from_utf8_lossy(&path)
            .trim_start_matches('.')
            .into()
    }

    fn refused_crds_in(&self, line: &[u8]) -> Vec<LoggedError> {
        let crds: Vec<Captures<'_>> = self.invalid_crd.captures_iter(line).collect();
        let crd_before = |found: &Captures<'_>| {
            let before =
                crds.partition_point(|crd| crd.get_match().start() < found.get_match().start());
            Some(part(crds[..before].last()?, "crd")?.to_owned())
        };
        let mut logged_errors = Vec::new();
        for found in self.stored_version.captures_iter(line) {
            let version = part(&found, "version").unwrap_or_default().into();
            logged_errors
                .extend(crd_before(&found).map(|crd| LoggedError::StoredVersion { crd, version }));
        }
        let too_long = self.too_long.captures_iter(line);
        logged_errors.extend(
            too_long
                .filter_map(|it| crd_before(&it))
                .map(LoggedError::TooLarge),
        );
        logged_errors
    }
}
