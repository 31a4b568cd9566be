# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: work.open-cluster-management.io, kind: ManifestWork, versions: [v1] }
  - { group: policy.open-cluster-management.io, kind: Policy, versions: [v1] }
  - { group: policy.open-cluster-management.io, kind: ConfigurationPolicy, versions: [v1] }
  - { group: policy.open-cluster-management.io, kind: PlacementBinding, versions: [v1] }
  - { group: addon.open-cluster-management.io, kind: ManagedClusterAddOn, versions: [v1alpha1] }
  - { group: addon.open-cluster-management.io, kind: AddOnDeploymentConfig, versions: [v1alpha1] }
  - { group: cluster.open-cluster-management.io, kind: Placement, versions: [v1beta1] }
  - { group: addon.open-cluster-management.io, kind: ClusterManagementAddOn, versions: [v1alpha1] }
cases:
  - rule: open-cluster-management-work
    name: A manifest for a managed cluster
    verdict: silent
    object:
      apiVersion: work.open-cluster-management.io/v1
      kind: ManifestWork
      spec: { workload: { manifests: [{ apiVersion: shop.example.org/v1, kind: Cart, metadata: { name: a } }] } }
  - rule: open-cluster-management-policies
    name: A dependency that only managed clusters serve
    verdict: silent
    object:
      apiVersion: policy.open-cluster-management.io/v1
      kind: Policy
      spec: { dependencies: [{ apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, name: labels }] }
  - rule: open-cluster-management-policies
    name: A policy that forbids objects of a removed kind
    verdict: silent
    object:
      apiVersion: policy.open-cluster-management.io/v1
      kind: ConfigurationPolicy
      spec:
        object-templates:
          - { complianceType: mustnothave, objectDefinition: { apiVersion: policy/v1beta1, kind: PodSecurityPolicy } }
  - rule: open-cluster-management-placement
    name: A PlacementRule on a hub without that CRD
    verdict: deny
    object:
      apiVersion: policy.open-cluster-management.io/v1
      kind: PlacementBinding
      placementRef: { apiGroup: apps.open-cluster-management.io, kind: PlacementRule, name: edge }
  - rule: open-cluster-management-placement
    name: A Placement
    verdict: silent
    object:
      apiVersion: policy.open-cluster-management.io/v1
      kind: PlacementBinding
      placementRef: { apiGroup: cluster.open-cluster-management.io, kind: Placement, name: edge }
  - rule: open-cluster-management-add-on-configs
    name: Settings with a misspelt resource
    verdict: warn
    object:
      apiVersion: addon.open-cluster-management.io/v1alpha1
      kind: ManagedClusterAddOn
      spec: { configs: [{ group: addon.open-cluster-management.io, resource: addondeployconfigs, name: edge }] }
  - rule: open-cluster-management-add-on-configs
    name: Settings in a served resource
    verdict: silent
    object:
      apiVersion: addon.open-cluster-management.io/v1alpha1
      kind: ManagedClusterAddOn
      spec: { configs: [{ group: addon.open-cluster-management.io, resource: addondeploymentconfigs, name: edge }] }
  - rule: open-cluster-management-add-on-configs
    name: A supported config with a misspelt resource
    verdict: warn
    object:
      apiVersion: addon.open-cluster-management.io/v1alpha1
      kind: ClusterManagementAddOn
      spec: { supportedConfigs: [{ group: addon.open-cluster-management.io, resource: addondeplymentconfigs }] }
  - rule: open-cluster-management-enforced-objects
    name: A policy that enforces an object of a removed API
    verdict: warn
    object:
      apiVersion: policy.open-cluster-management.io/v1
      kind: ConfigurationPolicy
      spec:
        remediationAction: enforce
        object-templates:
          - { complianceType: musthave, objectDefinition: { apiVersion: batch/v1beta1, kind: CronJob } }
  - rule: open-cluster-management-enforced-objects
    name: A policy that forbids it
    verdict: silent
    object:
      apiVersion: policy.open-cluster-management.io/v1
      kind: ConfigurationPolicy
      spec:
        remediationAction: enforce
        object-templates:
          - { complianceType: mustnothave, objectDefinition: { apiVersion: batch/v1beta1, kind: CronJob } }
