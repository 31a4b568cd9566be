# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
# Gardener's own API server serves the core and security groups, and CRDs stand in for it here.
crds:
  - { group: core.gardener.cloud, kind: Shoot, versions: [v1beta1] }
  - { group: core.gardener.cloud, kind: Seed, versions: [v1beta1] }
  - { group: extensions.gardener.cloud, kind: Cluster, versions: [v1alpha1] }
  - { group: resources.gardener.cloud, kind: ManagedResource, versions: [v1alpha1] }
  - { group: security.gardener.cloud, kind: CredentialsBinding, versions: [v1alpha1] }
  - { group: security.gardener.cloud, kind: WorkloadIdentity, versions: [v1alpha1] }
cases:
  - rule: gardener-extension-settings
    name: A provider's settings for the control plane
    verdict: silent
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      spec:
        provider:
          controlPlaneConfig: { apiVersion: gcp.provider.extensions.gardener.cloud/v1alpha1, kind: ControlPlaneConfig }
  - rule: gardener-extension-settings
    name: An extension's settings that name an object in the shoot
    verdict: silent
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      spec:
        extensions:
          - { type: sync, providerConfig: { from: { apiVersion: sync.example.org/v1, kind: Source, name: main } } }
  - rule: gardener-copies
    name: A seed's copy of a cloud profile
    verdict: silent
    object:
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: Cluster
      spec: { cloudProfile: { apiVersion: core.gardener.cloud/v1beta1, kind: CloudProfile, metadata: { name: gcp } } }
  - rule: gardener-equivalences
    name: A kind in its old and its new group
    verdict: silent
    object:
      apiVersion: resources.gardener.cloud/v1alpha1
      kind: ManagedResource
      spec: { equivalences: [[{ group: extensions, kind: Deployment }, { group: apps, kind: Deployment }]] }
  - rule: gardener-credentials
    name: An identity at a version that is not served
    verdict: deny
    object:
      apiVersion: security.gardener.cloud/v1alpha1
      kind: CredentialsBinding
      credentialsRef: { apiVersion: security.gardener.cloud/v1, kind: WorkloadIdentity, name: cloud }
  - rule: gardener-credentials
    name: A Secret in lower case
    verdict: deny
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Seed
      spec: { backup: { credentialsRef: { apiVersion: v1, kind: secret, name: backup } } }
  - rule: gardener-credentials
    name: A Secret for backups
    verdict: silent
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Seed
      spec: { backup: { credentialsRef: { apiVersion: v1, kind: Secret, name: backup } } }
