//! gvkguard as its chart installs it.

use serde_json::Value;

use super::{
    Guard, Plane,
    objects::{deployment, with},
    wait_for, yaml_documents,
};

impl Plane {
    /// A new cluster with the shipped chart at its defaults, in the namespace `guard`.
    pub fn shipped() -> (Self, Guard) {
        let plane = Self::start();
        let (guard, _) = plane.deploy("3", "guard", "");
        (plane, guard)
    }

    /// Installs or upgrades the chart, and runs gvkguard under its service account as its Deployment
    /// would. Also returns what Helm printed.
    pub fn deploy(&self, major: &str, namespace: &str, values: &str) -> (Guard, String) {
        let release = format!(
            "gvkguard manifests/chart -n {namespace} --set certificates.mode=secret,certificates.secretName=x \
             --set-file certificates.caBundle={} {values}",
            self.file("ca.crt")
        );
        let install = |url: &str| {
            let install =
                format!("upgrade --install --create-namespace {release} --set webhook.url={url}");
            self.helm(major, &install).ok()
        };
        if self
            .kubectl(&format!("get serviceaccount gvkguard -n {namespace}"))
            .status
            != 0
        {
            install("https://127.0.0.1:1/validate");
        }

        let mut command = Guard::command(Some(self.folder.path()));
        command.args(["--kubeconfig", &self.kubeconfig_of(namespace, "gvkguard")]);
        for object in yaml_documents(&self.helm(major, &format!("template {release}")).ok()) {
            if let Some(config) = object["data"]["config.yaml"].as_str() {
                command.args(["--config", &self.write("config.yaml", config)]);
            }
            let arguments = object["spec"]["template"]["spec"]["containers"][0]["args"].as_array();
            for argument in arguments.into_iter().flatten().filter_map(Value::as_str) {
                if argument.starts_with("--kube-system") || argument.starts_with("--unguarded") {
                    command.arg(argument);
                }
            }
        }
        let guard = Guard::spawn(command.arg("--audit-interval=0"), self.folder.path()).ready();
        let printed = install(&guard.url);
        let probe = with(deployment("a", ""), "metadata|namespace", "kube-public");
        wait_for("the API server to call gvkguard", || {
            self.dry_run(&probe);
            guard.metric("gvkguard_reviews_total", &[]) > 0.0
        });
        (guard, printed)
    }

    /// Fails unless the object is there, with its `spec`, and neither it nor its CRD is being deleted.
    #[track_caller]
    pub fn assert_intact(&self, object: &Value) {
        let stored = self.stored(object);
        assert_eq!(stored["spec"], object["spec"], "{stored}");
        assert!(
            stored["metadata"]["deletionTimestamp"].is_null(),
            "{stored}"
        );
        let group = object["apiVersion"]
            .as_str()
            .unwrap()
            .split('/')
            .next()
            .unwrap();
        let crd = self.stored(&super::objects::crd(
            group,
            object["kind"].as_str().unwrap(),
            &["v1"],
        ));
        assert!(
            crd["spec"].is_object() && crd["metadata"]["deletionTimestamp"].is_null(),
            "{crd}"
        );
    }

    pub fn await_gone(&self, object: &Value) {
        wait_for("an object to go", || {
            self.request("GET", &super::objects::path(object), "").code == 404
        });
    }
}

/// The one command in a message that starts with these words, as a terminal shows it.
#[track_caller]
pub fn command_in(message: &str, start: &str) -> String {
    let mut commands: Vec<&str> = message
        .lines()
        .filter_map(|line| line[line.find(start)?..].split(['`', '"']).next())
        .collect();
    commands.dedup();
    assert_eq!(commands.len(), 1, "{start:?} in:\n{message}");
    commands[0].into()
}

/// The line of a denial that confirms its change.
#[track_caller]
pub fn confirmation_in(message: &str) -> String {
    let lines = message
        .lines()
        .filter(|line| line.contains("gvkguard.io/confirm="));
    command_in(&Vec::from_iter(lines).join("\n"), "kubectl annotate")
}
