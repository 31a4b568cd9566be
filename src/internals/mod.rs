//! Entry points for this repository's benchmarks and fuzz targets. They may change at any time.

pub mod fuzz;

use std::{path::Path, sync::Arc};

use axum::{Router, extract::Request, routing::post};
use tokio::net::TcpListener;

use crate::{
    cli,
    document::{MAX_NODES_IN_FILE_DOCUMENT, stream},
    sources::files,
    webhook::{
        body,
        certificates::{Certificates, Source},
        routes::json_response,
        server::{self, Shutdown},
    },
};

/// Runs gvkguard's own HTTPS stack with `answer` in place of all judging, and prints its address.
pub fn serve_floor(folder: &Path, answer: fn(&[u8]) -> Vec<u8>) -> anyhow::Result<()> {
    cli::runtime()?.block_on(async {
        let certificates = Arc::new(Certificates::default());
        let source = Source::Files {
            certificate: folder.join("tls.crt"),
            key: folder.join("tls.key"),
        };
        tokio::spawn(source.start(certificates.clone())?);
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        println!("{}", listener.local_addr()?);
        let validate = async move |request: Request| {
            json_response(
                body::read(request.into_body())
                    .await
                    .map(|body| answer(&body.bytes))
                    .unwrap_or_default(),
            )
        };
        let router = Router::new()
            .route("/validate", post(validate))
            .with_state(());
        Ok(tokio::spawn(server::serve(
            listener,
            Some(certificates.acceptor()?),
            router,
            Shutdown::default(),
        ))
        .await?)
    })
}

/// Reads a file as `check` does, on one thread, and judges nothing. Returns the number of documents.
pub fn only_parse(file: &Path) -> anyhow::Result<usize> {
    let text = files::read_text(file)?;
    stream::split(&text).iter().try_fold(0, |count, chunk| {
        Ok(chunk.parse(MAX_NODES_IN_FILE_DOCUMENT).map(|_| count + 1)?)
    })
}
