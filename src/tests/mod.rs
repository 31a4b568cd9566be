//! Tests of the crate as a whole.

mod doors;
mod layout;
mod rule_cases;
