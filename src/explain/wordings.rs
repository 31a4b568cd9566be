//! The wordings of errors about missing APIs, each with the source that has them.

use std::collections::BTreeMap;

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::logged_error::{LoggedError, Naming, Requester};
use crate::api::{ANY_GROUP, Api, split_api_version, version};

/// What stands in the patterns for the parts of a name. Nothing else of a log is ever taken.
const PARTS: [(&str, &str); 5] = [
    ("GROUP", "[a-z0-9.-]{0,253}"),
    ("VERSION", "[a-z0-9-]{0,63}"),
    ("KIND", "[A-Za-z][A-Za-z0-9-]{0,62}"),
    ("PLURAL", "[a-z][a-z0-9-]{0,62}"),
    ("API", "[a-z0-9./-]{1,320}"),
];
const ABSENT: &str = "the server could not find the requested resource";

/// A line without any of these is passed over at once.
const ANY_ERROR: &str = "no matches for|could not find|unknown field|not declared in schema|storedVersions|\
    list of server APIs|resource list for|have a resource type|failed to find API group|typed (patch|live) object|GroupVersionKind: ";
/// Colours, and what JSON and logfmt make of quotes and line ends, however often they are nested.
const NOISE: &str = r#"(?:\x1b|\\+u001b|\\+x1b)\[[0-9;]*m|\\+(?:(["/])|(u0022)|([nt]))"#;

const ABSENCES: [&str; 11] = [
    // kubernetes/apimachinery pkg/api/meta/errors.go, which kubectl, Helm, Flux and controller-runtime pass on.
    r#"no matches for kind "(?<kind>KIND)" in (?:version "(?<api>API)"|versions \[(?<apis>[a-z0-9./" -]{1,999})\]|group "(?<group>GROUP)")"#,
    r"no matches for (?<group>GROUP)/(?<version>VERSION), (?:Resource|Kind)=(?<kind>KIND)?",
    // kubernetes/client-go tools/cache/reflector.go, for a Go type and for a dynamic informer.
    r"(?:failed|Failed) to (?:list|watch) \*(?<package>[a-z0-9]+)\.(?<kind>KIND): ABSENT(?: \(get (?<plural>PLURAL)(?:\.(?<group>GROUP))?\))?",
    // The same, and kubernetes/cli-runtime pkg/resource/helper.go.
    r#"[ "](?<group>GROUP)/(?<version>VERSION), (?:Resource|Kind)=(?<kind>KIND)"?: ABSENT"#,
    // kubernetes/client-go discovery/discovery_client.go, and controller-runtime's pkg/client/apiutil/errors.go.
    r"(?:list of server APIs:|,) (?<group>GROUP)/(?<version>v[0-9][a-z0-9]{0,62}): (?:ABSENT|stale GroupVersion|no matches|the server is currently unable)",
    // argoproj/argo-cd gitops-engine/pkg/utils/kube/kube.go.
    r"for group version (?<api>API): ABSENT",
    // kubernetes/client-go discovery/cached/memory/memcache.go.
    r"couldn't get resource list for (?<api>API): ",
    // kubernetes-sigs/controller-runtime pkg/client/apiutil/restmapper.go, up to 0.16.
    r#"failed to find API group "(?<group>GROUP)""#,
    // kubernetes/cli-runtime pkg/resource/builder.go.
    r#"the server doesn't have a resource type "(?<kind>KIND)""#,
    // argoproj/argo-cd controller/sync.go.
    r#"The Kubernetes API could not find (?:version "(?<version>VERSION)" of )?(?<group>GROUP)/(?<kind>KIND) for requested resource"#,
    // kubernetes/apimachinery pkg/api/errors/errors.go. It comes last, as it says the least.
    r"ABSENT \([a-z]+ (?<kind>PLURAL)(?:\.(?<group>GROUP))?[ )]",
];

/// The wordings above that quote a kind as it was written, even if that is a plural.
const OF_KIND: &str = "for kind |, Kind=|The Kubernetes API could not find";
/// helm/helm pkg/action/upgrade.go, rollback.go and uninstall.go.
const OF_HELM_RECORD: &str =
    "from current release manifest|current release manifest contains removed|objects for delete";
/// How kubectl's error for one object runs into that for the next: kubernetes/cli-runtime pkg/resource/mapper.go.
const OF_SAME_ERROR: &str = r"^\s*ensure CRDs are installed first";
/// These come from mapper.go too, from Helm and Argo CD as above, and from fluxcd/pkg ssa/errors.
const OF_MANIFEST: &str = "resource mapping not found|unable to recognize|unable to build kubernetes object|\
    dry-run failed|The Kubernetes API could not find|have a resource type|error when ";

/// How an error names the object whose fields it is about.
const OBJECTS: [&str; 5] = [
    // kubernetes/apimachinery pkg/util/managedfields/internal/structuredmerge.go.
    r"typed (?:patch|live) object \([^;()]{0,600}; (?<group>GROUP)/(?<version>VERSION), Kind=(?<kind>KIND)\)",
    // kubernetes/apiserver pkg/endpoints/handlers/rest.go.
    r#"(?<kind>KIND) in version "(?<version>VERSION)" cannot be handled as a"#,
    // The same folder's patch.go, which quotes the object as JSON or as a Go map.
    r#"patch: Invalid value: "(?:\{"|map\[)apiVersion"?:"?(?<api>API)[", ]+kind"?:"?(?<kind>KIND)"#,
    // kubectl's apply, when a patch fails.
    r#"GroupVersionKind: "(?<group>GROUP)/(?<version>VERSION), Kind=(?<kind>KIND)""#,
    // fluxcd/pkg ssa/errors.
    r"(?<kind>KIND)(?:/[a-z0-9.:-]{1,253}){1,2} dry-run failed",
];
const FIELDS: [&str; 3] = [
    // kubernetes/kube-openapi pkg/util/proto/validation/errors.go, in kubectl before 1.25 and in Helm.
    r#"ValidationError\((?<kind>KIND)(?<parent>[A-Za-z0-9_.\[\]-]{0,400})\): unknown field "(?<path>[A-Za-z0-9_-]{1,99})""#,
    // kubernetes-sigs/json. Go's own decoder says "json: unknown field" of what is no API.
    r#"(?<other>json: )?unknown field "(?<path>[A-Za-z0-9_./\[\]-]{1,400})"(?<told> in )?"#,
    // kubernetes-sigs/structured-merge-diff typed/validate.go.
    r"(?<path>(?:\.[A-Za-z0-9_/-]{1,99}|\[[^\]]{0,300}\]){1,40}): field not declared in schema",
];
/// kubernetes/apiextensions-apiserver pkg/apis/apiextensions/validation/validation.go.
const INVALID_CRD: &str =
    r#"CustomResourceDefinition(?:\.apiextensions\.k8s\.io)? "(?<crd>GROUP)" is invalid"#;
const STORED_VERSION: &str = r#"status\.storedVersions\[[0-9]+\]: Invalid value: "(?<version>VERSION)": (?:must appear in|missing from) spec\.versions"#;
const LIST_ITEM: &str = r"\[[^\]]*\]";

/// What the lines before say of this one, since some errors take several.
#[derive(Clone, Default)]
pub(super) struct Context {
    is_helm_record: bool,
    /// This is the API of the last object that could not be applied.
    object: Option<Api>,
}

pub(super) struct Wordings {
    any_error: Regex,
    noise: Regex,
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
            api.kind = plural.unwrap_or_default();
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
        all.push(api.owned());
    }
    all
}

impl Wordings {
    /// Fails only if a pattern above is wrong.
    pub fn new() -> Result<Self, regex::Error> {
        Ok(Self {
            any_error: compile(ANY_ERROR)?,
            noise: compile(NOISE)?,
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

    /// One line may name the same error twice.
    pub fn errors_in(&self, line: &[u8], context: &mut Context) -> Vec<LoggedError> {
        if !self.any_error.is_match(line) {
            return Vec::new();
        }
        let line = self.noise.replace_all(line, |found: &Captures<'_>| {
            match (found.get(1), found.get(2), found.get(3)) {
                (Some(escaped), ..) => escaped.as_bytes().to_vec(),
                (_, Some(_), _) => b"\"".to_vec(),
                (.., Some(_)) => b" ".to_vec(),
                _ => Vec::new(),
            }
        });
        let mut logged_errors = self.absences_in(&line, context);
        logged_errors.extend(self.fields_in(&line, context));
        logged_errors.extend(self.stored_versions_in(&line));
        logged_errors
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
            let any = Api {
                group: ANY_GROUP.into(),
                ..Api::default()
            };
            logged_errors.push(LoggedError::UnknownField(
                object.unwrap_or(any),
                self.path(&found),
            ));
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

    fn stored_versions_in(&self, line: &[u8]) -> Vec<LoggedError> {
        let crds: Vec<Captures<'_>> = self.invalid_crd.captures_iter(line).collect();
        let mut logged_errors = Vec::new();
        for found in self.stored_version.captures_iter(line) {
            let before =
                crds.partition_point(|crd| crd.get_match().start() < found.get_match().start());
            if let Some(crd) = crds[..before].last() {
                logged_errors.push(LoggedError::StoredVersion {
                    crd: part(crd, "crd").unwrap_or_default().into(),
                    version: part(&found, "version").unwrap_or_default().into(),
                });
            }
        }
        logged_errors
    }
}
