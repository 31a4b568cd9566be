# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: k0rdent.mirantis.com, kind: ClusterDeployment, versions: [v1beta1] }
  - { group: k0rdent.mirantis.com, kind: Credential, versions: [v1beta1] }
  - { group: k0rdent.mirantis.com, kind: ProviderInterface, versions: [v1beta1] }
  - { group: k0rdent.mirantis.com, kind: ServiceTemplate, versions: [v1beta1] }
  - { group: infrastructure.cluster.x-k8s.io, kind: AWSClusterStaticIdentity, versions: [v1beta2] }
  - { group: source.toolkit.fluxcd.io, kind: HelmChart, versions: [v1] }
cases:
  - rule: k0rdent-identity-types
    name: A type of identity that has no CRD
    verdict: silent
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: ProviderInterface
      spec: { clusterIdentities: [{ group: infrastructure.cluster.x-k8s.io, version: v1beta1, kind: LabIdentity }] }
  - rule: k0rdent-regional-identity
    name: An identity that only the region may serve
    verdict: warn
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: Credential
      spec:
        region: north
        identityRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureClusterIdentity, name: main }
  - rule: k0rdent-regional-identity
    name: A Secret for a region
    verdict: silent
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: Credential
      spec: { region: north, identityRef: { apiVersion: v1, kind: Secret, name: main } }
  - rule: k0rdent-identity
    name: An identity whose provider is not installed
    verdict: deny
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: Credential
      spec: { identityRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureClusterIdentity, name: main } }
  - rule: k0rdent-identity
    name: A served identity
    verdict: silent
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: Credential
      spec:
        identityRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterStaticIdentity, name: main }
  - rule: k0rdent-managed-clusters
    name: Drift that is ignored in the managed cluster
    verdict: silent
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: ClusterDeployment
      spec: { serviceSpec: { driftIgnore: [{ group: cert-manager.io, version: v1, kind: Certificate, name: web }] } }
  - rule: k0rdent-template-resources
    name: A template's input at a removed version
    verdict: deny
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: ClusterDeployment
      spec:
        serviceSpec: { templateResourceRefs: [{ resource: { apiVersion: apps/v1beta1, kind: Deployment, name: web } }] }
  - rule: k0rdent-template-resources
    name: A ConfigMap as a template's input
    verdict: silent
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: ClusterDeployment
      spec: { serviceSpec: { templateResourceRefs: [{ resource: { apiVersion: v1, kind: ConfigMap, name: web } }] } }
  - rule: k0rdent-chart-sources
    name: A chart at a version that Flux has dropped
    verdict: silent
    object:
      apiVersion: k0rdent.mirantis.com/v1beta1
      kind: ServiceTemplate
      spec: { helm: { chartRef: { apiVersion: source.toolkit.fluxcd.io/v1beta2, kind: HelmChart, name: web } } }
