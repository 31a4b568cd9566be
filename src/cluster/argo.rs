//! Reads the Secrets that register clusters with Argo CD, with the user's own rights.

use k8s_openapi::api::core::v1::Secret;
use serde_json::Value;

use super::{ApiError, Cluster, Collection, list::ListOptions};

impl Cluster {
    /// Shows `visit` each Secret that has this label, in any namespace.
    pub async fn secrets_with(
        &self,
        (key, value): (&str, &str),
        mut visit: impl FnMut(Value),
    ) -> Result<(), ApiError> {
        let label_selector = &format!("{key}={value}");
        let options = ListOptions {
            page_size: 200,
            label_selector,
            ..ListOptions::default()
        };
        let secrets = Collection::built_in::<Secret>("");
        let listed = self.list(&secrets, options, |root| {
            let mut secret = root.to_plain();
            // The items of a list do not say their kind.
            if let Some(fields) = secret.as_object_mut() {
                fields.insert("kind".into(), "Secret".into());
            }
            visit(secret)
        });
        listed.await.map(drop)
    }
}
