//! The commands that write to a cluster, so that an upgrade can go ahead.

pub mod mend;
