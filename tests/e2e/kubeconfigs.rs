//! Kubeconfigs that kubectl takes. Each case runs kubectl too, and all share one control plane.

mod relays;

use std::{fs, path::Path, process::Command};

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::relays::{Greeting, LOGIN, Relay};
use crate::support::{objects::with, proxy::Proxy, *};

const CLUSTER: &str = "clusters|0|cluster";
const P256: &str = "ecparam -genkey -name prime256v1";

type Variables<'a> = &'a [(&'a str, &'a str)];

#[derive(Clone, Copy, Debug)]
enum Program {
    Kubectl,
    Gvkguard,
}

const BOTH: [Program; 2] = [Program::Kubectl, Program::Gvkguard];

struct Bench {
    plane: Plane,
    /// Has the CA for client certificates.
    keys: TempDir,
}

fn openssl(folder: &Path, arguments: &str) -> String {
    let mut command = Command::new("openssl");
    run(command.current_dir(folder).args(arguments.split(' ')), "").ok()
}

fn with_cluster(kubeconfig: Value, field: &str, value: impl Into<Value>) -> Value {
    with(kubeconfig, &format!("{CLUSTER}|{field}"), value)
}

/// Base64 in lines, as the `base64` program prints it.
fn wrapped(text: &str, line_end: &str) -> String {
    let mut lines = String::new();
    for line in STANDARD.encode(text).as_bytes().chunks(76) {
        lines.extend([str::from_utf8(line).unwrap(), line_end]);
    }
    lines
}

impl Bench {
    fn start() -> Self {
        let keys = TempDir::new().unwrap();
        openssl(keys.path(), &format!("{P256} -out ca.key"));
        openssl(
            keys.path(),
            "req -x509 -key ca.key -subj /CN=ca -out ca.crt",
        );
        let flag = format!("--client-ca-file={}/ca.crt", keys.path().display());
        let version = std::env::var("KUBE_VERSION").unwrap_or_default();
        let plane = Plane::start_with(&version, &[&flag]);
        Self { plane, keys }
    }

    fn authority(&self) -> String {
        fs::read_to_string(self.plane.file("ca.crt")).unwrap()
    }

    /// Its paths are relative, to the folder that `ask` writes it to.
    fn kubeconfig(&self, user: Value) -> Value {
        json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "a",
            "clusters": [{"name": "a", "cluster": {"server": self.plane.url, "certificate-authority": "ca.crt"}}],
            "users": [{"name": "a", "user": user}],
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        })
    }

    fn admin(&self) -> Value {
        self.kubeconfig(json!({"token": self.plane.token}))
    }

    /// An administrator's certificate and key, in PEM.
    fn certificate(&self, make_key: &str, version: u8) -> (String, String) {
        let folder = self.keys.path();
        let key = openssl(folder, make_key);
        fs::write(folder.join("key"), &key).unwrap();
        fs::write(folder.join("v3"), "extendedKeyUsage=clientAuth").unwrap();
        openssl(
            folder,
            "req -new -key key -subj /O=system:masters/CN=ann -out csr",
        );
        let sign = "x509 -req -in csr -CA ca.crt -CAkey ca.key -set_serial 1";
        let extensions = match version {
            3 => " -extfile v3",
            // From 3.2 on, OpenSSL's `x509` makes only v3, and `req` has a flag for v1.
            _ if run(Command::new("openssl").args(["req", "-help"]), "")
                .stderr
                .contains("-x509v1") =>
            {
                let sign = "req -in csr -x509v1 -CA ca.crt -CAkey ca.key -config /dev/null";
                return (of_version(openssl(folder, sign), version), key);
            }
            _ => "",
        };
        let certificate = openssl(folder, &format!("{sign}{extensions}"));
        (of_version(certificate, version), key)
    }

    /// Reads the CRDs, which takes a login, with the kubeconfig that was last written.
    fn ask_again(&self, program: Program, variables: Variables) -> Run {
        let (command, arguments) = match program {
            Program::Kubectl => (
                Command::new(self.plane.kubectl_path()),
                "get --raw /apis/apiextensions.k8s.io/v1/customresourcedefinitions",
            ),
            Program::Gvkguard => (gvkguard(), "snapshot"),
        };
        let mut command = self.plane.client(command);
        for name in ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command.env("KUBECONFIG", self.plane.file("case"));
        command.envs(variables.iter().copied());
        run(command.args(arguments.split(' ')), "")
    }

    #[track_caller]
    fn takes(&self, program: Program, kubeconfig: &Value, variables: Variables) {
        self.plane.write("case", kubeconfig);
        let answer = self.ask_again(program, variables);
        assert_eq!(
            answer.status, 0,
            "{program:?}: {}\n{kubeconfig}",
            answer.stderr
        );
    }

    #[track_caller]
    fn both_take(&self, kubeconfig: &Value, variables: Variables) {
        for program in BOTH {
            self.takes(program, kubeconfig, variables);
        }
    }

    #[track_caller]
    fn gvkguard_refuses(&self, kubeconfig: &Value, cause: &str) {
        self.plane.write("case", kubeconfig);
        let said = self.ask_again(Program::Gvkguard, &[]).exits(2).stderr;
        assert_has(&said, &[cause]);
        assert!(
            !said.contains("hunter2") && !said.contains("panicked"),
            "{said}"
        );
    }

    /// A user whose plugin prints this status, and notes what it was told in the file `runs`.
    fn plugin(&self, status: Value) -> Value {
        let api_version = "client.authentication.k8s.io/v1";
        let credential =
            json!({"apiVersion": api_version, "kind": "ExecCredential", "status": status});
        let script = r#"printf '%s\n' "$KUBERNETES_EXEC_INFO" >>"$RUNS"; cat >/dev/null; cat "$0""#;
        json!({"exec": {
            "apiVersion": api_version, "interactiveMode": "IfAvailable", "provideClusterInfo": true,
            "command": "sh", "args": ["-c", script, self.plane.write("credential", credential)],
            "env": [{"name": "RUNS", "value": self.plane.write("runs", "")}],
        }})
    }

    fn plugin_runs(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.plane.file("runs")).unwrap();
        let runs = serde_json::Deserializer::from_str(&text).into_iter();
        runs.collect::<Result<_, _>>().unwrap()
    }
}

fn of_version(certificate: String, version: u8) -> String {
    let (_, pem) = x509_parser::pem::parse_x509_pem(certificate.as_bytes()).unwrap();
    assert_eq!(pem.parse_x509().unwrap().version.0 + 1, u32::from(version));
    certificate
}

#[test]
fn gvkguard_takes_what_kubectl_takes() {
    let bench = Bench::start();
    token_files(&bench);
    empty_fields_and_merged_files(&bench);
    untidy_files(&bench);
    a_server_without_a_scheme(&bench);
    client_certificates_and_wrapped_data(&bench);
    explicit_proxies(&bench);
    proxies_from_the_environment(&bench);
    a_plugin_runs_once(&bench);
    a_plugin_runs_again_when_its_credentials_end(&bench);
    oidc(&bench);
    mistakes_are_named(&bench);
}

fn token_files(bench: &Bench) {
    for end in ["", "\n", "\r\n", " \n\n"] {
        bench
            .plane
            .write("token", format!("{}{end}", bench.plane.token));
        bench.both_take(&bench.kubeconfig(json!({"tokenFile": "token"})), &[]);
    }
    let user = json!({"tokenFile": "missing", "token": bench.plane.token});
    bench.both_take(&bench.kubeconfig(user), &[]);
}

fn empty_fields_and_merged_files(bench: &Bench) {
    let mut kubeconfig = bench.kubeconfig(json!({
        "token": bench.plane.token, "tokenFile": "", "username": "", "password": "", "as": "",
        "client-certificate": "", "client-certificate-data": "", "client-key": "", "client-key-data": "",
    }));
    for field in ["certificate-authority-data", "proxy-url", "tls-server-name"] {
        kubeconfig = with_cluster(kubeconfig, field, "");
    }
    bench.both_take(&kubeconfig, &[]);
    let insecure = with_cluster(bench.admin(), "certificate-authority", "");
    bench.both_take(
        &with_cluster(insecure, "insecure-skip-tls-verify", true),
        &[],
    );

    for first in ["", "current-context: \"\"\nclusters: null\nkind: \"\"\n"] {
        let [missing, case] = ["missing", "case"].map(|name| bench.plane.file(name));
        let list = format!("{}::{missing}:{case}", bench.plane.write("first", first));
        bench.both_take(&bench.admin(), &[("KUBECONFIG", &list)]);
    }
}

fn untidy_files(bench: &Bench) {
    let first = bench.plane.file("first");
    let list = format!("{first}:{}", bench.plane.file("case"));
    for text in [
        "contexts: [{name: b, context: {namespace: x}}, {context: {cluster: null}}]",
        "users: [{name: b, user: {auth-provider: {name: oidc, config: null}}}]",
        "users: [{name: b, user: {exec: {command: x, env: null, interactiveMode: ''}}}]",
        "extensions: [{name: b}]",
        "users: []\nusers: []",
        "\u{feff}users: []\n---\nmore",
    ] {
        fs::write(&first, text).unwrap();
        bench.both_take(&bench.admin(), &[("KUBECONFIG", &list)]);
    }
    let text = format!("\u{feff}{}", bench.admin());
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&first, utf16).unwrap();
    bench.both_take(&json!({}), &[("KUBECONFIG", &first)]);

    bench
        .plane
        .write("case", "users:\n- user: {token: hunter2\n- a");
    let said = bench.ask_again(Program::Gvkguard, &[]).exits(2).stderr;
    assert!(said.contains("line") && !said.contains("hunter2"), "{said}");
}

/// It means plain HTTP, as `kubectl proxy` serves.
fn a_server_without_a_scheme(bench: &Bench) {
    let proxy = Proxy::start(&bench.plane);
    let written = yaml_documents(&fs::read_to_string(&proxy.kubeconfig).unwrap()).remove(0);
    let url = written["clusters"][0]["cluster"]["server"]
        .as_str()
        .unwrap();
    let address = url.strip_prefix("http://").unwrap();
    for server in [address.into(), address.replace("127.0.0.1", "localhost")] {
        bench.both_take(&with_cluster(bench.admin(), "server", server), &[]);
    }
}

fn client_certificates_and_wrapped_data(bench: &Bench) {
    for (make_key, version, line_end) in [
        (P256, 3, "\n"),
        ("genrsa 2048", 3, "\r\n"),
        ("ecparam -genkey -name secp384r1", 3, "\n"),
        ("genpkey -algorithm ed25519", 3, "\n"),
    ] {
        let (certificate, key) = bench.certificate(make_key, version);
        let kubeconfig = bench.kubeconfig(json!({
            "client-certificate-data": wrapped(&certificate, line_end),
            "client-key-data": wrapped(&key, line_end),
        }));
        let cluster = json!({
            "server": bench.plane.url,
            "certificate-authority-data": wrapped(&bench.authority(), line_end),
        });
        bench.both_take(&with(kubeconfig, CLUSTER, cluster), &[]);
    }

    for (make_key, version) in [("ecparam -genkey -name secp521r1", 3), (P256, 1)] {
        let (certificate, key) = bench.certificate(make_key, version);
        let kubeconfig = bench.kubeconfig(json!({
            "client-certificate": bench.plane.write("client.crt", certificate),
            "client-key": bench.plane.write("client.key", key),
        }));
        bench.takes(Program::Kubectl, &kubeconfig, &[]);
        bench.gvkguard_refuses(&kubeconfig, "must be X.509 v3, with a key that is P-256");
    }
}

fn explicit_proxies(bench: &Bench) {
    let [http, socks] = [Greeting::Connect, Greeting::Socks]
        .map(|greeting| Relay::start(greeting, &bench.plane.url));
    let https = Relay::start(Greeting::tls(&bench.plane), &http.address);
    // Neither a loopback server nor the environment overrules a proxy-url.
    let variables = [
        ("NO_PROXY", "127.0.0.1"),
        ("HTTPS_PROXY", "http://127.0.0.1:1"),
    ];
    for (relay, start) in [
        (&http, format!("http://{LOGIN}@")),
        (&https, format!("https://{LOGIN}@")),
        (&socks, "socks5://".into()),
    ] {
        let kubeconfig = with_cluster(bench.admin(), "proxy-url", start + &relay.address);
        for program in BOTH {
            bench.takes(program, &kubeconfig, &variables);
            assert!(relay.was_used(), "{program:?}: {kubeconfig}");
        }
    }
}

fn proxies_from_the_environment(bench: &Bench) {
    let relay = Relay::start(Greeting::Connect, &bench.plane.url);
    let url = format!("http://{LOGIN}@{}", relay.address);
    // Only the lower-case name is exempt by itself, so this one can test both ways on loopback.
    for (host, no_proxy, is_proxied) in [
        ("LOCALHOST", "a.example", true),
        ("LOCALHOST", "localhost:1", true),
        ("LOCALHOST", "*", false),
        ("127.0.0.1", "a.example", false),
    ] {
        let server = bench.plane.url.replace("127.0.0.1", host);
        let kubeconfig = with_cluster(bench.admin(), "server", server);
        for program in BOTH {
            bench.takes(
                program,
                &kubeconfig,
                &[("https_proxy", &url), ("NO_PROXY", no_proxy)],
            );
            assert_eq!(
                relay.was_used(),
                is_proxied,
                "{program:?}: {host} {no_proxy}"
            );
        }
    }
    let variables = [("https_proxy", &*url), ("NO_PROXY", "a.example,")];
    let said = bench
        .ask_again(Program::Gvkguard, &variables)
        .exits(2)
        .stderr;
    assert_has(&said, &["NO_PROXY", "value is empty"]);
}

fn a_plugin_runs_once(bench: &Bench) {
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_mins(15);
    for status in [
        json!({"token": bench.plane.token, "expirationTimestamp": soon}),
        json!({"token": bench.plane.token}),
    ] {
        bench.both_take(&bench.kubeconfig(bench.plugin(status)), &[]);
        let [by_kubectl, by_gvkguard] = bench.plugin_runs().try_into().unwrap();
        for at in [
            "/apiVersion",
            "/spec/cluster/server",
            "/spec/cluster/certificate-authority-data",
        ] {
            assert_eq!(by_gvkguard.pointer(at), by_kubectl.pointer(at), "{at}");
        }
    }

    // The plugin reads all of its standard input, and must not get the manifest.
    let manifest = fs::read(project("demo/autoscaler.yaml")).unwrap();
    let arguments = ["check", "-", "--kubeconfig", &bench.plane.file("case")];
    let said = run(gvkguard().args(arguments), manifest).exits(1).stdout;
    assert_has(&said, &["extensions/v1beta1"]);
}

fn a_plugin_runs_again_when_its_credentials_end(bench: &Bench) {
    let status = json!({"token": bench.plane.token, "expirationTimestamp": "2001-01-01T00:00:00Z"});
    bench.takes(
        Program::Gvkguard,
        &bench.kubeconfig(bench.plugin(status)),
        &[],
    );
    assert!(bench.plugin_runs().len() > 1);

    let (certificate, key) = bench.certificate(P256, 3);
    let status = json!({"clientCertificateData": certificate, "clientKeyData": key});
    bench.both_take(&bench.kubeconfig(bench.plugin(status)), &[]);
}

fn oidc(bench: &Bench) {
    // A service account's token is a JWT that the API server takes with no issuer set up.
    let plane = &bench.plane;
    plane.kubectl("create serviceaccount ann").ok();
    plane
        .kubectl("create clusterrolebinding ann --clusterrole cluster-admin --serviceaccount default:ann")
        .ok();
    let valid = plane.kubectl("create token ann").ok().trim().to_owned();
    let expired = format!("e30.{}.e30", URL_SAFE_NO_PAD.encode(r#"{"exp": 1000}"#));
    let issuer = Relay::start(Greeting::tls(plane), &plane.url);
    let kubeconfig = bench.kubeconfig(json!({"auth-provider": {"name": "oidc", "config": {
        "idp-issuer-url": format!("https://{}", issuer.address), "client-id": "cli", "refresh-token": "hunter2",
        "idp-certificate-authority-data": wrapped(&bench.authority(), "\n"),
    }}}));
    let id_token = "users|0|user|auth-provider|config|id-token";

    bench.both_take(&with(kubeconfig.clone(), id_token, &*valid), &[]);
    for old in [&expired, ""] {
        let kubeconfig = with(kubeconfig.clone(), id_token, old);
        bench.gvkguard_refuses(
            &kubeconfig,
            "any kubectl command for this context renews it",
        );
        let after = fs::read_to_string(plane.file("case")).unwrap();
        assert_eq!(after, kubeconfig.to_string());
    }
    assert!(!issuer.was_used());
    // kubectl does go to the issuer for this.
    bench
        .plane
        .write("case", with(kubeconfig, id_token, expired));
    bench.ask_again(Program::Kubectl, &[]);
    assert!(issuer.was_used());
}

/// kube panics on several of these. No message may quote a secret.
fn mistakes_are_named(bench: &Bench) {
    let long_path = format!("{}/{}", bench.plane.url, "a".repeat(65_500));
    let long_login = format!("socks5://a:{}@127.0.0.1:1", "hunter2".repeat(99));
    for (field, value, cause) in [
        ("server", "", "url is missing"),
        ("server", "/path", "failed to parse cluster url"),
        ("server", "https://", "failed to parse cluster url"),
        ("server", "https://127.0.0.1:99999", "not a valid http"),
        ("server", "ftp://127.0.0.1", "not a valid http"),
        ("server", &long_path, "not a valid http"),
        (
            "proxy-url",
            "ftp://a:hunter2@127.0.0.1",
            "a proxy must start",
        ),
        ("proxy-url", &long_login, "without a login"),
        ("tls-server-name", "a b", "invalid server name"),
        ("certificate-authority", "missing", "failed to read"),
        ("certificate-authority-data", "!", "decode base64"),
        ("certificate-authority-data", "aGk=", "UnknownIssuer"),
    ] {
        bench.gvkguard_refuses(&with_cluster(bench.admin(), field, value), cause);
    }
    let oidc = json!({"name": "oidc", "config": {"id-token": "hunter2"}});
    let hint = "Install it with your package manager.";
    for (user, cause) in [
        (json!({"token": "hunter2\nhunter2"}), "line break"),
        (json!({"tokenFile": "missing"}), "token file"),
        (json!({"token": "hunter2", "as": "a\nb"}), "header"),
        (json!({"client-certificate": "ca.crt"}), "client key"),
        (
            json!({"client-certificate": "ca.crt", "client-key": "ca.crt"}),
            "private key",
        ),
        (json!({"auth-provider": {"name": "gcp"}}), "exec plugin"),
        (json!({"auth-provider": oidc}), "Unauthorized"),
        (json!({"exec": {}}), "command must be specified"),
        (
            json!({"exec": {"command": "./missing", "installHint": hint}}),
            hint,
        ),
        (
            json!({"exec": {"command": "false", "args": ["hunter2"]}}),
            "failed",
        ),
        (
            json!({"exec": {"command": "echo", "args": ["hunter2"]}}),
            "no valid ExecCredential",
        ),
        (
            json!({"exec": {"command": "true", "env": [{"name": "a\0="}]}}),
            "did not contain a status",
        ),
    ] {
        bench.gvkguard_refuses(&bench.kubeconfig(user), cause);
    }
    let user = bench.plugin(json!({"token": "hunter2\nhunter2"}));
    bench.plane.write("case", bench.kubeconfig(user));
    let said = bench.ask_again(Program::Gvkguard, &[]).exits(2).stderr;
    assert!(
        said.contains("line break") && !said.contains("hunter2"),
        "{said}"
    );
    bench.gvkguard_refuses(&with(bench.admin(), "current-context", ""), "--context");
    bench.gvkguard_refuses(
        &with(bench.admin(), "current-context", "b"),
        "no such context",
    );
}
