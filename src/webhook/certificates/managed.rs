//! Keeps a CA in a Secret, its certificate in the webhooks' `caBundle`, and a short-lived certificate in this replica.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};
use k8s_openapi::{
    ByteString,
    api::{admissionregistration::v1::ValidatingWebhookConfiguration, core::v1::Secret},
};
use kube::api::{Api, Patch, PatchParams};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::json;
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

use super::{Certificates, authority::Authority, secret::Authorities};
use crate::cluster::{Cluster, Collection, has_lost_a_race};

const LEAF_LIFETIME: i64 = 24 * 3600;
/// How long other certificates stay in the bundle after a new CA was made, since replicas may still serve under them.
const OVERLAP: i64 = 600;
/// How long a new CA is in the bundle before it signs, so that every API server has seen it.
const SETTLE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_secs(600);

// A doc comment here would replace the help of `serve`.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Own certificates (without --tls-cert)")]
pub struct ManagedOptions {
    /// The Secret for the CA, in gvkguard's own namespace
    #[arg(long, value_name = "NAME", default_value = "gvkguard-ca")]
    secret_name: String,
    /// The Service that the certificate is for
    #[arg(long, value_name = "NAME", default_value = "gvkguard")]
    service_name: String,
    /// The ValidatingWebhookConfiguration whose caBundle is kept; its list of groups is kept with --tls-cert too
    #[arg(long, value_name = "NAME", default_value = "gvkguard")]
    pub webhook_name: String,
    /// How long a new CA is valid; it is replaced with a third of that left
    #[arg(long, value_name = "DURATION", default_value = "8760h", value_parser = parse_lifetime)]
    ca_lifetime: i64,
}

fn parse_lifetime(text: &str) -> Result<i64, String> {
    let seconds = text
        .parse::<SignedDuration>()
        .map_err(|error| error.to_string())?
        .as_secs();
    (30..=100 * 365 * 86400)
        .contains(&seconds)
        .then_some(seconds)
        .ok_or("it must be from 30s to 100 years".into())
}

struct Keeper {
    cluster: Cluster,
    options: ManagedOptions,
    certificates: Arc<Certificates>,
    /// The CA of the certificate in use, and when to renew that certificate.
    signer: Option<(Authority, i64)>,
    /// The newest CA, and since when we have seen it in the bundle.
    newest: Option<(Authority, Instant)>,
}

/// Keeps `certificates` filled and the webhooks trusting them. Never returns.
pub(super) async fn run(
    cluster: Cluster,
    options: ManagedOptions,
    certificates: Arc<Certificates>,
) {
    let secrets = Collection::built_in::<Secret>(cluster.client.default_namespace());
    let webhooks = Collection::built_in::<ValidatingWebhookConfiguration>("");
    let changed = Notify::new();
    let keeper = Keeper {
        cluster: cluster.clone(),
        options: options.clone(),
        certificates,
        signer: None,
        newest: None,
    };
    futures::join!(
        keeper.keep(&changed),
        cluster.notify_of_changes(secrets, &options.secret_name, &changed),
        cluster.notify_of_changes(webhooks, &options.webhook_name, &changed)
    );
}

impl Keeper {
    async fn keep(mut self, changed: &Notify) {
        loop {
            let result = timeout(Duration::from_secs(15), self.reconcile()).await;
            let wait = match result.map_err(anyhow::Error::from).flatten() {
                Ok(wait) => wait,
                Err(error) if has_lost_a_race(&error) => Duration::ZERO,
                Err(error) => {
                    tracing::error!(error = format!("{error:#}"), "cannot keep the certificates");
                    Duration::from_secs(3)
                }
            };
            let _ = timeout(wait, changed.notified()).await;
            // Whoever keeps undoing our changes must not make us spin.
            sleep(Duration::from_millis(200)).await;
        }
    }

    /// Returns how long nothing is due.
    async fn reconcile(&mut self) -> anyhow::Result<Duration> {
        let now = Timestamp::now().as_second();
        let secrets = Api::default_namespaced(self.cluster.client.clone());
        let authorities = Authorities::ensure(
            &secrets,
            &self.options.secret_name,
            now,
            self.options.ca_lifetime,
        )
        .await?;
        self.keep_bundle(&authorities, now).await?;

        let current = &authorities.current;
        let seen = self
            .newest
            .take_if(|(newest, _)| newest == current)
            .map_or_else(Instant::now, |(_, seen)| seen);
        self.newest = Some((current.clone(), seen));
        let until_settled = SETTLE.saturating_sub(seen.elapsed());
        let older = match &self.signer {
            Some((signer, _)) => Some(signer),
            None => authorities
                .previous
                .as_ref()
                .filter(|_| now - current.made < OVERLAP),
        };
        let signer = older
            .filter(|older| !until_settled.is_zero() && now < older.end)
            .unwrap_or(current)
            .clone();
        let renewal = match &self.signer {
            Some((in_use, renewal)) if *in_use == signer && now < *renewal => *renewal,
            _ => self.issue(&signer, now)?,
        };
        let wait = if signer == *current {
            let due = renewal.min(current.due());
            POLL.min(Duration::from_secs((due - now).max(1) as u64))
        } else {
            until_settled
        };
        self.signer = Some((signer, renewal));
        Ok(wait)
    }

    /// Returns when to renew the certificate.
    fn issue(&self, signer: &Authority, now: i64) -> anyhow::Result<i64> {
        let service = format!(
            "{}.{}.svc",
            self.options.service_name,
            self.cluster.client.default_namespace()
        );
        let hosts = vec![
            format!("{service}.cluster.local"),
            service,
            "localhost".into(),
            "127.0.0.1".into(),
            "::1".into(),
        ];
        let (certificate, key) = signer.issue(hosts, now, LEAF_LIFETIME)?;
        self.certificates
            .install(certificate.as_bytes(), key.as_bytes())?;
        tracing::info!("a new certificate is in use");
        Ok(now + LEAF_LIFETIME / 2)
    }

    async fn keep_bundle(&self, authorities: &Authorities, now: i64) -> anyhow::Result<()> {
        let api = Api::<ValidatingWebhookConfiguration>::all(self.cluster.client.clone());
        let name = &self.options.webhook_name;
        // It may be applied after us, or have been deleted to switch us off.
        let Some(configuration) = api
            .get_opt(name)
            .await
            .with_context(|| format!("cannot read the webhook configuration {name}"))?
        else {
            return Ok(());
        };
        let in_use = self
            .signer
            .iter()
            .map(|(signer, _)| signer)
            .filter(|signer| now < signer.end);
        let needed: Vec<&Authority> = authorities.iter().chain(in_use).collect();
        let mut changes = Vec::new();
        for webhook in configuration.webhooks.iter().flatten() {
            let old = webhook
                .client_config
                .ca_bundle
                .as_ref()
                .map_or(&[][..], |bundle| &bundle.0);
            let new = bundle(old, &needed, now - authorities.current.made < OVERLAP);
            changes.extend(
                new.map(|bundle| json!({"name": webhook.name, "clientConfig": {"caBundle": ByteString(bundle)}})),
            );
        }
        if !changes.is_empty() {
            let patch = json!({"metadata": {"resourceVersion": configuration.metadata.resource_version}, "webhooks": changes});
            let parameters = PatchParams {
                field_manager: Some("gvkguard".into()),
                ..PatchParams::default()
            };
            api.patch(name, &parameters, &Patch::Strategic(patch))
                .await
                .with_context(|| format!("cannot patch the caBundle of {name}"))?;
            tracing::info!(webhooks = name, "patched the caBundle");
        }
        Ok(())
    }
}

/// Returns the bundle as it should be, or None if `old` will do.
fn bundle(old: &[u8], needed: &[&Authority], keep_others: bool) -> Option<Vec<u8>> {
    let parsed: Result<Vec<CertificateDer<'_>>, _> = CertificateDer::pem_slice_iter(old).collect();
    let mut present = parsed.unwrap_or_default();
    let has_others = present
        .iter()
        .any(|der| needed.iter().all(|authority| authority.der != *der));
    if has_others && !keep_others {
        present.clear();
    }
    let mut new = if present.is_empty() {
        Vec::new()
    } else {
        [old.trim_ascii_end(), b"\n"].concat()
    };
    let count = present.len();
    for authority in needed {
        if !present.contains(&authority.der) {
            new.extend(authority.certificate_pem.bytes());
            present.push(authority.der.clone());
        }
    }
    (present.len() > count).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bundle_gains_what_is_needed_and_loses_others_only_when_told() {
        let [ours, other] = [(); 2].map(|()| Authority::generate(1_000_000, 1000).unwrap());
        let [our_pem, other_pem] =
            [&ours, &other].map(|authority| authority.certificate_pem.as_bytes());
        let both = bundle(other_pem, &[&ours], true).unwrap();
        assert_eq!(both, [other_pem, our_pem].concat());
        assert_eq!(bundle(&both, &[&ours], true), None);
        assert_eq!(bundle(&both, &[&ours], false).unwrap(), our_pem);
        assert_eq!(bundle(b"Cg==", &[&ours], true).unwrap(), our_pem);
    }
}
