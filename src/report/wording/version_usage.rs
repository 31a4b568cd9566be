//! Says where a version lives on, and what comes of that.

use super::references;
use crate::{
    api::Api,
    catalog::Catalog,
    finding::{UsageSource, VersionStatus, VersionUsage},
    report::text::{self, clean, shell_word},
};

/// What becomes of the version.
pub(super) fn cause(usage: &VersionUsage<'_>, catalog: &Catalog) -> String {
    match &usage.status {
        VersionStatus::Unresolved(why) => references::cause(&usage.held.reference, why, catalog),
        VersionStatus::Retired => "Its project has retired this version.".into(),
        VersionStatus::Asked => String::new(),
    }
}

/// Who still has it.
pub(super) fn consequence(usage: &VersionUsage<'_>) -> String {
    match usage.source {
        UsageSource::Record(revision) => {
            let outcome = match (usage.is_lost(), usage.is_served_now) {
                (true, _) if !usage.is_read_by_upgrades() => {
                    ", in a hook or a failed revision, so an uninstall or a rollback would fail"
                }
                (true, true) => ", so the release could no longer be upgraded",
                (true, false) => ", so the release cannot be upgraded",
                (false, _) => "",
            };
            let (namespace, name) = (clean(&revision.namespace), clean(&revision.release));
            format!("Helm release {namespace}/{name} has it in its stored manifest{outcome}.")
        }
        UsageSource::Writer(_) if usage.strands_release => {
            let holder = usage.held.holder;
            let (namespace, name) = (clean(holder.helm_release_namespace()), clean(holder.helm_release()));
            format!("Helm release {namespace}/{name} wrote it at this version, so the release could no longer be upgraded.")
        }
        UsageSource::Writer(_) if usage.breaks_apply_in.is_some() => {
            "The object's managedFields name this version, so without it every server-side apply of the object would fail.".into()
        }
        UsageSource::Writer(writer) => {
            let release = match usage.held.holder.helm_release() {
                "" => String::new(),
                name => format!(", in Helm release {}", clean(name)),
            };
            format!(
                "\"{}\" last wrote it at this version{release}.",
                clean(writer.manager)
            )
        }
        UsageSource::Client => "A client has asked for it since the API server started.".into(),
    }
}

/// For a release whose version is still served.
pub(super) fn upgrade_release_first(successor: Option<Api<&str>>) -> String {
    match successor {
        Some(api) => format!(
            "First upgrade the release to a chart that writes {}.",
            api_version(api)
        ),
        None => "First upgrade the release to a chart without this API.".into(),
    }
}

/// For a manifest or a program that writes the version.
pub(super) fn move_writer(successor: Option<Api<&str>>) -> String {
    match successor {
        Some(api) => format!(
            "If that writer is still in use, move its manifest or its program to {}.",
            api_version(api)
        ),
        None => "If that writer is still in use, plan to do without this API.".into(),
    }
}

/// For a release that is stranded.
pub(super) fn mend_release(namespace: &str, name: &str) -> String {
    format!(
        "`gvkguard mend {} -n {}` shows how to free it.",
        shell_word(name),
        shell_word(namespace)
    )
}

fn api_version(api: Api<&str>) -> String {
    text::api(Api { kind: "", ..api })
}
