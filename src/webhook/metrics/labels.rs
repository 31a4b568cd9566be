//! The values of the labels `verdict`, `cause` and `api`.

use crate::{
    api::Api,
    judge::{Allowance, Verdict},
    report::admission::Outcome,
};

/// This stands for a value for which there is no room, or that is not spelled as it should be.
pub(super) const OTHER: &str = "other";

/// The labels `verdict` and `cause`, with the most severe first. A review with several causes has the one that is the
/// first to end when the administrator enforces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::VariantArray)]
pub(super) enum Answer {
    Denied,
    WarnMode,
    Exemption,
    Warned,
    Allowed,
}

impl Answer {
    pub fn of_finding(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Deny => Self::Denied,
            Verdict::Allowed(Allowance::WarnMode) => Self::WarnMode,
            Verdict::Allowed(Allowance::Exempt) => Self::Exemption,
            Verdict::Allowed(_) | Verdict::Warn => Self::Warned,
        }
    }

    pub fn of_review(outcome: &Outcome) -> Self {
        let verdicts = outcome.tally.keys().map(|(verdict, ..)| *verdict);
        match verdicts.map(Self::of_finding).min() {
            Some(most_severe) => most_severe,
            None if outcome.notes.is_empty() => Self::Allowed,
            None => Self::Warned,
        }
    }

    pub fn verdict(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::WarnMode | Self::Exemption => "would_deny",
            Self::Warned => "warned",
            Self::Allowed => "allowed",
        }
    }

    /// Prometheus takes an empty label for none.
    pub fn cause(self) -> &'static str {
        match self {
            Self::WarnMode => "warn_mode",
            Self::Exemption => "exemption",
            Self::Denied | Self::Warned | Self::Allowed => "",
        }
    }
}

/// Only what is spelled like an API becomes a label.
pub(super) fn api_label(api: Option<&Api>) -> String {
    api.and_then(|api| api.borrowed().narrowest_pattern())
        .unwrap_or_else(|| OTHER.into())
}
