//! Tests of the crate as a whole.

mod agreement;
mod layout;
mod rule_cases;
