//! Judgements of a change as a whole: a Helm release, or a CRD that stops serving something.

pub mod crd;
pub mod helm;
#[cfg(test)]
mod tests;
