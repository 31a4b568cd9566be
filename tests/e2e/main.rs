//! gvkguard's real binary against real kube-apiserver, etcd, kubectl, Helm and Prometheus.
//! One test binary, since linking is slow. The ignored tests say what they need, and `.ci/run` provides it.

// Helpers outside #[test] functions may panic too.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod advice;
mod agreement;
mod ahead_of_crds;
mod audit;
mod cases;
mod certificates;
mod check;
mod config_reload;
mod controllers;
mod corpus;
mod crd_guard;
mod crds_command;
mod data_loss;
mod deployers;
mod doctor;
mod dry_runs;
mod explain;
mod faults;
mod fields;
mod files;
mod fixes;
mod groups;
mod helm;
mod helm_command;
mod install;
mod kubeconfigs;
mod left_behind;
mod limits;
mod manual;
mod mend;
mod monitoring;
mod platforms;
mod releases;
mod rendering;
mod rights;
mod sarif;
mod scripts;
mod stored_values;
mod subcharts;
mod support;
mod survey;
mod traefik;
mod upgrades;
mod webhook;
