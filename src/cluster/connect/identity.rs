//! Client certificates.

use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use rustls::{
    client::ResolvesClientCert,
    crypto::ring::sign::any_supported_type,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
};
use x509_parser::{oid_registry::OID_NIST_EC_P521, x509::SubjectPublicKeyInfo};

const USABLE_KEYS: &str = "P-256, P-384, Ed25519, or RSA with 2048 to 4096 bits";

/// A certificate chain with its key.
#[derive(Clone)]
pub(super) struct Identity(Arc<CertifiedKey>);

impl Identity {
    /// Takes X.509 v1 too, which `openssl x509 -req` makes and rustls's own check of the pair refuses.
    pub fn from_pem(chain: &[u8], key: &[u8]) -> anyhow::Result<Self> {
        let chain = certificates(chain).context("cannot use the client certificate")?;
        let (_, leaf) = x509_parser::parse_x509_certificate(&chain[0])
            .context("the client certificate is not X.509")?;
        // The parser's error may quote a line of the key.
        let key = PrivateKeyDer::from_pem_slice(key)
            .map_err(|_| anyhow!("the client key is not an unencrypted private key in PEM"))?;
        let key = any_supported_type(&key).map_err(|_| unusable(leaf.public_key()))?;
        if let Some(public) = key.public_key() {
            ensure!(
                public.as_ref() == leaf.public_key().raw,
                "the client key does not belong to the client certificate"
            );
        }
        Ok(Self(Arc::new(CertifiedKey::new(chain, key))))
    }

    /// For a TLS configuration.
    pub fn resolver(&self) -> Arc<dyn ResolvesClientCert> {
        Arc::new(SingleCertAndKey::from(self.0.clone()))
    }
}

fn unusable(key: &SubjectPublicKeyInfo<'_>) -> anyhow::Error {
    let parameters = key.algorithm.parameters.as_ref();
    let what = match parameters.and_then(|parameters| parameters.as_oid().ok()) {
        Some(curve) if curve == OID_NIST_EC_P521 => "on the curve P-521, which",
        _ => "of a type or size that",
    };
    anyhow!(
        "the client key is {what} gvkguard cannot sign with: use a token, or a key that is {USABLE_KEYS}"
    )
}

/// All certificates in a PEM text, and at least one.
pub(super) fn certificates(pem: &[u8]) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let all: Vec<_> = CertificateDer::pem_slice_iter(pem)
        .collect::<Result<_, _>>()
        .map_err(|_| anyhow!("its PEM is broken"))?;
    ensure!(!all.is_empty(), "it has no certificate in PEM");
    Ok(all)
}
