//! What comes of a finding, and why a denial became a warning.

/// Verdicts are ordered from the most severe down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    Deny,
    /// A denial that became a warning.
    Allowed(Allowance),
    Warn,
}

/// Why a denial became a warning. `docs/policy.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Allowance {
    // What somebody has set.
    Exempt,
    WarnMode,
    AllowLabel,
    Confirmed,

    /// The CRD goes with its owner, or the platform manages it.
    Managed,

    // The five allowances, of which none covers a loss of data.
    Unconfirmed,
    SoBefore,
    NobodyCouldAct,
    UnderWay,
    MayBeFixed,
}

impl Verdict {
    /// Whether only the administrator's settings stand between this and a denial.
    pub fn would_deny(self) -> bool {
        matches!(
            self,
            Self::Deny | Self::Allowed(Allowance::Exempt | Allowance::WarnMode)
        )
    }
}
