//! The certificate that is in use, and the two ways to keep it fresh.

mod authority;
mod files;
mod managed;
mod secret;

use std::{path::PathBuf, sync::Arc};

use anyhow::Context;
use arc_swap::ArcSwapOption;
use futures::{FutureExt, future::BoxFuture};
use rustls::{
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio_rustls::TlsAcceptor;

use crate::cluster::Cluster;
pub use managed::ManagedOptions;

/// kube and rcgen use ring too. rustls deprecates it only for lacking post-quantum key exchange.
#[allow(deprecated)]
pub fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

pub enum Source {
    Files { certificate: PathBuf, key: PathBuf },
    Managed(Cluster, ManagedOptions),
}

impl Source {
    /// Returns the task that keeps `certificates` filled. Files must be good from the start.
    pub fn start(self, certificates: Arc<Certificates>) -> anyhow::Result<BoxFuture<'static, ()>> {
        Ok(match self {
            Self::Files { certificate, key } => {
                files::start(certificate, key, certificates)?.boxed()
            }
            Self::Managed(cluster, options) => managed::run(cluster, options, certificates).boxed(),
        })
    }
}

/// Hands the newest certificate to each handshake.
#[derive(Debug, Default)]
pub struct Certificates {
    /// The number is the certificate's end, in Unix seconds.
    current: ArcSwapOption<(Arc<CertifiedKey>, i64)>,
}

impl Certificates {
    /// Keeps the old pair if the new one is broken or does not match.
    fn install(&self, chain_pem: &[u8], key_pem: &[u8]) -> anyhow::Result<()> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(chain_pem)
            .collect::<Result<_, _>>()
            .context("the certificate is not PEM")?;
        let (_, end) = authority::validity(chain.first().context("there is no certificate")?)?;
        let key = PrivateKeyDer::from_pem_slice(key_pem)
            .map_err(|_| anyhow::anyhow!("there is no private key in PEM"))?;
        let pair = CertifiedKey::from_der(chain, key, &provider())
            .context("the key does not fit the certificate")?;
        self.current.store(Some(Arc::new((Arc::new(pair), end))));
        Ok(())
    }

    /// Returns the end of the certificate in use, in Unix seconds.
    pub fn expiry(&self) -> Option<i64> {
        self.current.load().as_ref().map(|current| current.1)
    }

    pub fn acceptor(self: Arc<Self>) -> anyhow::Result<TlsAcceptor> {
        let builder = rustls::ServerConfig::builder_with_provider(Arc::new(provider()))
            .with_safe_default_protocol_versions()?;
        let mut config = builder.with_no_client_auth().with_cert_resolver(self);
        config.alpn_protocols = vec![b"http/1.1".into()];
        // A resumed session would go on without the renewed certificate.
        config.send_tls13_tickets = 0;
        config.session_storage = Arc::new(rustls::server::NoServerSessionStorage {});
        Ok(TlsAcceptor::from(Arc::new(config)))
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.current
            .load()
            .as_ref()
            .map(|current| current.0.clone())
    }
}
