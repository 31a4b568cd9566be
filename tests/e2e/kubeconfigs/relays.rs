//! Small proxies on loopback. Whatever they are asked for, they connect to one address.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    runtime::{Builder, Runtime},
};
use tokio_rustls::TlsAcceptor;

use crate::support::Plane;

/// The login that the proxies want, as a URL has it.
pub const LOGIN: &str = "ann:p%40ss";

/// What a relay does before it copies bytes.
#[derive(Clone)]
pub enum Greeting {
    Connect,
    Socks,
    Tls(TlsAcceptor),
}

impl Greeting {
    /// Ends TLS with the control plane's own certificate.
    #[allow(deprecated)]
    pub fn tls(plane: &Plane) -> Self {
        let certificate = CertificateDer::from_pem_file(plane.file("tls.crt")).unwrap();
        let key = PrivateKeyDer::from_pem_file(plane.file("tls.key")).unwrap();
        let config = ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![certificate], key);
        Self::Tls(Arc::new(config.unwrap()).into())
    }
}

/// Listens until it is dropped.
pub struct Relay {
    pub address: String,
    connections: Arc<AtomicUsize>,
    _runtime: Runtime,
}

impl Relay {
    /// `to` is an address, or a URL without a path.
    pub fn start(greeting: Greeting, to: &str) -> Self {
        let to = to.rsplit('/').next().unwrap().to_owned();
        let mut builder = Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let connections = Arc::new(AtomicUsize::new(0));
        let counter = connections.clone();
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                counter.fetch_add(1, Ordering::SeqCst);
                tokio::spawn(relay(greeting.clone(), client, to.clone()));
            }
        });
        Self {
            address,
            connections,
            _runtime: runtime,
        }
    }

    /// Whether anyone has connected since the last call.
    pub fn was_used(&self) -> bool {
        self.connections.swap(0, Ordering::SeqCst) > 0
    }
}

async fn relay(greeting: Greeting, mut client: TcpStream, to: String) -> io::Result<(u64, u64)> {
    let mut server = TcpStream::connect(to).await?;
    match greeting {
        Greeting::Connect => connect(&mut client).await?,
        Greeting::Socks => socks(&mut client).await?,
        Greeting::Tls(acceptor) => {
            return io::copy_bidirectional(&mut acceptor.accept(client).await?, &mut server).await;
        }
    }
    io::copy_bidirectional(&mut client, &mut server).await
}

async fn connect(client: &mut TcpStream) -> io::Result<()> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(client.read_u8().await?.into());
    }
    assert!(head.starts_with("CONNECT ") && head.contains(&STANDARD.encode("ann:p@ss")));
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await
}

async fn bytes(client: &mut TcpStream, count: u8) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}

async fn counted_bytes(client: &mut TcpStream) -> io::Result<Vec<u8>> {
    let count = client.read_u8().await?;
    bytes(client, count).await
}

/// RFC 1928.
async fn socks(client: &mut TcpStream) -> io::Result<()> {
    assert_eq!(client.read_u8().await?, 5);
    counted_bytes(client).await?;
    client.write_all(&[5, 0]).await?;
    match bytes(client, 4).await?[3] {
        1 => bytes(client, 4).await?,
        _ => counted_bytes(client).await?,
    };
    client.read_u16().await?;
    client.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]).await
}
