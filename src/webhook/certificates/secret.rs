//! The Secret in which all replicas find the same CA. `certs/README.md` gives its format.

use std::collections::BTreeMap;

use anyhow::Context;
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::api::{Api, Patch, PatchParams, PostParams};

use super::authority::Authority;
use crate::report::text::short_hash;

const FORMAT_VERSION: &str = "1";
type Data = BTreeMap<String, ByteString>;

pub(super) struct Authorities {
    pub current: Authority,
    /// The previous CA is kept for as long as it is valid.
    pub previous: Option<Authority>,
}

/// Returns None if the CA is missing, broken or expired.
fn read_valid(data: &Data, prefix: &str, now: i64) -> Option<Authority> {
    let certificate = data.get(&format!("{prefix}ca.crt"))?;
    let key = data.get(&format!("{prefix}ca.key"))?;
    let authority = Authority::parse(&certificate.0, &key.0).ok()?;
    (now < authority.end).then_some(authority)
}

impl Authorities {
    /// The current CA comes first.
    pub fn iter(&self) -> impl Iterator<Item = &Authority> {
        std::iter::once(&self.current).chain(&self.previous)
    }

    /// Keys that we do not know are kept.
    fn write(&self, data: &mut Data) {
        data.retain(|key, _| !key.starts_with("previous-ca."));
        data.insert("version".into(), ByteString(FORMAT_VERSION.into()));
        for (prefix, authority) in ["", "previous-"].into_iter().zip(self.iter()) {
            data.insert(
                format!("{prefix}ca.crt"),
                ByteString(authority.certificate_pem.clone().into()),
            );
            data.insert(
                format!("{prefix}ca.key"),
                ByteString(authority.key_pem.clone().into()),
            );
        }
    }

    /// Reads the Secret, and makes or renews the CA if it must. Fails if another replica got there first.
    pub async fn ensure(
        secrets: &Api<Secret>,
        name: &str,
        now: i64,
        lifetime: i64,
    ) -> anyhow::Result<Self> {
        let existing = secrets
            .get_opt(name)
            .await
            .with_context(|| format!("cannot read the Secret {name}"))?;
        let mut data = existing
            .as_ref()
            .and_then(|secret| secret.data.clone())
            .unwrap_or_default();
        let version = data
            .get("version")
            .map(|version| String::from_utf8_lossy(&version.0).into_owned());
        anyhow::ensure!(
            data.is_empty() || version.as_deref() == Some(FORMAT_VERSION),
            "the Secret {name} is not in format version {FORMAT_VERSION}, and is left as it is; delete it to get a new CA"
        );
        let renewed = match read_valid(&data, "", now) {
            Some(current) if now < current.due() => {
                return Ok(Self {
                    current,
                    previous: read_valid(&data, "previous-", now),
                });
            }
            previous => Self {
                current: Authority::generate(now, lifetime)?,
                previous,
            },
        };
        renewed.write(&mut data);
        let is_new = existing.is_none();
        let mut secret = existing.unwrap_or_default();
        secret.metadata.name = Some(name.into());
        secret.data = Some(data);
        let written = if is_new {
            // RBAC can limit a create to one name only if it comes as an apply. Under a manager
            // name of its own, that conflicts with any replica that was faster.
            let manager = format!("gvkguard-{}", short_hash(&renewed.current.der, 6));
            let parameters = PatchParams::apply(&manager);
            secrets
                .patch(name, &parameters, &Patch::Apply(secret))
                .await
        } else {
            secrets.replace(name, &PostParams::default(), &secret).await
        };
        written.with_context(|| format!("cannot write the Secret {name}"))?;
        tracing::info!(secret = name, "made a new CA");
        Ok(renewed)
    }
}
