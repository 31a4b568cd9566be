operator: CloudNativePG
upstream:
  repository: cloudnative-pg/cloudnative-pg
  crds: ["config/crd/bases/*.yaml"]
  setUp: ["internal/cmd/manager/controller/*.go", "controllers/*.go", "internal/controller/*.go"]
  setUpLines: 'SetupWithManager|\b(For|Owns|Watches|IndexField)\(|^&\w+\.\w+\{\},$|source\.Kind|utils\.(Detect|Have)|"k8s.io/api/policy/'
  manifests: [config/default]
  placeholders: ["controller:latest", controller]
images:
  # Poolers run this image too, to copy the binary. Releases before 1.15 had another name and another image.
  - name: cloudnative-pg
    repositories: [cloudnative-pg/cloudnative-pg]
    tagSuffixes: ["-ubi8", "-ubi9"]
    readUpTo: 1.30.0
    when: [{ word: [controller] }]
    needs:
      - releases: 1.15.0 to 1.30.0
        source: v1.15.0 internal/cmd/manager/controller/controller.go; v1.30.0 internal/cmd/manager/controller/controller.go
        apis:
          - postgresql.cnpg.io/v1/Backup
          - postgresql.cnpg.io/v1/Cluster
          - postgresql.cnpg.io/v1/Pooler
          - postgresql.cnpg.io/v1/ScheduledBackup
      - releases: 1.15.0 to 1.17
        source: v1.15.0 controllers/cluster_controller.go; v1.17.5 controllers/cluster_controller.go
        apis: [policy/v1beta1/PodDisruptionBudget]
      - releases: 1.18.0 to 1.30.0
        source: v1.18.0 controllers/cluster_controller.go; v1.30.0 internal/controller/cluster_controller.go
        apis: [policy/v1/PodDisruptionBudget]
      - releases: 1.23.0 to 1.30.0
        source: v1.23.0 controllers/cluster_controller.go
        apis: [postgresql.cnpg.io/v1/ClusterImageCatalog, postgresql.cnpg.io/v1/ImageCatalog]
      - releases: 1.30.0
        source: v1.30.0 internal/cmd/manager/controller/controller.go, internal/controller/cluster_controller.go
        apis: [postgresql.cnpg.io/v1/DatabaseRole]
      # The operator starts without it, but reads it for every cluster, and gives up that pass if the read fails.
      - releases: 1.27.0 to 1.30.0
        source: v1.27.0 internal/controller/replicas_quorum.go; v1.30.0 internal/controller/replicas_quorum.go
        confirmed: false
        apis: [postgresql.cnpg.io/v1/FailoverQuorum]
    optional:
      - releases: 1.21.0 to 1.30.0
        source: v1.21.0 controllers/backup_controller.go
        kinds: [snapshot.storage.k8s.io/VolumeSnapshot]
        why: It asks discovery first.
      - releases: 1.25.0 to 1.30.0
        source: v1.25.0 internal/controller/finalizers_delete.go
        kinds: [postgresql.cnpg.io/Database, postgresql.cnpg.io/Publication, postgresql.cnpg.io/Subscription]
        why: The database pods watch them. The operator lists them only when a cluster is deleted.
