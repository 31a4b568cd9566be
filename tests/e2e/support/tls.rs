//! An HTTPS server on loopback, for the API server to call.

use std::sync::Arc;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::{net::TcpListener, runtime::Runtime};
use tokio_rustls::TlsAcceptor;

use super::Plane;

/// Returns its port. It has the control plane's certificate, and runs until the runtime is dropped.
pub fn serve(plane: &Plane, router: Router) -> (u16, Runtime) {
    #[allow(deprecated)]
    let config = ServerConfig::builder()
        .with_no_client_auth()
        .with_single_cert(
            vec![CertificateDer::from_pem_file(plane.file("tls.crt")).unwrap()],
            PrivateKeyDer::from_pem_file(plane.file("tls.key")).unwrap(),
        );
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let port = listener.local_addr().unwrap().port();
    runtime.spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            stream.set_nodelay(true).unwrap();
            let (accepting, service) = (
                acceptor.accept(stream),
                TowerToHyperService::new(router.clone()),
            );
            tokio::spawn(async move {
                let stream = TokioIo::new(accepting.await.ok()?);
                http1::Builder::new()
                    .serve_connection(stream, service)
                    .await
                    .ok()
            });
        }
    });
    (port, runtime)
}
