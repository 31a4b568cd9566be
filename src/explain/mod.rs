//! Finds the errors about missing APIs in a log, and says how each stands in a cluster now.

mod diagnosis;
mod explanation;
mod logged_error;
mod scanner;
#[cfg(test)]
mod tests;
mod wordings;

pub use explanation::{Explanations, State};
pub use logged_error::LoggedError;
pub use scanner::{LoggedErrors, MAX_LOGGED_ERRORS, Scanner};
