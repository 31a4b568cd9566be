//! Each wording, as its program prints it.

use std::sync::LazyLock;

use super::{lines::MAX_LINE_BYTES, *};
use crate::{api::Api, document::encoding::decoded};

fn scan(log: &[u8], piece: usize) -> Vec<String> {
    static SCANNER: LazyLock<Scanner> = LazyLock::new(|| Scanner::new().unwrap());
    let mut scanner = SCANNER.clone();
    log.chunks(piece).for_each(|bytes| scanner.feed(bytes));
    let name = |api: &Api| format!("{}|{}|{}", api.group, api.version, api.kind);
    let show = |logged: &LoggedError| match logged {
        LoggedError::Absent(api, requester, _) => format!("{} {requester:?}", name(api)),
        LoggedError::UnknownField(api, path) => format!("{} {path}", name(api)),
        LoggedError::StoredVersion { crd, version } => format!("{crd} stored {version}"),
        LoggedError::Stalled(api) => format!("{} stalled", name(api)),
        LoggedError::Conversion(api) => format!("{} conversion", name(api)),
        LoggedError::DroppedVersion(api) => format!("{} dropped", name(api)),
        LoggedError::TooLarge(crd) => format!("{crd} too large"),
        LoggedError::OldClient(path) => format!("{path} old client"),
        LoggedError::Unnamed => "unnamed".into(),
    };
    scanner.finish().errors().iter().map(show).collect()
}

const ABSENT: &str = "the server could not find the requested resource";
const CASES: &[(&str, &[&str])] = &[
    (
        r#"if kind is a CRD, it should be installed before calling Start {"kind": "Cart.a.io", "error": "no matches for kind "Cart" in version "a.io/v1""}"#,
        &["a.io|v1|Cart Program"],
    ),
    (
        r#"no matches for kind "Cart" in versions ["a.io/v1" "a.io/v2"]"#,
        &["a.io|v1|Cart Program", "a.io|v2|Cart Program"],
    ),
    (
        r#"no matches for kind "Cart" in group "a.io""#,
        &["a.io||Cart Program"],
    ),
    (
        "failed to get restmapping: no matches for a.io/v1, Resource=",
        &["a.io|v1| Program"],
    ),
    (
        r#"Unable to list "a.io/v1, Resource=carts": ABSENT (get carts.a.io)"#,
        &["a.io|v1|carts Program"],
    ),
    (
        "failed to discover server resources for group version batch/v1beta1: ABSENT",
        &["batch|v1beta1| Program"],
    ),
    (
        r#"failed to list *v1.A: ABSENT (get as.a.io); no matches for kind "B" in version "b.io/v1""#,
        &["b.io|v1|B Program", "a.io|v1|A Program"],
    ),
    ("no matches for /, Resource=carts", &["||carts Program"]),
    (
        r#"failed to get restmapping: failed to find API group "a.io""#,
        &["a.io|| Program"],
    ),
    (
        "unable to retrieve the complete list of server APIs: a.io/v1: ABSENT, b.io/v1beta1: stale GroupVersion discovery: b.io/v1beta1",
        &["a.io|v1| Program", "b.io|v1beta1| Program"],
    ),
    (
        "couldn't get resource list for a.io/v1: the server is currently unable to handle the request",
        &["a.io|v1| Program"],
    ),
    (
        "Failed to watch *v1alpha1.Cart: failed to list *v1alpha1.Cart: ABSENT (get carts.a.io)",
        &["a.io|v1alpha1|Cart Program"],
    ),
    (
        "failed to list *v1beta1.CronJob: ABSENT",
        &["*|v1beta1|CronJob Program"],
    ),
    (
        "failed to list *v1.PartialObjectMetadata: ABSENT (get carts.a.io)",
        &["a.io||carts Program"],
    ),
    (
        "failed to list *unstructured.Unstructured: ABSENT",
        &["unnamed"],
    ),
    (
        "failed to list a.io/v1, Resource=carts: ABSENT",
        &["a.io|v1|carts Program"],
    ),
    (
        r#"error when creating "f": ABSENT (post carts.a.io)"#,
        &["a.io||carts Manifest"],
    ),
    (
        r#"The Kubernetes API could not find a.io/Cart for requested resource shop/x. Make sure the "Cart" CRD is installed"#,
        &["a.io||Cart Manifest"],
    ),
    (
        r#"The Kubernetes API could not find version "v2" of a.io/Cart for requested resource shop/x. Version "v1" of a.io/Cart is installed"#,
        &["a.io|v2|Cart Manifest"],
    ),
    (
        r#"a.io/v2/Cart shop x SyncFailed Cart.a.io \"\" not found"#,
        &["a.io||Cart Manifest"],
    ),
    (
        r#"Cart/shop/x dry-run failed: no matches for kind "Cart" in version "a.io/v2""#,
        &["a.io|v2|Cart Manifest"],
    ),
    (
        "Cart/shop/x dry-run failed (InternalError): failed to create typed patch object (shop/x; a.io/v1, Kind=Cart): .spec.items[name=\"secret\"].size: field not declared in schema",
        &["a.io|v1|Cart spec.items[].size"],
    ),
    (
        "Cart/shop/x dry-run failed, error: failed to create typed patch object: .spec.size: field not declared in schema",
        &["*||Cart spec.size"],
    ),
    (
        "failed to create typed patch object (shop/x; a.io/v1, Kind=Cart): errors:\n  .spec.a: field not declared in schema\n  .spec.b: field not declared in schema",
        &["a.io|v1|Cart spec.a", "a.io|v1|Cart spec.b"],
    ),
    (
        r#"Cart in version "v1" cannot be handled as a Cart: strict decoding error: unknown field "spec.a[3].b", unknown field "c""#,
        &["*|v1|Cart spec.a[].b", "*|v1|Cart c"],
    ),
    (
        r#"ValidationError(Cart.spec): unknown field "size" in io.a.v1.Cart.spec"#,
        &["*||Cart spec.size"],
    ),
    (r#"Warning: unknown field "spec.size""#, &["*|| spec.size"]),
    (r#"cannot load settings: json: unknown field "size""#, &[]),
    (
        r#"CustomResourceDefinition.apiextensions.k8s.io "carts.a.io" is invalid: status.storedVersions[0]: Invalid value: "v1": must appear in spec.versions"#,
        &["carts.a.io stored v1"],
    ),
    (
        "unable to build kubernetes objects from current release manifest: [resource mapping not found for name: \"x\": no matches for kind \"A\" in version \"a.io/v1\"\nensure CRDs are installed first, resource mapping not found: no matches for kind \"B\" in version \"v1\"",
        &["a.io|v1|A HelmRecord", "|v1|B HelmRecord"],
    ),
    (
        r#""Failed to watch" err="failed to list *v1.Cart: ABSENT (get carts.a.io)" logger="UnhandledError" reflector="r.go:290" type="*v1.Cart""#,
        &["a.io|v1|Cart Program"],
    ),
    (
        r#""Failed to watch" err="ABSENT (get carts.a.io)" reflector="r.go:290" type="*v1beta1.Cart""#,
        &["a.io|v1beta1|Cart Program"],
    ),
    (
        r#"{"msg":"Failed to watch","reflector":"r.go:290","type":"*v1.Cart","error":"ABSENT (get carts.a.io)"}"#,
        &["a.io|v1|Cart Program"],
    ),
    (
        r#""Couldn't get resource list" err="it is down" gv="a.io/v1""#,
        &["a.io|v1| Program"],
    ),
    (
        r#"timed out waiting for cache to be synced for Kind *v1alpha1.Cart"#,
        &["*|v1alpha1|Cart stalled"],
    ),
    (
        r#"timed out waiting for cache to be synced for kind source: *unstructured.Unstructured[a.io/v1 Cart]"#,
        &["a.io|v1|Cart stalled"],
    ),
    (
        r#"failed to wait for cart caches to sync: timed out waiting for cache to be synced"#,
        &["unnamed"],
    ),
    (
        r#"KubernetesClientException: Failure executing: GET at: https://10.96.0.1/apis/a.io/v1/namespaces/x/carts?watch=true. Message: Not Found."#,
        &["a.io|v1|carts Program"],
    ),
    (
        r#"Failure executing: PUT at: https://10.96.0.1/apis/a.io/v1/namespaces/x/carts/one. Message: Not Found."#,
        &[],
    ),
    (
        r#"Failure executing: GET at: https://10.96.0.1/apis/a.io/v1/carts. Message: Forbidden."#,
        &[],
    ),
    (
        r#"ERROR Reflector:168 - listSyncAndWatch failed for a.io/v1/namespaces/x/carts, will stop"#,
        &["a.io|v1|carts stalled"],
    ),
    (
        r#"MissingCRDException: 'carts.a.io' v1 CRD was not found on the cluster, controller 'c' cannot be registered"#,
        &["a.io||carts Program"],
    ),
    (
        r#"Unresolved resources cannot be served (try creating their CRDs): Selector(group='a.io', version='v1', any_name='carts'), Selector(kind='Till')"#,
        &["a.io|v1|carts Program", "*||Till Program"],
    ),
    (
        r#"Watcher for carts.v1.a.io@none has failed: 404 page not found"#,
        &["a.io|v1|carts Program"],
    ),
    (
        r#"ClientResponseError: 404, message='Not Found', url='https://10.96.0.1/apis/a.io/v1/carts'"#,
        &["a.io|v1|carts Program"],
    ),
    (
        r#"ResourceNotFoundError: No matches found for {'kind': 'Cart', 'api_version': 'a.io/v1'}"#,
        &["a.io|v1|Cart Program"],
    ),
    (
        r#"ResourceNotFoundError: No matches found for {'group': 'a.io', 'api_version': 'v1', 'name': 'carts'}"#,
        &["a.io|v1|carts Program"],
    ),
    (r#"ValueError: Kind Cart not found."#, &["*||Cart Program"]),
    (r#"HTTP response body: 404 page not found"#, &["unnamed"]),
    (
        r#"Error from discovery: Missing Kind: GroupVersionKind { group: "a.io", version: "v1", kind: "Cart" }"#,
        &["a.io|v1|Cart Program"],
    ),
    (
        r#"Error: Discovery(MissingApiGroup("a.io"))"#,
        &["a.io|| Program"],
    ),
    (
        r#"Error: Unrecognized API version and kind: a.io/v1 Cart"#,
        &["a.io|v1|Cart Program"],
    ),
    (
        r#"{"requestURI":"/apis/a.io/v1/namespaces/x/carts/one","responseStatus":{"metadata":{},"code":404}}"#,
        &["a.io|v1|carts Program"],
    ),
    (
        r#"{"requestURI":"/apis/a.io/v1/namespaces/x/carts/one","responseStatus":{"metadata":{},"reason":"NotFound","code":404}}"#,
        &[],
    ),
    (
        r#""HTTP" verb="LIST" URI="/apis/a.io/v1/carts?limit=500" resp=404"#,
        &["a.io|v1|carts Program"],
    ),
    (
        r#"conversion webhook for a.io/v1, Kind=Cart failed: Post "https://w.x.svc:443/": service "w" not found"#,
        &["a.io|v1|Cart conversion"],
    ),
    (
        r#"request to convert CR to an invalid group/version: a.io/v1alpha1"#,
        &["a.io|v1alpha1| dropped"],
    ),
    (
        r#"The CustomResourceDefinition "carts.a.io" is invalid: metadata.annotations: Too long: may not be more than 262144 bytes"#,
        &["carts.a.io too large"],
    ),
    (
        r#"{"msg":"unknown field \"status.since\"","controllerGroup":"a.io","controllerKind":"Cart"}"#,
        &["a.io||Cart status.since"],
    ),
];

#[test]
fn each_wording_is_known_in_plain_text_in_json_and_in_utf_16() {
    for (line, expected) in CASES {
        let line = line.replace("ABSENT", ABSENT);
        let json = serde_json::json!({"level": "error", "msg": line}).to_string();
        let nested = serde_json::json!({"log": json}).to_string();
        let marked = format!("\u{feff}{line}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let wide = std::io::read_to_string(decoded(&wide[..]))
            .unwrap()
            .into_bytes();
        for log in [line.as_bytes(), json.as_bytes(), nested.as_bytes(), &wide] {
            assert_eq!(scan(log, 7), *expected, "{}", String::from_utf8_lossy(log));
        }
    }
}

#[test]
fn each_wording_is_known_when_it_is_folded_coloured_or_exported() {
    for (line, expected) in CASES.iter().filter(|(line, _)| !line.contains('\n')) {
        let line = line.replace("ABSENT", ABSENT);
        let quoted = serde_json::json!(line).to_string();
        let folded = format!(
            "status:\n  - message: {}\n    reason: Failed\n",
            line.replace(' ', "\n      ")
        );
        let escaped = format!("  message: {}\r\n", quoted.replace(' ', "\\\r\n    \\ "));
        let coloured = format!("\x1b[31m{}", line.replace(' ', "\x1b[0m \x1b[1;34m"));
        let exported = format!("2026-01-05,\"{}\",pod\n", line.replace('"', "\"\""));
        for log in [folded, escaped, coloured, exported] {
            assert_eq!(scan(log.as_bytes(), 7), *expected, "{log}");
        }
    }
}

#[test]
fn a_line_that_names_no_api_counts_unless_another_nearby_does() {
    let (named, unnamed) = (
        "no matches for a.io/v1, Resource=carts\n",
        "404 page not found\n",
    );
    for (between, count) in [(2, 1), (100, 2)] {
        for (first, last) in [(named, unnamed), (unnamed, named)] {
            let log = [first, &"\tat a.B\n".repeat(between), last].concat();
            assert_eq!(scan(log.as_bytes(), 7).len(), count, "{log}");
        }
    }
}

#[test]
fn a_complaint_is_found_anywhere_in_an_endless_line() {
    let logged = b"no matches for a.io/v1, Resource=carts ";
    for before in [MAX_LINE_BYTES - 25, MAX_LINE_BYTES - 32] {
        let log = [&vec![0xff; before][..], logged, &vec![b' '; MAX_LINE_BYTES]].concat();
        assert_eq!(scan(&log, 4), ["a.io|v1|carts Program"]);
    }
}

#[test]
fn memory_is_bounded_however_many_apis_are_named() {
    let mut scanner = Scanner::new().unwrap();
    for number in 0..=MAX_LOGGED_ERRORS {
        scanner.feed(format!("no matches for a.io/v{number}, Resource=\n").as_bytes());
    }
    let logged_errors = scanner.finish();
    assert_eq!(
        (logged_errors.sightings.len(), logged_errors.is_cut),
        (MAX_LOGGED_ERRORS, true)
    );
}
