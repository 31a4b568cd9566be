use std::{net::TcpStream, path::Path, process::Command};

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::{Agent, http::Request};

use super::{
    Answer, Daemon, Plane, agent, gvkguard,
    objects::{cart, reference, with},
    project, run, wait_for,
};

/// A running `gvkguard serve`.
pub struct Guard {
    pub process: Daemon,
    pub url: String,
    pub address: String,
    pub metrics_address: String,
    pub agent: Agent,
}

pub fn review_of(object: &Value) -> Value {
    let api_version = object["apiVersion"].as_str().unwrap();
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "1", "kind": {"group": group, "version": version, "kind": object["kind"]}, "namespace": "default",
        "operation": "CREATE", "userInfo": {"username": "ann"}, "object": object, "oldObject": null,
    }})
}

impl Guard {
    /// With the control plane's own certificate, and no background audit unless `flags` ask for one.
    pub fn start(plane: &Plane, kubeconfig: &str, flags: &[&str]) -> Self {
        let mut command = Self::command(Some(plane.folder.path()));
        command.args(["--kubeconfig", kubeconfig]).args(flags);
        if !flags.contains(&"--audit-interval") {
            command.args(["--audit-interval", "0"]);
        }
        Self::spawn(&mut command, plane.folder.path()).ready()
    }

    /// Without a folder that has a certificate, it makes its own.
    pub fn command(certificates: Option<&Path>) -> Command {
        let mut command = gvkguard();
        command.args([
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--metrics-listen",
            "127.0.0.1:0",
        ]);
        if let Some(folder) = certificates {
            command
                .arg("--tls-cert")
                .arg(folder.join("tls.crt"))
                .arg("--tls-key")
                .arg(folder.join("tls.key"));
        }
        command
    }

    pub fn spawn(command: &mut Command, folder: &Path) -> Self {
        Self::of(Daemon::start(command, folder), folder)
    }

    /// `folder` has the ca.crt to trust.
    pub fn of(mut process: Daemon, folder: &Path) -> Self {
        wait_for("gvkguard to listen", || {
            assert!(
                process.child.try_wait().unwrap().is_none(),
                "gvkguard ended"
            );
            process
                .log()
                .split_inclusive('\n')
                .any(|line| line.contains("listening") && line.ends_with('\n'))
        });
        let line: Value = serde_json::from_str(
            process
                .log()
                .lines()
                .find(|line| line.contains("listening"))
                .unwrap(),
        )
        .unwrap();
        let [address, metrics_address] =
            ["listen", "metrics"].map(|key| line[key].as_str().unwrap().to_owned());
        let agent = agent(&std::fs::read(folder.join("ca.crt")).unwrap());
        Self {
            process,
            url: format!("https://{address}/validate"),
            address,
            metrics_address,
            agent,
        }
    }

    pub fn ready(self) -> Self {
        wait_for("gvkguard to be ready", || self.get("/readyz").code == 200);
        self
    }

    pub fn get(&self, path: &str) -> Answer {
        Answer::of(
            &self.agent,
            Request::get(format!("http://{}{path}", self.metrics_address))
                .body(&b""[..])
                .unwrap(),
        )
        .unwrap()
    }

    /// The sum of the series that have all these labels, such as `verdict="denied"`.
    pub fn metric(&self, name: &str, labels: &[&str]) -> f64 {
        let is_wanted = |line: &&str| {
            line.split(['{', ' ']).next() == Some(name)
                && labels.iter().all(|label| line.contains(label))
        };
        self.get("/metrics")
            .body
            .lines()
            .filter(is_wanted)
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    }

    pub fn post_with(&self, agent: &Agent, body: &[u8]) -> Result<Answer, ureq::Error> {
        Answer::of(
            agent,
            Request::post(format!("{}?timeout=5s", self.url))
                .body(body)
                .unwrap(),
        )
    }

    pub fn post(&self, body: impl AsRef<[u8]>) -> Answer {
        self.post_with(&self.agent, body.as_ref()).unwrap()
    }

    /// Asks gvkguard directly about a create.
    pub fn verdict(&self, object: &Value) -> &'static str {
        let response = &self.post(review_of(object).to_string()).json()["response"];
        match (
            response["allowed"].as_bool().unwrap(),
            response["warnings"].is_null(),
        ) {
            (false, _) => "deny",
            (true, false) => "warn",
            (true, true) => "silent",
        }
    }
}

/// `serve --snapshot`, with the folder of its certificate.
pub fn offline_guard() -> (TempDir, Guard) {
    let folder = TempDir::new().unwrap();
    run(
        Command::new(project("certs/generate")).arg(folder.path()),
        "",
    )
    .ok();
    let mut command = Guard::command(Some(folder.path()));
    command.args(["--snapshot", "tests/data/formats/snapshot-v1.json"]);
    let guard = Guard::spawn(&mut command, folder.path()).ready();
    (folder, guard)
}

/// A finished handshake, trusting the ca.crt in `folder`.
#[allow(deprecated)]
pub fn tls_to(address: &str, folder: &Path) -> StreamOwned<ClientConnection, TcpStream> {
    let mut roots = RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_file(folder.join("ca.crt")).unwrap())
        .unwrap();
    let config = ClientConfig::builder()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let mut connection =
        ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
    let mut socket = TcpStream::connect(address).unwrap();
    socket.set_nodelay(true).unwrap();
    connection.complete_io(&mut socket).unwrap();
    StreamOwned::new(connection, socket)
}

/// Denials as large as the API server can make them: the most bytes, and the most values.
pub fn largest_reviews() -> [String; 2] {
    let old = cart("a", json!({"filler": "FILLER"}));
    let review = review_of(&with(
        old.clone(),
        "spec|ref",
        reference("batch/v1beta1", "CronJob"),
    ));
    let review = with(
        with(review, "request|operation", "UPDATE"),
        "request|oldObject",
        old,
    )
    .to_string();
    let fillers = [
        format!("\"{}\"", "\\u003c".repeat(3_100_000)),
        format!("[{}0]", "0,".repeat(1_500_000)),
    ];
    fillers.map(|filler| review.replace("\"FILLER\"", &filler))
}
