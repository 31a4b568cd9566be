//! Reads request bodies within a shared budget of memory, in such a way that large ones never hold up small ones.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use hyper::StatusCode;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};

/// An update carries two objects of up to 3 MiB, and the API server's escapes can make each six times that.
const MAX_BYTES: usize = 40 << 20;
/// Bodies up to this size need no budget: the limit on connections bounds them.
const SMALL_BYTES: usize = 32 << 10;
const MEDIUM_BYTES: usize = 2 << 20;
const WAIT: Duration = Duration::from_secs(10);

static MEDIUM_BUDGET: Semaphore = Semaphore::const_new(16 << 20);
static LARGE_BUDGET: Semaphore = Semaphore::const_new(MAX_BYTES);

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the body is larger than the limit of 40 MiB")]
    TooLarge,
    #[error("the body came too slowly")]
    TooSlow,
    #[error("too many large reviews at once")]
    Busy,
    #[error("the body broke off")]
    Broken,
}

impl BodyError {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Broken => StatusCode::BAD_REQUEST,
        }
    }
}

/// A whole body, which holds its share of the budget until it is dropped.
pub struct Received {
    pub bytes: Vec<u8>,
    _budget: Option<SemaphorePermit<'static>>,
}

/// Reads a body, or turns it away without hanging up on its sender.
pub async fn read(mut body: Body) -> Result<Received, BodyError> {
    let received = read_within_budget(&mut body).await;
    if matches!(received, Err(BodyError::TooLarge | BodyError::Busy)) {
        // Closing on a client that is still sending would reset the connection before it reads our answer.
        tokio::spawn(timeout(Duration::from_secs(5), async move {
            while let Ok(Some(_)) = next_chunk(&mut body).await {}
        }));
    }
    received
}

async fn read_within_budget(body: &mut Body) -> Result<Received, BodyError> {
    let declared = body
        .size_hint()
        .exact()
        .map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
    let most = declared.unwrap_or(MAX_BYTES);
    if most > MAX_BYTES {
        return Err(BodyError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(most.min(SMALL_BYTES));
    let Some(overflow) = read_up_to(SMALL_BYTES, body, &mut bytes, WAIT).await? else {
        return Ok(Received {
            bytes,
            _budget: None,
        });
    };

    let pool = if most <= MEDIUM_BYTES {
        &MEDIUM_BUDGET
    } else {
        &LARGE_BUDGET
    };
    let budget = timeout(WAIT, pool.acquire_many(most as u32))
        .await
        .ok()
        .and_then(Result::ok)
        .ok_or(BodyError::Busy)?;
    bytes.reserve_exact(most - bytes.len());
    bytes.extend_from_slice(&overflow);
    // Whoever holds budget must use it: two seconds, and one more for every 4 MiB.
    let deadline = Duration::from_secs(2 + (most >> 22) as u64);
    match read_up_to(most, body, &mut bytes, deadline).await? {
        Some(_) => Err(BodyError::TooLarge),
        None => Ok(Received {
            bytes,
            _budget: Some(budget),
        }),
    }
}

/// Returns the first chunk that does not fit, if the body does not end before.
async fn read_up_to(
    most: usize,
    body: &mut Body,
    bytes: &mut Vec<u8>,
    deadline: Duration,
) -> Result<Option<Bytes>, BodyError> {
    let reading = async {
        while let Some(chunk) = next_chunk(body).await? {
            if bytes.len() + chunk.len() > most {
                return Ok(Some(chunk));
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(None)
    };
    timeout(deadline, reading)
        .await
        .map_err(|_| BodyError::TooSlow)?
}

async fn next_chunk(body: &mut Body) -> Result<Option<Bytes>, BodyError> {
    let frame = body
        .frame()
        .await
        .transpose()
        .map_err(|_| BodyError::Broken)?;
    Ok(frame.and_then(|frame| frame.into_data().ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunked(chunks: Vec<Result<Vec<u8>, &'static str>>) -> Body {
        Body::from_stream(futures::stream::iter(chunks))
    }

    #[tokio::test]
    async fn a_body_arrives_whole_on_either_side_of_each_limit() {
        for size in [0, SMALL_BYTES, SMALL_BYTES + 1, MEDIUM_BYTES + 1] {
            let bytes: Vec<u8> = (0..size).map(|index| index as u8).collect();
            assert!(
                read(bytes.clone().into()).await.unwrap().bytes == bytes,
                "{size}"
            );
            let chunks = bytes
                .chunks(10_000)
                .map(|chunk| Ok(chunk.to_vec()))
                .collect();
            assert!(
                read(chunked(chunks)).await.unwrap().bytes == bytes,
                "{size}"
            );
        }
    }

    #[tokio::test]
    async fn a_body_that_is_too_large_or_breaks_off_gets_its_own_code() {
        for (body, code) in [
            (Body::from(vec![0; MAX_BYTES + 1]), 413),
            (chunked(vec![Ok(vec![0; MAX_BYTES]), Ok(vec![0])]), 413),
            (chunked(vec![Ok(vec![0]), Err("reset")]), 400),
        ] {
            assert_eq!(read(body).await.err().unwrap().status(), code);
        }
    }
}
