use std::{
    fs,
    os::unix::fs::symlink,
    path::PathBuf,
    process::Command,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::{
    Agent,
    http::Request,
    tls::{PemItem, RootCerts, TlsConfig, parse_pem},
};

use super::{
    Guard, Run, gvkguard, objects,
    pool::{self, Pristine},
    project, run,
    server::{IS_BENCHMARK, Server},
    tool, wait_for,
};

/// An HTTP client that trusts these CAs.
pub fn agent(ca_pem: &[u8]) -> Agent {
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let certificate = |item: Result<_, _>| {
        if let Ok(PemItem::Certificate(certificate)) = item {
            Some(certificate)
        } else {
            None
        }
    };
    let roots: Vec<_> = parse_pem(ca_pem).filter_map(certificate).collect();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .build();
    let config = Agent::config_builder()
        .tls_config(tls)
        .proxy(None)
        .http_status_as_error(false);
    config
        .timeout_global(Some(Duration::from_secs(90)))
        .build()
        .into()
}

#[derive(Debug)]
pub struct Answer {
    pub code: u16,
    pub body: String,
    pub warnings: Vec<String>,
}

impl Answer {
    pub fn of(agent: &Agent, request: Request<&[u8]>) -> Result<Self, ureq::Error> {
        let mut response = agent.run(request)?;
        let warnings = response
            .headers()
            .get_all("warning")
            .iter()
            .map(|value| String::from_utf8_lossy(value.as_bytes()).replace("\\\"", "\""));
        let warnings = warnings
            .filter(|warning| warning.contains("gvkguard:"))
            .collect();
        let body = response
            .body_mut()
            .with_config()
            .limit(1 << 30)
            .read_to_string()?;
        Ok(Self {
            code: response.status().as_u16(),
            body,
            warnings,
        })
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {}", self.body))
    }

    /// gvkguard's verdict on a write, if the write got as far as that.
    pub fn try_verdict(&self) -> Option<&'static str> {
        match self.code {
            403 if self.body.contains("gvkguard.io\\\" denied the request") => Some("deny"),
            200..300 => Some(if self.warnings.is_empty() {
                "silent"
            } else {
                "warn"
            }),
            _ => None,
        }
    }

    #[track_caller]
    pub fn verdict(&self) -> &'static str {
        self.try_verdict()
            .unwrap_or_else(|| panic!("the write failed: {} {:.2000}", self.code, self.body))
    }

    /// The denial and the warnings.
    pub fn said(&self) -> String {
        let denial =
            (self.code == 403).then(|| self.json()["message"].as_str().unwrap().to_owned());
        denial
            .into_iter()
            .chain(self.warnings.clone())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// An empty cluster that one test has to itself, and a new folder for that test's files.
pub struct Plane {
    /// With its first state, for as long as the server may go on to another test.
    server: Mutex<Option<(Server, Option<Pristine>)>>,
    pub folder: TempDir,
    version: String,
    pub url: String,
    pub token: String,
    pub agent: Agent,
}

fn default_version() -> String {
    std::env::var("KUBE_VERSION").unwrap_or_default()
}

impl Plane {
    /// Its API server may have served other tests, which shows only in its metrics and resource versions.
    pub fn start() -> Self {
        Self::start_with(&default_version(), &[])
    }

    pub fn start_with(version: &str, flags: &[&str]) -> Self {
        if IS_BENCHMARK || version != default_version() || !flags.is_empty() {
            return Self::on(Server::start(version, flags), None, version);
        }
        let (server, pristine) = pool::take(version);
        Self::on(server, Some(pristine), version)
    }

    /// Its API server is new, and stops when this is dropped.
    pub fn unshared() -> Self {
        let version = default_version();
        Self::on(Server::start(&version, &[]), None, &version)
    }

    fn on(server: Server, pristine: Option<Pristine>, version: &str) -> Self {
        let folder = TempDir::new().unwrap();
        for name in ["kubeconfig", "ca.crt", "tls.crt", "tls.key"] {
            fs::copy(server.folder.join(name), folder.path().join(name)).unwrap();
        }
        let log = "kube-controller-manager.log";
        symlink(server.folder.join(log), folder.path().join(log)).unwrap();
        Self {
            folder,
            version: version.into(),
            url: server.url.clone(),
            token: server.token.clone(),
            agent: server.agent.clone(),
            server: Mutex::new(Some((server, pristine))),
        }
    }

    /// A control plane with gvkguard in front of it.
    pub fn guarded(flags: &[&str]) -> (Self, Guard) {
        let plane = Self::start();
        let guard = Guard::start(&plane, &plane.file("kubeconfig"), flags);
        plane.register(&guard, "");
        (plane, guard)
    }

    /// Runs one of the commands of scripts/control-plane. No other test gets the server after that.
    pub fn command(&self, line: &str) {
        let mut held = self.server.lock().unwrap();
        let (server, pristine) = held.as_mut().unwrap();
        *pristine = None;
        server.command(line);
    }

    #[allow(dead_code, reason = "the benchmarks use it")]
    pub fn api_server_pid(&self) -> u32 {
        let held = self.server.lock().unwrap();
        held.as_ref().unwrap().0.api_server_pid()
    }

    pub fn file(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, content: impl ToString) -> String {
        let path = PathBuf::from(self.file(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content.to_string()).unwrap();
        self.file(name)
    }

    pub fn kubectl_path(&self) -> PathBuf {
        tool("kubectl", &self.version)
    }

    /// Points a command at this cluster, and keeps it away from the user's own files.
    pub fn client(&self, mut command: Command) -> Command {
        command
            .env("KUBECONFIG", self.file("kubeconfig"))
            .env("KUBECACHEDIR", self.file("cache"))
            .env("XDG_STATE_HOME", self.file("state"))
            .current_dir(project(""));
        command.envs(
            ["HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"]
                .map(|name| (name, self.file("helm"))),
        );
        command
    }

    /// `arguments` are split as a shell would.
    pub fn kubectl_with(&self, arguments: &str, input: impl ToString) -> Run {
        run(
            self.client(Command::new(self.kubectl_path()))
                .args(shlex::split(arguments).unwrap()),
            input.to_string(),
        )
    }

    pub fn kubectl(&self, arguments: &str) -> Run {
        self.kubectl_with(arguments, "")
    }

    pub fn helm(&self, major: &str, arguments: &str) -> Run {
        run(
            self.client(Command::new(tool("helm", major)))
                .args(shlex::split(arguments).unwrap()),
            "",
        )
    }

    pub fn gvkguard(&self, arguments: &str, input: impl ToString) -> Run {
        run(
            self.client(gvkguard())
                .args(shlex::split(arguments).unwrap()),
            input.to_string(),
        )
    }

    /// PATCH is a server-side apply. An empty user is the administrator.
    pub fn request_as(&self, user: &str, method: &str, path: &str, body: &str) -> Answer {
        let content_type = if method == "PATCH" {
            "application/apply-patch+yaml"
        } else {
            "application/json"
        };
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        request = request
            .header("authorization", format!("Bearer {}", self.token))
            .header("content-type", content_type);
        if !user.is_empty() {
            request = request
                .header("impersonate-user", user)
                .header("impersonate-group", "system:masters");
        }
        Answer::of(&self.agent, request.body(body.as_bytes()).unwrap()).unwrap()
    }

    pub fn request(&self, method: &str, path: &str, body: &str) -> Answer {
        self.request_as("", method, path, body)
    }

    pub fn dry_run(&self, object: &Value) -> Answer {
        self.request(
            "POST",
            &format!("{}?dryRun=All", objects::collection(object)),
            &object.to_string(),
        )
    }

    pub fn apply(&self, object: &Value) -> Answer {
        self.request(
            "PATCH",
            &format!("{}?fieldManager=test&force=true", objects::path(object)),
            &object.to_string(),
        )
    }

    /// Applies objects that must go in, and waits until the kinds of the CRDs among them can be used.
    #[track_caller]
    pub fn install(&self, objects: &[Value]) {
        for of_one_kind in objects.chunk_by(|a, b| a["kind"] == b["kind"]) {
            self.install_together(of_one_kind);
        }
    }

    #[track_caller]
    fn install_together(&self, objects: &[Value]) {
        for object in objects {
            let answer = self.apply(object);
            assert_ne!(answer.verdict(), "deny", "{}", answer.said());
        }
        for spec in objects
            .iter()
            .filter(|object| object["kind"] == "CustomResourceDefinition")
            .map(|crd| &crd["spec"])
        {
            for version in spec["versions"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|version| version["served"] == true)
            {
                let path = format!(
                    "/apis/{}/{}",
                    spec["group"].as_str().unwrap(),
                    version["name"].as_str().unwrap()
                );
                wait_for(&path, || {
                    self.request("GET", &path, "")
                        .body
                        .contains(&format!("\"name\":{}", spec["names"]["plural"]))
                });
            }
        }
    }

    /// Applies an object once the API server keeps all of its `spec`. It takes up a new schema a moment late.
    pub fn store_whole(&self, object: &Value) {
        wait_for("the schema to be in force", || {
            let answer = self.apply(object);
            answer.code < 300 && answer.json()["spec"] == object["spec"]
        });
    }

    pub fn stored(&self, object: &Value) -> Value {
        self.request("GET", &objects::path(object), "").json()
    }

    pub fn apply_crd_files(&self, path: &str) {
        self.kubectl(&format!("apply --server-side --force-conflicts -f {path}"))
            .ok();
        self.kubectl(&format!(
            "wait --for condition=Established --timeout 90s -f {path}"
        ))
        .ok();
    }

    /// Registers the chart's own webhooks, by URL. `values` are more flags for Helm.
    ///
    /// Unless they say otherwise it is with the wildcard, which covers a new group with no delay.
    pub fn register(&self, guard: &Guard, values: &str) {
        self.register_url(&guard.url, values);
        self.await_calls(guard);
    }

    pub fn register_url(&self, url: &str, values: &str) {
        let certificates = format!(
            "--set webhook.wildcard=true,certificates.mode=secret,certificates.secretName=x --set-file certificates.caBundle={}",
            self.file("ca.crt")
        );
        self.kubectl_with(
            "apply -f -",
            self.render_webhooks(url, &format!("{certificates} {values}")),
        )
        .ok();
    }

    pub fn render_webhooks(&self, url: &str, values: &str) -> String {
        let version = self.request("GET", "/version", "").json()["gitVersion"]
            .as_str()
            .unwrap()
            .to_owned();
        let chart =
            "template gvkguard manifests/chart -n gvkguard-system -s templates/webhooks.yaml";
        self.helm(
            "3",
            &format!("{chart} --kube-version {version} --set webhook.url={url} {values}"),
        )
        .ok()
    }

    pub fn await_calls(&self, guard: &Guard) {
        let before = guard.metric("gvkguard_reviews_total", &[]);
        wait_for("the API server to call gvkguard", || {
            self.dry_run(&objects::deployment("probe", ""));
            guard.metric("gvkguard_reviews_total", &[]) > before
        });
    }

    /// Applies install.yaml. Returns a kubeconfig with its ServiceAccount's token.
    pub fn install_shipped_manifests(&self) -> String {
        assert_eq!(
            self.kubectl("apply -f manifests/install.yaml")
                .exits(0)
                .stderr,
            "",
            "install.yaml gives warnings"
        );
        self.kubeconfig_of("gvkguard-system", "gvkguard")
    }

    pub fn kubeconfig_of(&self, namespace: &str, account: &str) -> String {
        let token = self
            .kubectl(&format!(
                "create token {account} -n {namespace} --duration 2h"
            ))
            .ok();
        self.kubeconfig(account, &self.url, token.trim(), namespace)
    }

    pub fn kubeconfig(&self, name: &str, url: &str, token: &str, namespace: &str) -> String {
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": name,
            "clusters": [{"name": name, "cluster": {"server": url, "certificate-authority": self.file("ca.crt")}}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name, "namespace": namespace}}],
        });
        self.write(&format!("{name}.kubeconfig"), kubeconfig)
    }
}

impl Drop for Plane {
    fn drop(&mut self) {
        let held = self.server.get_mut();
        if let Some((server, Some(pristine))) = held.unwrap_or_else(PoisonError::into_inner).take()
            && !std::thread::panicking()
        {
            pool::give_back(server, pristine);
        }
    }
}
