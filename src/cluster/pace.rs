//! Spreads reads that nobody waits for over time.

use std::time::Duration;

use tokio::{
    sync::Mutex,
    time::{Instant, sleep_until, timeout_at},
};

/// A read that took longer was waiting for something, not working.
const LONGEST_REST: Duration = Duration::from_secs(2);
/// How many times as long as a read the rest after it is.
const REST_FACTOR: u32 = 3;

/// Lets one read run at a time, and rests after each, so that they keep the API server busy for a
/// quarter of the time.
pub(super) struct Pace {
    turn: Mutex<()>,
    end: Option<Instant>,
}

impl Pace {
    /// After `end`, or without one, reads run as they come.
    pub fn until(end: Option<Instant>) -> Self {
        Self {
            turn: Mutex::new(()),
            end,
        }
    }

    pub async fn run<T>(&self, read: impl Future<Output = T>) -> T {
        let Some(end) = self.end else {
            return read.await;
        };
        let _turn = timeout_at(end, self.turn.lock()).await;
        let start = Instant::now();
        let result = read.await;
        let rest = LONGEST_REST.min(start.elapsed() * REST_FACTOR);
        sleep_until(end.min(Instant::now() + rest)).await;
        result
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// The most reads that were under way together.
    async fn most_at_once(pace: Pace) -> usize {
        let (running, most) = (Cell::new(0), Cell::new(0));
        let read = async || {
            running.set(running.get() + 1);
            most.set(most.get().max(running.get()));
            tokio::time::sleep(Duration::from_millis(20)).await;
            running.set(running.get() - 1);
        };
        futures::future::join_all((0..3).map(|_| pace.run(read()))).await;
        most.get()
    }

    #[tokio::test]
    async fn reads_take_turns_and_rest_until_the_end_and_no_longer() {
        let start = Instant::now();
        let far = start + Duration::from_secs(3600);
        assert_eq!(most_at_once(Pace::until(Some(far))).await, 1);
        assert!(start.elapsed() >= Duration::from_millis(3 * 80));
        assert_eq!(most_at_once(Pace::until(Some(start))).await, 3);
        assert_eq!(most_at_once(Pace::until(None)).await, 3);
    }
}
