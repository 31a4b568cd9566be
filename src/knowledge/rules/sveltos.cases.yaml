# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: config.projectsveltos.io, kind: ClusterProfile, versions: [v1beta1] }
  - { group: lib.projectsveltos.io, kind: EventSource, versions: [v1beta1] }
  - { group: lib.projectsveltos.io, kind: HealthCheckReport, versions: [v1beta1] }
  - { group: lib.projectsveltos.io, kind: ManagementClusterClassifier, versions: [v1beta1] }
  - { group: lib.projectsveltos.io, kind: ClusterHealthCheck, versions: [v1beta1] }
  - { group: lib.projectsveltos.io, kind: HealthCheck, versions: [v1beta1] }
  - { group: lib.projectsveltos.io, kind: SveltosCluster, versions: [v1beta1] }
cases:
  - rule: sveltos-managed-clusters
    name: A health check of a kind in the managed clusters
    verdict: silent
    object:
      apiVersion: config.projectsveltos.io/v1beta1
      kind: ClusterProfile
      spec: { validateHealths: [{ group: shop.example.org, version: v1, kind: Cart }] }
  - rule: sveltos-managed-clusters
    name: An event source in the managed clusters
    verdict: silent
    object:
      apiVersion: lib.projectsveltos.io/v1beta1
      kind: EventSource
      spec: { resourceSelectors: [{ group: shop.example.org, version: v1, kind: Cart }] }
  - rule: sveltos-managed-clusters
    name: A report from a managed cluster
    verdict: silent
    object:
      apiVersion: lib.projectsveltos.io/v1beta1
      kind: HealthCheckReport
      spec: { resourceStatuses: [{ objectRef: { apiVersion: shop.example.org/v1, kind: Cart, name: web } }] }
  - rule: sveltos-template-resources
    name: An optional template resource with a misspelt kind
    verdict: deny
    object:
      apiVersion: config.projectsveltos.io/v1beta1
      kind: ClusterProfile
      spec: { templateResourceRefs: [{ optional: true, resource: { apiVersion: v1, kind: Secrt, name: token } }] }
  - rule: sveltos-template-resources
    name: A template resource whose group another profile may install
    verdict: warn
    object:
      apiVersion: config.projectsveltos.io/v1beta1
      kind: ClusterProfile
      spec: { templateResourceRefs: [{ resource: { apiVersion: shop.example.org/v1, kind: Cart, name: web } }] }
  - rule: sveltos-template-resources
    name: A Secret as a template resource
    verdict: silent
    object:
      apiVersion: config.projectsveltos.io/v1beta1
      kind: ClusterProfile
      spec: { templateResourceRefs: [{ resource: { apiVersion: v1, kind: Secret, name: token } }] }
  - rule: sveltos-clusters
    name: A cluster in a misspelt group
    verdict: warn
    object:
      apiVersion: config.projectsveltos.io/v1beta1
      kind: ClusterProfile
      spec: { clusterRefs: [{ apiVersion: lib.projectsvelto.io/v1beta1, kind: SveltosCluster, name: edge }] }
  - rule: sveltos-clusters
    name: A cluster at an old version
    verdict: silent
    object:
      apiVersion: config.projectsveltos.io/v1beta1
      kind: ClusterProfile
      spec: { clusterRefs: [{ apiVersion: lib.projectsveltos.io/v1alpha1, kind: SveltosCluster, name: edge }] }
  - rule: sveltos-management-classifier
    name: A kind that the management cluster does not serve
    verdict: deny
    object:
      apiVersion: lib.projectsveltos.io/v1beta1
      kind: ManagementClusterClassifier
      spec: { matchResources: [{ group: shop.example.org, version: v1, kind: Cart }] }
  - rule: sveltos-management-classifier
    name: ConfigMaps of the management cluster
    verdict: silent
    object:
      apiVersion: lib.projectsveltos.io/v1beta1
      kind: ManagementClusterClassifier
      spec: { matchResources: [{ group: "", version: v1, kind: ConfigMap }] }
  - rule: sveltos-liveness-source
    name: A HealthCheck at an old version
    verdict: deny
    object:
      apiVersion: lib.projectsveltos.io/v1beta1
      kind: ClusterHealthCheck
      spec:
        livenessChecks:
          - type: HealthCheck
            livenessSourceRef: { apiVersion: lib.projectsveltos.io/v1alpha1, kind: HealthCheck, name: pods }
  - rule: sveltos-liveness-source
    name: A served HealthCheck
    verdict: silent
    object:
      apiVersion: lib.projectsveltos.io/v1beta1
      kind: ClusterHealthCheck
      spec:
        livenessChecks:
          - type: HealthCheck
            livenessSourceRef: { apiVersion: lib.projectsveltos.io/v1beta1, kind: HealthCheck, name: pods }
