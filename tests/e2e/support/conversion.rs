//! A conversion webhook for carts, in which `v1alpha1` calls `size` what later versions call `volume`.

use std::sync::Arc;

use axum::Router;
use base64::{Engine, prelude::BASE64_STANDARD};
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde_json::{Value, json};
use tokio::{net::TcpListener, runtime::Runtime};
use tokio_rustls::TlsAcceptor;

use super::Plane;

async fn convert(body: String) -> ([(&'static str, &'static str); 1], String) {
    let mut review: Value = serde_json::from_str(&body).unwrap();
    let mut request = review["request"].take();
    let wanted = request["desiredAPIVersion"].clone();
    let field = if wanted.as_str().unwrap().ends_with("v1alpha1") {
        "size"
    } else {
        "volume"
    };
    for object in request["objects"].as_array_mut().unwrap() {
        object["apiVersion"] = wanted.clone();
        if let Some(spec) = object.get_mut("spec").and_then(Value::as_object_mut)
            && let Some(value) = spec.remove("size").or(spec.remove("volume"))
        {
            spec.insert(field.into(), value);
        }
    }
    review["response"] = json!({"uid": request["uid"], "result": {"status": "Success"}, "convertedObjects": request["objects"]});
    ([("content-type", "application/json")], review.to_string())
}

/// Returns the CRD's `spec.conversion`. The webhook runs until the runtime is dropped.
pub fn start(plane: &Plane) -> (Value, Runtime) {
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
    let client = json!({
        "url": format!("https://{}/", listener.local_addr().unwrap()),
        "caBundle": BASE64_STANDARD.encode(std::fs::read(plane.file("ca.crt")).unwrap()),
    });
    runtime.spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let accepting = acceptor.accept(stream);
            tokio::spawn(async move {
                let service = TowerToHyperService::new(Router::new().fallback(convert));
                http1::Builder::new()
                    .serve_connection(TokioIo::new(accepting.await.ok()?), service)
                    .await
                    .ok()
            });
        }
    });
    let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": client});
    (json!({"strategy": "Webhook", "webhook": webhook}), runtime)
}
