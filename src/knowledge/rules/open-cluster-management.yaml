ecosystem: Open Cluster Management

rules:
  - name: open-cluster-management-work
    source: open-cluster-management-io/ocm pkg/work/spoke/controllers/manifestcontroller/manifestwork_reconciler.go
    holders:
      - "work.open-cluster-management.io/ManifestWork{,ReplicaSet}"
      - addon.open-cluster-management.io/AddOnTemplate
    paths: ["spec.{workload,manifestWorkTemplate,agentSpec}"]
    role: remote

  # Templates and dependencies are resolved on each managed cluster, where an absent API is a result to report.
  - name: open-cluster-management-policies
    source: open-cluster-management-io/governance-policy-framework-addon controllers/templatesync/template_sync.go; open-cluster-management-io/config-policy-controller controllers/configurationpolicy_controller.go
    holders: ["policy.open-cluster-management.io/{,Configuration}Policy"]
    paths: [spec]
    role: remote

  # An enforced object cannot be made without its API. A denial would hide that from the hub, and a hosted
  # controller looks in another cluster.
  - name: open-cluster-management-enforced-objects
    source: open-cluster-management-io/config-policy-controller controllers/configurationpolicy_controller.go
    holders: [policy.open-cluster-management.io/ConfigurationPolicy]
    paths: ["spec.object-templates[].objectDefinition"]
    when: { spec.remediationAction: [enforce, Enforce] }
    unless: { ../complianceType: [mustnothave, Mustnothave, MustNotHave] }
    role: embedded

  # PlacementRule's CRD is optional.
  - name: open-cluster-management-placement
    source: open-cluster-management-io/governance-policy-propagator controllers/common/common.go
    holders: [policy.open-cluster-management.io/PlacementBinding]
    paths: [placementRef]
    fields: { group: apiGroup, kind: kind }
    case: strict

  # An add-on brings the CRD of its settings, and its manager passes over resources that it does not know.
  - name: open-cluster-management-add-on-configs
    source: open-cluster-management-io/addon-framework pkg/addonmanager/controllers/addonconfig/controller.go, pkg/addonmanager/controllers/cmaconfig/controller.go
    holders: ["addon.open-cluster-management.io/{ClusterManagement,ManagedCluster}AddOn"]
    paths: ["spec.{configs,defaultConfigs,supportedConfigs,installStrategy.placements[].configs}[]"]
    fields: { group: group, resource: resource }
    warnOnly: true
