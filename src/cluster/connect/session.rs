//! Puts credentials on each request, and renews them when they end.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use hyper::{
    Request, Response, StatusCode,
    body::Incoming,
    header::{AUTHORIZATION, HeaderValue},
};
use jiff::Timestamp;
use kube::client::{Body, ConfigExt};
use tokio::sync::Mutex;
use tower::{BoxError, ServiceBuilder, ServiceExt};

use super::{
    kubeconfig::Target,
    transport::{Transport, transport},
};

/// Credentials that are refused while this new would be no better the next time.
const TOO_NEW_TO_RENEW: Duration = Duration::from_secs(10);

struct Session {
    target: Target,
    transport: Transport,
    authorization: Option<HeaderValue>,
    since: Instant,
    until: Option<Timestamp>,
}

impl Session {
    async fn renew(&mut self) -> anyhow::Result<()> {
        let credentials = self.target.login.credentials().await?;
        if let Some(identity) = &credentials.identity {
            // Open connections would go on showing the old certificate.
            let Target { config, proxy, .. } = &self.target;
            self.transport = transport(config, proxy.as_ref(), Some(identity))?;
        }
        self.authorization = credentials.authorization;
        self.since = Instant::now();
        self.until = credentials.until;
        Ok(())
    }
}

/// Logs in at once, since a person who types a password needs longer than a request may take.
pub(super) async fn client(target: Target) -> anyhow::Result<kube::Client> {
    let namespace = target.config.default_namespace.clone();
    let layers = ServiceBuilder::new()
        .layer(target.config.base_uri_layer())
        .layer(target.config.extra_headers_layer()?);
    let mut session = Session {
        transport: transport(
            &target.config,
            target.proxy.as_ref(),
            target.identity.as_ref(),
        )?,
        target,
        authorization: None,
        since: Instant::now(),
        until: None,
    };
    session.renew().await?;
    let session = Arc::new(Mutex::new(session));
    let service = layers.service_fn(move |request| send(session.clone(), request));
    Ok(kube::Client::new(service, namespace))
}

async fn send(
    shared: Arc<Mutex<Session>>,
    mut request: Request<Body>,
) -> Result<Response<Incoming>, BoxError> {
    let mut session = shared.lock().await;
    if session.until.is_some_and(|until| until <= Timestamp::now()) {
        // Callers show only an error's innermost cause, so it must say everything.
        session
            .renew()
            .await
            .map_err(|error| format!("{error:#}"))?;
    }
    if let Some(authorization) = session.authorization.clone() {
        request.headers_mut().insert(AUTHORIZATION, authorization);
    }
    let transport = session.transport.clone();
    drop(session);

    let response = transport.oneshot(request).await?;
    if response.status() == StatusCode::UNAUTHORIZED {
        let mut session = shared.lock().await;
        if session.since.elapsed() > TOO_NEW_TO_RENEW {
            session.until = Some(Timestamp::MIN);
        }
    }
    Ok(response)
}
