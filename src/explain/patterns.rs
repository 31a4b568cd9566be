//! The wordings of errors about missing APIs, each with the source that has them.

/// What stands in the patterns for the parts of a name. Nothing else of a log is ever taken.
pub const PARTS: [(&str, &str); 6] = [
    ("GROUP", "[a-z0-9.-]{0,253}"),
    ("VERSION", "[a-z0-9-]{0,63}"),
    ("KIND", "[A-Za-z][A-Za-z0-9-]{0,62}"),
    ("PLURAL", "[a-z][a-z0-9-]{0,62}"),
    ("API", "[a-z0-9./-]{1,320}"),
    ("PACKAGE", "[a-z0-9]{1,63}"),
];
pub const ABSENT: &str = "the server could not find the requested resource";

/// A line without any of these, or of the wordings in `UNNAMED`, is passed over at once.
pub const ANY_ERROR: &str = "no matches for|could not find|unknown field|not declared in schema|storedVersions|\
    list of server APIs|resource list|have a resource type|failed to find API group|typed (patch|live) object|GroupVersionKind: |\
    Failure executing|listSyncAndWatch|CRD was not found|No matches found for|Missing ?(Kind|Api ?Group)|Unrecognized API version|\
    404|(Kind [A-Za-z.]+|\") not found|conversion webhook for|to convert CR|Too long|stale GroupVersion|UNNAMED";
/// These say that an API is missing. If no other wording names the API nearby, the fault is only half recognised.
/// The plain 404 is all that Python's, Rust's and JavaScript's clients tell of a list or a watch.
pub const UNNAMED: &str = "ABSENT|404 page not found|no matches for (kind|[a-z0-9./]+,)|Unresolved resources cannot be served|\
    timed out waiting for (controller )?caches? to (be )?sync|if kind is a CRD";
/// Colours, as a terminal, JSON, YAML, syslog and a paste have them.
pub const COLOUR: &str =
    r"(?:\x1b|\\+(?:u001[bB]|x1[bB]|e|033)|\^\[|#033)\[[0-9;]*[mK]|\[[0-9]{1,2}(?:;[0-9]{1,3})*m";
/// What JSON and logfmt make of quotes and line ends, however often they are nested.
pub const ESCAPE: &str = r#"\\+(?:(["/])|(u0022)|([nt]))"#;
/// A CSV export doubles each quote. No other format has two of them before a word.
pub const DOUBLED_QUOTE: &str = r#"""[A-Za-z]"#;
/// The first word of a line that tells its level, for klog, zap, logrus, Log4j and Python.
pub const LEVEL: &str = r#"(?<quiet>^I[0-9]{4} |\b(?:INFO|INF|DEBUG|DBG|TRACE)\b|(?:level|severity)"?[=:] ?"?(?:info|debug|trace))|^[WEF][0-9]{4} |\b(?:WARN|WARNING|WRN|ERROR|ERR|FATAL|FTL)\b|(?:level|severity)"?[=:]"#;
/// A program that says one of these has tried to watch the API, and has not just asked whether it is there.
pub const OF_WATCH: &str = "[Ff]ailed to (watch|list)|if kind is a CRD|Unresolved resources|listSyncAndWatch|on websocket|\
    cache to be synced|CRD was not found|Watcher for";

pub const ABSENCES: [&str; 23] = [
    // kubernetes/apimachinery pkg/api/meta/errors.go, which kubectl, Helm, Flux and controller-runtime pass on.
    r#"no matches for kind "(?<kind>KIND)" in (?:version "(?<api>API)"|versions \[(?<apis>[a-z0-9./" -]{1,999})\]|group "(?<group>GROUP)")"#,
    r"no matches for (?<group>GROUP)/(?<version>VERSION), (?:Resource|Kind)=(?<kind>KIND)?",
    // kubernetes/client-go tools/cache/reflector.go, for a Go type and for a dynamic informer.
    r"(?:failed|Failed) to (?:list|watch) \*(?<package>PACKAGE)\.(?<kind>KIND): ABSENT(?: \(get (?<plural>PLURAL)(?:\.(?<group>GROUP))?\))?",
    // The same from 0.33, when only the watch fails. Its type then stands after the error.
    r#"ABSENT(?: \(get (?<plural>PLURAL)(?:\.(?<group>GROUP))?\))?"[^\n]{0,400}?type"?[=:] ?"\*(?<package>PACKAGE)\.(?<kind>KIND)""#,
    r#"type"?[=:] ?"\*(?<package>PACKAGE)\.(?<kind>KIND)"[^\n]{0,400}?err(?:or)?"?[=:] ?"ABSENT(?: \(get (?<plural>PLURAL)(?:\.(?<group>GROUP))?\))?"#,
    // The same, and kubernetes/cli-runtime pkg/resource/helper.go.
    r#"[ "](?<group>GROUP)/(?<version>VERSION), (?:Resource|Kind)=(?<kind>KIND)"?: ABSENT"#,
    // kubernetes/client-go discovery/discovery_client.go, and controller-runtime's pkg/client/apiutil/errors.go.
    r"(?:list of server APIs:|,) (?<group>GROUP)/(?<version>v[0-9][a-z0-9]{0,62}): (?:ABSENT|stale GroupVersion|no matches|the server is currently unable)",
    // argoproj/argo-cd gitops-engine/pkg/utils/kube/kube.go.
    r"for group version (?<api>API): ABSENT",
    // kubernetes/client-go discovery/cached/memory/memcache.go.
    r#"[Cc]ouldn'+t get resource list(?: for |"[^\n]{0,400}?(?:gv|groupVersion)"?[=:] ?")(?<api>API)[:"]"#,
    r"stale GroupVersion discovery: (?<api>API)",
    // kubernetes-sigs/controller-runtime pkg/client/apiutil/restmapper.go, up to 0.16.
    r#"failed to find API group "(?<group>GROUP)""#,
    // kubernetes/cli-runtime pkg/resource/builder.go.
    r#"the server doesn'+t have a resource type "(?<kind>KIND)""#,
    // argoproj/argo-cd controller/sync.go.
    r#"The Kubernetes API could not find (?:version "(?<version>VERSION)" of )?(?<group>GROUP)/(?<kind>KIND) for requested resource"#,
    // The same project's gitops-engine/pkg/utils/kube/kube.go, for a group version that lacks the kind.
    r#"\b(?<kind>KIND)\.(?<group>GROUP) "{2,4} not found"#,
    // operator-framework/java-operator-sdk Controller.throwMissingCRDException.
    r"'(?<kind>PLURAL)\.(?<group>GROUP)' [a-z0-9]+ CRD was not found on the cluster",
    // nolar/kopf kopf/_core/reactor/observation.py, with `Selector.__repr__` of references.py.
    r"(?:their CRDs\):|,) Selector\((?:group='(?<group>GROUP)', )?(?:version='(?<version>VERSION)', )?(?:kind|plural|singular|shortcut|any_name)='(?<kind>KIND)'",
    r"Watcher for (?<kind>PLURAL)\.(?<version>v[0-9][a-z0-9]{0,20})\.(?<group>GROUP)@\S{1,99} has failed: (?:404|\(None, None\))",
    // kubernetes-client/python kubernetes/base/dynamic/discovery.py. The caller chooses the keys and their order.
    r"No matches found for \{(?:(?:'api_version': '(?<api>API)'|'group': '(?<group>GROUP)'|'(?:kind|name)': '(?<kind>KIND)'),? ?){1,4}\}",
    // kr8s-org/kr8s kr8s/_api.py.
    r"ValueError: Kind (?<kind>KIND)(?:\.(?<group>GROUP))? not found\.",
    // kube-rs/kube kube-client/src/discovery/apigroup.rs and oneshot.rs.
    r#"Missing ?Kind(?:: |\(")GroupVersionKind \{ group: "(?<group>GROUP)", version: "(?<version>VERSION)", kind: "(?<kind>KIND)""#,
    r#"Missing ?Api ?Group(?:: |\(")(?<group>GROUP)"#,
    // kubernetes-client/javascript src/object.ts.
    r"Unrecognized API version and kind: (?<api>API) (?<kind>KIND)",
    // kubernetes/apimachinery pkg/api/errors/errors.go. It comes last, as it says the least.
    r"ABSENT \([a-z]+ (?<kind>PLURAL)(?:\.(?<group>GROUP))?[ )]",
];

/// The URL of a collection, or of an object in it.
pub const URL: &str = r#"/apis/(?<group>GROUP)/(?<version>v[0-9][a-z0-9]{0,20})(?:/watch)?(?:/namespaces/[a-z0-9-]{1,63})?/(?<kind>PLURAL)(?:(?<object>/)|[?"'.\s]|$)"#;
/// A line in which a URL has got a 404: fabric8's `OperationSupport.requestFailure`, aiohttp's error under kopf,
/// and the API server's pkg/server/httplog/httplog.go and audit log.
pub const OF_NOT_FOUND: &str = r#"Message: Not Found|Received 404|404, message=|resp=404|code"?[=:] ?404|Failure executing: [A-Z]+ at: \S+\.(?:\s*$|")|OF_NO_RESOURCE"#;
/// A 404 that is not about one object. An audit event has no reason then: see pkg/endpoints/filters/audit.go of
/// kubernetes/apiserver.
pub const OF_NO_RESOURCE: &str =
    r#"404 page not found|ABSENT|"responseStatus": ?\{"metadata": ?\{\}, ?"code": ?404"#;

/// A watch has not begun, which has other causes too.
pub const STALLS: [&str; 2] = [
    // kubernetes-sigs/controller-runtime pkg/internal/source/kind.go, from 0.15.
    r"timed out waiting for cache to be synced for (?:Kind|kind source:) \*(?<package>PACKAGE)\.(?<kind>KIND)(?:\[(?<api>API) (?<named>KIND)\])?",
    // fabric8io/kubernetes-client informers/impl/cache/Reflector.java.
    r"listSyncAndWatch failed for (?<group>GROUP)/(?<version>v[0-9][a-z0-9]{0,20})(?:/namespaces/[a-z0-9-]{1,63})?/(?<kind>PLURAL),",
];
/// kubernetes/apiextensions-apiserver pkg/apiserver/conversion/webhook_converter.go and converter.go.
pub const CONVERSION: &str = r"conversion webhook for (?<group>GROUP)/(?<version>VERSION), Kind=(?<kind>KIND) (?:failed|returned)";
pub const DROPPED_VERSION: &str = r"request to convert CR (?:(?:to|from) an|list failed, list index [0-9]+ has) invalid group/version: (?<group>GROUP)/(?<version>VERSION)";

/// The wordings above that quote a kind as it was written, even if that is a plural.
pub const OF_KIND: &str = "for kind |, Kind=|The Kubernetes API could not find";
/// helm/helm pkg/action/upgrade.go, rollback.go and uninstall.go.
pub const OF_HELM_RECORD: &str =
    "from current release manifest|current release manifest contains removed|objects for delete";
/// How kubectl's error for one object runs into that for the next: kubernetes/cli-runtime pkg/resource/mapper.go.
pub const OF_SAME_ERROR: &str = r"^\s*ensure CRDs are installed first";
/// These come from mapper.go too, from Helm and Argo CD as above, and from fluxcd/pkg ssa/errors.
pub const OF_MANIFEST: &str = "resource mapping not found|unable to recognize|unable to build kubernetes object|\
    dry-run failed|The Kubernetes API could not find|\"\" not found|have a resource type|error when ";

/// How an error names the object whose fields it is about.
pub const OBJECTS: [&str; 5] = [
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
pub const FIELDS: [&str; 3] = [
    // kubernetes/kube-openapi pkg/util/proto/validation/errors.go, in kubectl before 1.25 and in Helm.
    r#"ValidationError\((?<kind>KIND)(?<parent>[A-Za-z0-9_.\[\]-]{0,400})\): unknown field "(?<path>[A-Za-z0-9_-]{1,99})""#,
    // kubernetes-sigs/json. Go's own decoder says "json: unknown field" of what is no API.
    r#"(?<other>json: )?unknown field "(?<path>[A-Za-z0-9_./\[\]-]{1,400})"(?<told> in )?"#,
    // kubernetes-sigs/structured-merge-diff typed/validate.go.
    r"(?<path>(?:\.[A-Za-z0-9_/-]{1,99}|\[[^\]]{0,300}\]){1,40}): field not declared in schema",
];
/// kubernetes/apiextensions-apiserver pkg/apis/apiextensions/validation/validation.go.
pub const INVALID_CRD: &str =
    r#"CustomResourceDefinition(?:\.apiextensions\.k8s\.io)? "(?<crd>GROUP)" is invalid"#;
pub const STORED_VERSION: &str = r#"status\.storedVersions\[[0-9]+\]: Invalid value: "(?<version>VERSION)": (?:must appear in|missing from) spec\.versions"#;
/// `TooLong` in kubernetes/apimachinery pkg/util/validation/field/errors.go.
pub const TOO_LONG: &str = r"metadata\.annotations: Too long";
/// controller-runtime adds these keys to each line that a reconciler logs.
pub const CONTROLLER: &str =
    r#"controllerGroup"?[=:] ?"(?<group>GROUP)",? ?"?controllerKind"?[=:] ?"(?<kind>KIND)""#;
/// Argo CD compares objects by schemas that are built into it, and may be older than the cluster.
pub const OF_OLD_CLIENT: &str = "error building typed value from";
pub const LIST_ITEM: &str = r"\[[^\]]*\]";
