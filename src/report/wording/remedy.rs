//! Says what to do.

use super::{charts, crds::do_not_delete, services, version_usage, workloads};
use crate::{
    api::GRAMMAR,
    catalog::{Kind, Manager},
    finding::remedy::{Edit, Remedy, Rewrite},
    report::text::{self, clean, list, shell_word},
};

pub const APPLY_ON_THE_SERVER: &str = "Apply it with `gvkguard crds apply FILE --write`. In Argo CD, add `ServerSideApply=true` to spec.syncPolicy.syncOptions.";
const AGGREGATED_GROUPS: [&str; 3] = [
    "metrics.k8s.io",
    "custom.metrics.k8s.io",
    "external.metrics.k8s.io",
];

/// One or more whole sentences.
pub(super) fn words(remedy: &Remedy<'_>) -> String {
    match remedy {
        Remedy::Write(edits) => format!("Write {}.", rewrite(edits)),
        Remedy::MaybeWrite(edits) => format!("Did you mean {}?", rewrite(edits)),
        Remedy::OrOtherGroup(first, kind, edits) => format!("{} Or, if you meant the {} of another group, write {}.", words(first), clean(kind), rewrite(edits)),
        Remedy::WriteOrElse(edits, other) => format!("Write {}. Or else: {}", rewrite(edits), words(other)),

        Remedy::RemoveReference => "Remove the reference: this cluster serves no successor of that name.".into(),
        Remedy::CheckSpelling => "Check the spelling; `kubectl api-resources` lists what is served.".into(),
        Remedy::CheckSpellingAndGroup => "Check the spelling and the group; `kubectl api-resources` lists what is served.".into(),
        Remedy::SplitGroup(group) => format!("Write only {} as the group, and install its CRDs if they are missing.", clean(group)),
        Remedy::ReferAnotherWay => "Refer to it in another way, such as by URL or through a Service.".into(),
        Remedy::NameScalableKind => "Name something that can, such as a Deployment or a StatefulSet.".into(),
        Remedy::NameOneOf(apis) => {
            let items: Vec<String> = apis.iter().map(|api| api.borrowed().item()).collect();
            format!("Name one of: {}.", list(items.iter().map(String::as_str)))
        }
        Remedy::UseOneOfForms(forms) => format!("Write one of: {}.", forms.join(", ")),
        Remedy::UseGrammar => format!("Write {GRAMMAR}, with commas or spaces between items."),
        Remedy::PlanForSuccessor => "Plan to move to its successor.".into(),
        Remedy::RunNewerWorkload => "Run a newer release of this workload.".into(),

        Remedy::UpgradeKubernetes => "Use a Kubernetes release that has it, and switch it on if it is alpha or beta.".into(),
        Remedy::InstallGroup(group) | Remedy::InstallGroupOrCheckSpelling(group) if AGGREGATED_GROUPS.contains(group) => format!("Install a server for {group}, such as metrics-server or a metrics adapter. That API has no CRDs."),
        Remedy::InstallGroup(group) => format!("Install the CRDs of {} first.", clean(group)),
        Remedy::InstallGroupOrCheckSpelling(group) => format!("Install the CRDs of {} first, or check the spelling.", clean(group)),
        Remedy::InstallKind(group) => format!("Install the CRD for it, which may take a newer release of the project behind {}.", clean(group)),
        Remedy::InstallVersion(version) => format!("Install a release of that group's CRDs that serves {}.", clean(version)),
        Remedy::UpgradeCrd(kind, version) => upgrade_crd(kind, &clean(version)),
        Remedy::NewerWorkloadOrOlderCrd(kind, version) => format!("Run a newer release of this workload, or install a release of that CRD that serves {} too. {}", clean(version), do_not_delete(kind)),
        Remedy::ServeSomeVersion(kind) => format!("Set served: true on a version of that CRD. {}", do_not_delete(kind)),
        Remedy::MendCaBundle => "Its conversion webhook's caBundle is a placeholder or broken. Remove that caBundle from the CRD, \
             or have cert-manager inject a real one.".into(),
        Remedy::MendCrd(kind) => format!("Mend that CRD; `kubectl describe crd {}` shows more.", shell_word(&kind.resource())),
        Remedy::MendConversionWebhook => "Bring the CRD's conversion webhook back, or mend its address or caBundle in spec.conversion.".into(),
        Remedy::UpgradeProvider => "Upgrade the provider that this CRD came with, to a release made for this cluster's contract.".into(),
        Remedy::Migrate(kind, from) => {
            let from = from.map(|version| format!(" --from {}", shell_word(version))).unwrap_or_default();
            format!("Run `gvkguard crds migrate {}{from} --write`.", shell_word(&kind.resource()))
        }
        Remedy::ApplyInSteps(Some(release)) => format!("{} That migrates the objects first.", charts::repeat_with_gvkguard(release)),
        Remedy::ApplyInSteps(None) => "Apply the CRD's file with `gvkguard crds apply FILE --write`, which migrates the objects first.".into(),
        Remedy::KeepField(field) => format!("Leave {field} as the cluster has it, or follow the project's upgrade notes. Deleting the CRD deletes all its objects."),
        Remedy::UpgradeChartCrds(chart) => charts::advice(chart),
        Remedy::UpgradeSubchartCrds(release) => charts::subchart_advice(release),
        Remedy::ApplyWorkloadCrds(optional) => workloads::apply_crds(*optional),
        Remedy::RenameField(name) => format!("Did you mean `{}`?", clean(name)),
        Remedy::UpgradeCrdOrRemoveField => "If a newer release of the CRD has that field, upgrade the CRD first. If not, remove the field.".into(),
        Remedy::AnnotateToKeep(_) => "Annotate the CRD, so that Helm keeps it.".into(),
        Remedy::CreateConversionService => "Install the operator that brings that Service, or mend its name in spec.conversion.".into(),
        Remedy::RemoveConversionOrKeepService => "Bring the Service back, or remove spec.conversion from the CRD once all its objects are stored in one version.".into(),
        Remedy::MendApiService(api_service, state) => services::mend(api_service, *state),
        Remedy::MoveObjects(kind, Some(successor)) => format!("Create them anew in the group {}; `kubectl get {} -A` lists them.", clean(&successor.group), shell_word(&kind.resource())),
        Remedy::MoveObjects(kind, None) => format!("Move them as the project's upgrade notes say, or bring their controller back; `kubectl get {} -A` lists them.", shell_word(&kind.resource())),
        Remedy::ApplyOnTheServer => APPLY_ON_THE_SERVER.into(),
        Remedy::MoveValueFirst => "Keep that field as it is in the CRD, or move the value as the project's upgrade notes say and remove it first.".into(),
        Remedy::FitValueFirst => "Change the object to fit, or its next update may be refused.".into(),
        Remedy::KeepNewerCrd => "Keep the cluster's CRD, unless its operator goes back to the older release too.".into(),
        Remedy::KeepCrdOrDeleteObjects(kind) => format!("Keep the CRD, or delete its objects first; `kubectl get {} -A` lists them.", shell_word(&kind.resource())),
        Remedy::GrantList(kind) => format!("Grant the verb list in the API group {}. In gvkguard's chart, the value rbac.extraHolders does that.", clean(&kind.group)),
        Remedy::TryAgain => "Try again: an API server that has just started is slow at the first list of a kind.".into(),
        Remedy::FindUsersOfFields => "`gvkguard audit --after FILE` shows which objects do, given the new CRD's file.".into(),

        Remedy::UpgradeWorkloadFirst => "Upgrade or remove that workload first.".into(),
        Remedy::MoveReferenceFirst(version) => format!("Change that reference to {} first.", clean(version)),
        Remedy::RemoveReferenceFirst => "Remove that reference, or its holder, first.".into(),
        Remedy::ChangeBeforeItGoes => "Change or remove this before the API goes away.".into(),

        Remedy::UpgradeReleaseFirst(successor) => version_usage::upgrade_release_first(*successor),
        Remedy::UpgradeReleaseOrReadRecords(successor) => format!("{} If it has moved already, make this change with `gvkguard helm upgrade` or `gvkguard crds apply FILE --write`, which read its record.", version_usage::upgrade_release_first(*successor)),
        Remedy::MoveWriter(successor) => version_usage::move_writer(*successor),
        Remedy::MendRelease(namespace, name) => version_usage::mend_release(namespace, name),

        Remedy::FindClient => "Find it in the API server's audit log, by the annotation k8s.io/deprecated, and upgrade it.".into(),
        Remedy::FindUsers(api) => format!("`gvkguard who-uses {}` shows what still depends on it.", shell_word(&api.item())),
        Remedy::InspectApiServices => "`kubectl get apiservices` shows which.".into(),
        Remedy::InspectApiResources => "`kubectl api-resources` lists what is served.".into(),
    }
}

fn upgrade_crd(kind: &Kind, version: &str) -> String {
    let how = match kind.crd.as_ref().and_then(|crd| crd.manager.as_ref()) {
        Some(Manager::Provider(_)) => {
            return format!(
                "Your platform manages that CRD: ask it for {version}, and do not overwrite it."
            );
        }
        Some(Manager::HelmRelease(name)) => {
            format!("It belongs to the Helm release {}.", clean(name))
        }
        Some(Manager::Controller(name)) => format!("It is kept by {}.", clean(name)),
        None => "`gvkguard helm upgrade` does that for a chart and its subcharts, which Helm never does.".into(),
    };
    format!(
        "Upgrade that CRD to a release that has {version}. {how} {}",
        do_not_delete(kind)
    )
}

fn rewrite(rewrite: &Rewrite) -> String {
    match rewrite {
        Rewrite::Fields(edits) => edits.iter().map(edit).collect::<Vec<_>>().join(" and "),
        Rewrite::Text(text) => clean(text),
        Rewrite::Name(api) => text::api(api.borrowed()),
    }
}

fn edit(edit: &Edit) -> String {
    let key = clean(&edit.key);
    let value = if edit.value.is_empty() {
        "\"\"".into()
    } else {
        clean(&edit.value)
    };
    if edit.is_item {
        format!("`{value}` in `{key}`")
    } else {
        format!("`{key}: {value}`")
    }
}
