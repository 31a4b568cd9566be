//! What a viewer shows about each reason. `docs/reasons/` says the same at length.

use serde_json::{Value, json};

use crate::api::Reason;

/// A SARIF rule, with the three texts that GitHub requires.
pub(super) fn rule(reason: Reason) -> Value {
    let (short, full, help) = match reason {
        Reason::Removed => (
            "Kubernetes no longer has this built-in API.",
            "The object names a built-in API that this release of Kubernetes has removed.",
            "Write the successor that the message names, and check the other fields, which may have changed with the version. If a program needs the old API, run a newer release of it.",
        ),
        Reason::GroupNotServed => (
            "Nothing serves this API group.",
            "The group's CRDs are not installed yet, or the group is misspelled.",
            "Install the CRDs first, or correct the group. A group has no version in it, and the core group's name is the empty string.",
        ),
        Reason::KindNotServed => (
            "The group is served, but has no such kind.",
            "The kind is misspelled, is in another group, or has no CRD in the cluster.",
            "Look for a typo, a plural, lower case or a missing group. Otherwise install the kind's CRD, which may come with a newer release of its project.",
        ),
        Reason::VersionNotServed => (
            "The kind is served, at other versions.",
            "The cluster has this kind, but does not serve the version that the object names or needs.",
            "Write a served version. If a program needs this one, upgrade the CRD, which `helm upgrade` does not do for a chart's crds/ folder. Never delete the CRD: that deletes all its objects.",
        ),
        Reason::NotEstablished => (
            "The CRD exists, but the API server refuses to serve it.",
            "The CRD's names clash with another CRD's, or its conversion webhook has a placeholder for a CA.",
            "Run `kubectl describe crd` to see which it is, and mend the CRD.",
        ),
        Reason::NoScaleSubresource => (
            "An autoscaler names a kind that cannot be scaled.",
            "The kind is served, but has no scale subresource for the autoscaler to use.",
            "Name a kind that can be scaled. A custom kind needs `subresources.scale` in its CRD.",
        ),
        Reason::ContractMismatch => (
            "A Cluster API provider does not fit the cluster's contract.",
            "Cluster API takes a provider's version from a label on its CRD. That label is missing, or names a version that is not served.",
            "Upgrade the provider. Adding the label by hand does not make it compatible.",
        ),
        Reason::Deprecated => (
            "The API is served, but will go.",
            "The CRD marks this version as deprecated, or a later Kubernetes removes it.",
            "Move to a newer version before the upgrade that takes this one away.",
        ),
        Reason::Unknown => (
            "gvkguard could not tell whether the API is served.",
            "The APIService behind this API does not answer, or the API server could not be asked.",
            "Run `kubectl get apiservices`, mend what is not available, and try again.",
        ),
        Reason::Malformed => (
            "The text does not name an API, or not one that the controller takes.",
            "An annotation or a selector cannot be read as an API, or names a kind that its controller is known to refuse.",
            "Correct the text as the message says. An entry of `gvkguard.io/requires` looks like `gateway.networking.k8s.io/v1/Gateway`.",
        ),
        Reason::CrdOutdated => (
            "A CRD and its copy in the cluster are out of step.",
            "A chart's CRD has a version that the cluster lacks, a CRD would take a served version away, or `status.storedVersions` lists an old version.",
            "Apply the newer CRD before the release that needs it. A stored version can go only after storage has moved to another one, so run the commands that the message prints, in their order.",
        ),
        Reason::StillReferenced => (
            "A change to a CRD would break its holders.",
            "Objects still refer to this API, and would break if it were no longer served.",
            "Move or remove the holders first. `gvkguard who-uses` lists them all.",
        ),
        Reason::ConversionFailing => (
            "A served version cannot be read.",
            "The CRD's conversion webhook is down, gone or not trusted, so objects can be read only in their stored version. That also stalls garbage collection and the deletion of namespaces.",
            "Bring the conversion webhook back, or correct the Service and the CA under the CRD's `spec.conversion`.",
        ),
        Reason::ConversionServiceMissing => (
            "A CRD's conversion webhook has no Service.",
            "The Service under the CRD's `spec.conversion` does not exist, so objects will be readable only in their stored version.",
            "Install the operator that brings the Service, or correct its name and namespace in the CRD.",
        ),
        Reason::UnknownField => (
            "The object has a field that its CRD does not know.",
            "The field is misspelled, or the cluster's CRD is older than the object. kubectl and Helm 4 fail on such a field, and Helm 3 drops it.",
            "Correct the name, or upgrade the CRD first if a newer release of it has the field.",
        ),
        Reason::SchemaOutdated => (
            "A chart's CRDs have fields, values or subresources that the cluster's lack.",
            "Helm does not upgrade a chart's crds/ folder, so the API server would drop or refuse what the new release writes.",
            "Deploy the release with `gvkguard helm upgrade`, which applies the chart's CRDs first.",
        ),
        Reason::FieldInUse => (
            "A change to a CRD takes away a field that objects use.",
            "The API server drops a stored value as soon as the CRD no longer has its field.",
            "Keep the field, or move the value as the project's upgrade notes say before the CRD changes.",
        ),
        Reason::CrdDowngrade => (
            "A CRD would be replaced by an older one.",
            "The change takes the CRD's newest version away, or lowers the release in its labels or annotations.",
            "Make sure that this is meant. Often a second chart or tool brings an older copy of the same CRD.",
        ),
        Reason::CrdDeleted => (
            "A CRD would be deleted with all its objects.",
            "The CRD is being deleted, or has left the manifest of the Helm release that owns it.",
            "To keep a CRD that leaves a release, annotate it with `helm.sh/resource-policy=keep` before the upgrade.",
        ),
        Reason::CrdTooLarge => (
            "A CRD is too large for a client-side apply.",
            "A client-side apply copies the object into an annotation, and the API server takes at most 256 KiB of those.",
            "Apply it on the server side. In Argo CD, add `ServerSideApply=true` to the sync options.",
        ),
        Reason::AheadOfCrds => (
            "A workload looks newer than its CRDs.",
            "Its account reconciles a kind that the cluster lacks, or its release is later than that of its CRDs.",
            "Apply the CRDs that came with this release of the workload.",
        ),
        Reason::NoController => (
            "A kind has objects that no controller reads.",
            "No role lets a program watch the kind any more, as after its project has moved to another API group.",
            "Move the objects as the project's upgrade notes say, or bring their controller back.",
        ),
        Reason::ApiServiceDown => (
            "An APIService has no Service that answers.",
            "Its API cannot be used, discovery fails for some clients, and no namespace can be deleted.",
            "Bring its server back, or delete the APIService if that server is gone for good.",
        ),
        Reason::ReleaseStranded => (
            "A Helm release has an API in its stored manifest that is not served.",
            "Helm reads the stored manifest at each upgrade, and fails on an API that is not served, even if the new chart no longer has it.",
            "Upgrade the release while the API is still served. Afterwards, free it with the command that the message prints.",
        ),
        Reason::OldWriter => (
            "An object was last written at a version that is gone or going.",
            "The object's managedFields or its last applied configuration show that a program or a manifest uses the version.",
            "If that writer is still in use, move its manifest or its program to the version that the message names.",
        ),
        Reason::OldClient => (
            "A client still asks for a version that is going.",
            "The API server's metric apiserver_requested_deprecated_apis counts a request for it since the server started.",
            "Find the client in the API server's audit log, by the annotation k8s.io/deprecated, and upgrade it.",
        ),
    };
    json!({
        "id": reason,
        "shortDescription": {"text": short},
        "fullDescription": {"text": full},
        "help": {"text": help},
    })
}
