//! What comes of a finding, and why a denial was softened.

/// From the gravest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    Deny,
    /// A denial that became a warning.
    Lenient(Leniency),
    Warn,
}

/// Why a denial became a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Leniency {
    Exempt,
    WarnMode,
    /// The check is newer than the config's edition.
    Edition,
    /// The API server could not be asked whether the catalog is current.
    Unconfirmed,
    /// The evidence is too weak for `strictness: cautious`.
    Cautious,
    OldFault,
    ControllersWrite,
    Because(Excuse),
}

/// The exceptions that keep upgrades, rollbacks and uninstalls from getting stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Excuse {
    // For a Helm release.
    NobodyToRunCommands,
    NoSafeRemedy,
    Rollback,
    NoWorkload,
    AlreadyRuns,
    HookMayWriteCrds,
    AllowLabel,
    IsHook,
    MayBeOldFault,
    HelmIsApplying,
    HelmJob,

    // For a change to a CRD.
    BringsNewerVersion,
    OperatorKeepsCrd,
    CrdHasOwner,
    HolderHasController,
    SameRelease,
    Uninstall,
    GoesWithOwner,
}

impl Verdict {
    /// Whether only the administrator's settings stand between this and a denial.
    pub fn would_deny(self) -> bool {
        matches!(
            self,
            Self::Deny | Self::Lenient(Leniency::Exempt | Leniency::WarnMode | Leniency::Edition)
        )
    }
}
