ecosystem: CloudNativePG

rules:
  # Copied to the claims of the instances. A Cluster that is restored with its claims needs no snapshot API.
  - name: cloudnative-pg-volume-sources
    source: cloudnative-pg/cloudnative-pg pkg/reconciler/persistentvolumeclaim/build.go, internal/webhook/v1/cluster_webhook.go, internal/controller/cluster_restore.go
    holders: [postgresql.cnpg.io/Cluster]
    paths:
      - "spec.bootstrap.recovery.volumeSnapshots.{storage,walStorage,tablespaceStorage.*}"
      - "spec.{storage,walStorage,tablespaces[].storage}.pvcTemplate.dataSourceRef"
    fields: { group: apiGroup, kind: kind }
    case: strict
    coreAliases: []
    severity: { group-not-served: warn }
