//! Finds the errors about missing APIs in a log, and says how each stands in a cluster now.

mod diagnosis;
mod explanation;
mod lines;
mod logged_error;
mod patterns;
mod scanner;
#[cfg(test)]
mod tests;
mod wordings;

pub use diagnosis::Probes;
pub use explanation::{Explanation, Explanations, State};
pub use logged_error::{LoggedError, Naming, Requester, Sighting, may_be_same};
pub use scanner::{LoggedErrors, MAX_LOGGED_ERRORS, Scanner};
