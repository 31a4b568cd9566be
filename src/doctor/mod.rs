//! `gvkguard doctor`: what is broken in a cluster because of an API, and what to run.

mod complaint;
mod conditions;
mod origin;
mod pods;
mod run;
mod verdicts;

pub use run::{Doctor, Scope};
