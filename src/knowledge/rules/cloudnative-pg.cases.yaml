# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: postgresql.cnpg.io, kind: Cluster, versions: [v1] }
  - { group: snapshot.storage.k8s.io, kind: VolumeSnapshot, versions: [v1] }
cases:
  - rule: cloudnative-pg-volume-sources
    name: A recovery from a snapshot without its group
    verdict: deny
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      spec: { bootstrap: { recovery: { volumeSnapshots: { storage: { kind: VolumeSnapshot, name: nightly } } } } }
  - rule: cloudnative-pg-volume-sources
    name: A tablespace from a snapshot in lower case
    verdict: deny
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      spec:
        bootstrap:
          recovery:
            volumeSnapshots:
              tablespaceStorage: { archive: { apiGroup: snapshot.storage.k8s.io, kind: volumesnapshot, name: nightly } }
  - rule: cloudnative-pg-volume-sources
    name: A recovery from a snapshot
    verdict: silent
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      spec:
        bootstrap:
          recovery:
            volumeSnapshots: { storage: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly } }
  - rule: cloudnative-pg-volume-sources
    name: A source whose group is not installed
    verdict: warn
    object:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      spec: { storage: { pvcTemplate: { dataSourceRef: { apiGroup: shop.example.org, kind: Seed, name: first } } } }
