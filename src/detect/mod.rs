//! The detectors. Each finds one sort of fault, and knows nothing of modes, users or exemptions.

pub mod chart_crds;
pub mod controllers;
pub mod crds;
pub mod data_loss;
pub mod dependents;
pub mod fields;
pub mod references;
pub mod services;
pub mod usage;
pub mod version_usage;
pub mod workloads;
