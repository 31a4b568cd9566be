//! Accepts connections, keeps their number bounded, and ends them gently.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use axum::Router;
use futures::TryFutureExt;
use hyper::{
    header::{CONNECTION, HeaderValue},
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// Past this, the connection that has been quiet longest makes room, so that idle clients lock nobody out.
const MAX_CONNECTIONS: usize = 1200;
const MAX_PLAIN_CONNECTIONS: usize = 100;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// This is longer than the API server's own 90 s, so that it never writes to a connection that we are closing.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// A stalled connection holds two such buffers, and TLS hands over no more than this at a time.
const BUFFER_BYTES: usize = 16 << 10;
const FINISH_TIMEOUT: Duration = Duration::from_secs(12);

/// The two steps by which a replica goes.
#[derive(Clone, Default)]
pub struct Shutdown {
    /// The replica turns unready, and asks clients to connect anew.
    pub leaving: CancellationToken,
    /// The replica accepts no more connections.
    pub closing: CancellationToken,
}

#[derive(Clone)]
struct Connection {
    router: Router,
    shutdown: Shutdown,
    server_start: Instant,
    /// Milliseconds from `server_start` to the last request.
    last_used: Arc<AtomicU64>,
}

/// Returns once `shutdown.closing` is cancelled and all requests are answered.
pub async fn serve(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    shutdown: Shutdown,
) {
    let tasks = TaskTracker::new();
    let server_start = Instant::now();
    let most = if tls.is_some() {
        MAX_CONNECTIONS
    } else {
        MAX_PLAIN_CONNECTIONS
    };
    let mut open: Vec<(Arc<AtomicU64>, JoinHandle<()>)> = Vec::new();
    while let Some(accepted) = shutdown
        .closing
        .run_until_cancelled(listener.accept())
        .await
    {
        open.retain(|(_, task)| !task.is_finished());
        // Running out of file descriptors is another way of being full.
        if open.len() >= most || accepted.is_err() {
            let quietest =
                (0..open.len()).min_by_key(|index| open[*index].0.load(Ordering::Relaxed));
            if let Some(index) = quietest {
                open.swap_remove(index).1.abort();
            }
        }
        let Ok((stream, _)) = accepted else {
            sleep(Duration::from_millis(5)).await;
            continue;
        };
        let connection = Connection {
            router: router.clone(),
            shutdown: shutdown.clone(),
            server_start,
            last_used: Arc::default(),
        };
        connection.mark_used();
        open.push((
            connection.last_used.clone(),
            tasks.spawn(connection.run(stream, tls.clone())),
        ));
    }
    drop(listener);
    tasks.close();
    let _ = timeout(FINISH_TIMEOUT, tasks.wait()).await;
}

impl Connection {
    fn mark_used(&self) {
        self.last_used.store(
            self.server_start.elapsed().as_millis() as u64,
            Ordering::Relaxed,
        );
    }

    async fn run(self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        let _ = stream.set_nodelay(true);
        let Some(tls) = tls else {
            return self.answer(stream).await;
        };
        match timeout(HANDSHAKE_TIMEOUT, tls.accept(stream)).await {
            Ok(Ok(stream)) => self.answer(stream).await,
            Ok(Err(error)) => tracing::debug!(%error, "a TLS handshake failed"),
            Err(_) => {}
        }
    }

    async fn answer(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send) {
        let router = TowerToHyperService::new(self.router.clone());
        let service = service_fn(|request| {
            self.mark_used();
            let is_leaving = self.shutdown.leaving.is_cancelled();
            router.call(request).map_ok(move |mut response| {
                if is_leaving {
                    response
                        .headers_mut()
                        .insert(CONNECTION, HeaderValue::from_static("close"));
                }
                response
            })
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(IDLE_TIMEOUT)
            .max_buf_size(BUFFER_BYTES);
        let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), service));
        if self
            .shutdown
            .closing
            .run_until_cancelled(&mut connection)
            .await
            .is_none()
        {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
}
