//! What a log, an Event or a condition has said, before it is confirmed against the cluster.

use std::sync::Arc;

use crate::{document::Document, explain::Sighting, report::HolderName};

pub(super) struct Complaint {
    /// The workload, or the object that an Event or a condition is about.
    pub holder: HolderName,
    pub sighting: Sighting,
    pub source: Source,
}

pub(super) enum Source {
    Log(Logged),
    Event,
    /// A condition tells the object's present state.
    Condition,
}

/// The container whose log has a complaint.
pub(super) struct Logged {
    pub container: String,
    pub pod: Arc<Document>,
    /// Whether the complaint is in the log of a run that has ended.
    pub is_previous: bool,
    pub is_ready: bool,
}

impl Complaint {
    /// Whether `other` adds nothing to this complaint.
    pub fn repeats(&self, other: &Self) -> bool {
        let state = |complaint: &Self| match &complaint.source {
            Source::Log(log) => Some((log.is_previous, log.is_ready)),
            Source::Event | Source::Condition => None,
        };
        (&self.holder, &self.sighting.error, state(self))
            == (&other.holder, &other.sighting.error, state(other))
            && self.sighting.count >= other.sighting.count
    }
}
