//! An HTTP client, with its TLS and its proxy.

use anyhow::Context;
use hyper::{
    Request, Response, Uri,
    body::Incoming,
    rt::{Read, Write},
};
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use hyper_timeout::TimeoutConnector;
use hyper_util::{
    client::legacy::{
        self,
        connect::{
            Connection, HttpConnector,
            proxy::{SocksV5, Tunnel},
        },
    },
    rt::{TokioExecutor, TokioTimer},
};
use kube::client::{Body, ConfigExt};
use rustls::{ClientConfig, pki_types::ServerName};
use tower::{BoxError, Service, util::BoxCloneSyncService};

use super::{
    credentials::basic,
    identity::Identity,
    proxy::{Protocol, Proxy},
};

/// Sends requests that have a whole URL. Clones share their connections.
pub(super) type Transport = BoxCloneSyncService<Request<Body>, Response<Incoming>, legacy::Error>;

/// Takes the trust and the time limits from `config`.
pub(super) fn transport(
    config: &kube::Config,
    proxy: Option<&Proxy>,
    identity: Option<&Identity>,
) -> anyhow::Result<Transport> {
    let tls = Tls::new(config, proxy, identity)?;
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    let Some(proxy) = proxy else {
        return Ok(pooled(tls.over(tcp), config));
    };
    Ok(match proxy.protocol {
        Protocol::Http => pooled(tls.over(tunnel(proxy, tcp)?), config),
        // kubectl trusts a proxy by the cluster's CA.
        Protocol::Https => pooled(tls.over(tunnel(proxy, tls.over(tcp))?), config),
        Protocol::Socks5 => {
            let mut socks = SocksV5::new(proxy.url.clone(), tcp);
            if let Some((user, password)) = proxy.login.clone() {
                socks = socks.with_auth(user, password);
            }
            pooled(tls.over(socks), config)
        }
    })
}

struct Tls {
    config: ClientConfig,
    server_name: Option<ServerName<'static>>,
}

impl Tls {
    fn new(
        config: &kube::Config,
        proxy: Option<&Proxy>,
        identity: Option<&Identity>,
    ) -> anyhow::Result<Self> {
        let mut config = config.clone();
        let is_plain = config.cluster_url.scheme_str() == Some("http")
            && !proxy.is_some_and(|proxy| matches!(proxy.protocol, Protocol::Https));
        // A system without CAs is no fault where nothing is verified.
        if is_plain || config.accept_invalid_certs {
            config.root_cert = Some(Vec::new());
        }
        let mut tls = config.rustls_client_config()?;
        if let Some(identity) = identity {
            tls.client_auth_cert_resolver = identity.resolver();
        }
        let server_name = config.tls_server_name.map(ServerName::try_from).transpose();
        Ok(Self {
            config: tls,
            server_name: server_name.context("cannot use the tls-server-name")?,
        })
    }

    fn over<C>(&self, connector: C) -> HttpsConnector<C> {
        let mut builder = HttpsConnectorBuilder::new()
            .with_tls_config(self.config.clone())
            .https_or_http();
        if let Some(name) = self.server_name.clone() {
            builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name));
        }
        builder.enable_http1().wrap_connector(connector)
    }
}

fn tunnel<C>(proxy: &Proxy, connector: C) -> anyhow::Result<Tunnel<C>> {
    let tunnel = Tunnel::new(proxy.url.clone(), connector);
    Ok(match &proxy.login {
        Some((user, password)) => tunnel.with_auth(basic(user, password)?),
        None => tunnel,
    })
}

fn pooled<C>(connector: C, config: &kube::Config) -> Transport
where
    C: Service<Uri> + Clone + Send + Sync + 'static,
    C::Response: Connection + Read + Write + Send + Unpin + 'static,
    C::Future: Send + 'static,
    C::Error: Into<BoxError>,
{
    let mut connector = TimeoutConnector::new(connector);
    connector.set_connect_timeout(config.connect_timeout);
    connector.set_write_timeout(config.write_timeout);
    let mut builder = legacy::Builder::new(TokioExecutor::new());
    Transport::new(builder.pool_timer(TokioTimer::new()).build(connector))
}
