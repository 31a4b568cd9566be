//! What is known of a write beyond its object: who makes it, where, and when.

use jiff::civil::Date;

/// How near a write is to happening.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    /// Somebody asks what would happen.
    #[default]
    Preview,
    /// The API server asks, for a write that it will not store.
    DryRun,
    /// The API server asks, for a real write.
    Write,
    /// Somebody asks what is wrong or would be, whatever the modes.
    Audit,
}

/// Whether the catalog can be relied on for a denial.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Freshness {
    #[default]
    Trusted,
    /// The API server could not be asked whether it is current.
    Failed,
}

/// The default is an administrator who asks in general.
#[derive(Clone, Copy, Debug, Default)]
pub struct RequestContext<'a> {
    pub user: &'a str,
    /// The name that the writing program gives itself.
    pub field_manager: &'a str,
    /// This is the namespace of the object, or of the Helm release.
    pub namespace: &'a str,
    pub today: Date,
    pub stage: Stage,
    pub freshness: Freshness,
}

impl RequestContext<'_> {
    /// Whether a service account or a part of the system writes, and so nobody reads the answer.
    pub(super) fn is_by_controller(&self) -> bool {
        // k3s and OpenShift give their human administrator a system name.
        let is_person = matches!(
            self.user,
            "system:admin" | "system:anonymous" | "system:unsecured"
        );
        (self.user.starts_with("system:") || self.user.starts_with("eks:")) && !is_person
    }

    /// The namespace and the name of the service account that writes, if one does.
    pub(super) fn service_account(&self) -> Option<(&str, &str)> {
        self.user
            .strip_prefix("system:serviceaccount:")?
            .split_once(':')
    }

    /// Whether the Job writes in which k3s and RKE2 run Helm. Its account is `helm-NAME`, in the
    /// namespace of the HelmChart of that name: see pkg/controllers/chart/chart.go in
    /// k3s-io/helm-controller.
    pub(super) fn is_by_helm_job(&self, release: &str) -> bool {
        self.service_account().is_some_and(|(namespace, name)| {
            let is_flux = name == "helm-controller" && namespace != "kube-system";
            name.strip_prefix("helm-") == Some(release) && !is_flux
        })
    }
}
