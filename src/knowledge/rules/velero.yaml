ecosystem: Velero

rules:
  # An entry that matches nothing is passed over. Names without a group may be short names, so they are not judged.
  # A Backup that has a phase is a record, perhaps from another cluster.
  - name: velero-included-resources
    source: vmware-tanzu/velero pkg/util/collections/includes_excludes.go, pkg/controller/backup_sync_controller.go
    holders: ["velero.io/{Backup,Schedule}"]
    paths: ["{spec,spec.template}.included{Resources,ClusterScopedResources,NamespaceScopedResources}[]"]
    unless: { status.phase: ["?*"] }
    role: selector
    text: { forms: [resource.group] }
    severity: { malformed: silent }

  # The kind is compared with `configmap` in any case, and the group is never read.
  - name: velero-config-maps
    source: vmware-tanzu/velero internal/resourcepolicies/resource_policies.go, pkg/controller/restore_controller.go
    holders: ["velero.io/{Backup,Restore,Schedule}"]
    paths: ["spec.{resourcePolicy,resourceModifier,template.resourcePolicy}"]
    role: skip
