ecosystem: Gardener

# Settings that an extension or a component decodes. The group extensions.gardener.cloud itself is served.
lookAlikes: ["*.extensions.gardener.cloud/*", "*.config.gardener.cloud/*", "*.admission.gardener.cloud/*"]

rules:
  # Gardener hands these on as bytes, and each extension has a format of its own.
  - name: gardener-extension-settings
    source: gardener/gardener pkg/apis/core/v1beta1/, pkg/apis/extensions/v1alpha1/, pkg/provider-local/apis/local/helper/scheme.go
    holders: ["{core,extensions,operator}.gardener.cloud/*"]
    paths:
      - "spec{,.backup,.extensions[],.networking,.pools[],.provider,.provider.workers[]}.providerConfig"
      - "spec.provider.{controlPlaneConfig,infrastructureConfig}"
      - spec.infrastructureProviderStatus
    role: skip

  # A Cluster is a seed's copy of objects in the garden, and a ShootState is the garden's copy of objects in a seed.
  - name: gardener-copies
    source: gardener/gardener pkg/extensions/cluster.go, pkg/utils/gardener/shootstate/shootstate.go
    holders: [extensions.gardener.cloud/Cluster, core.gardener.cloud/ShootState]
    paths: [spec]
    role: remote

  # These say which kinds were once the same, so removed ones belong here.
  - name: gardener-equivalences
    source: gardener/gardener pkg/resourcemanager/controller/managedresource/objectindex.go
    holders: [resources.gardener.cloud/ManagedResource]
    paths: [spec.equivalences]
    role: skip

  # Group, version and kind are compared with those of three types.
  - name: gardener-credentials
    source: gardener/gardener pkg/utils/kubernetes/secretref.go
    holders: ["core.gardener.cloud/{BackupBucket,Seed}", security.gardener.cloud/CredentialsBinding]
    paths: ["{,spec.,spec.backup.}credentialsRef", "spec.dns.{provider,internal,defaults[]}.credentialsRef"]
    case: strict
    coreAliases: []
