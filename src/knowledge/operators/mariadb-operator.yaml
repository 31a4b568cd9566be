operator: mariadb-operator
upstream:
  repository: mariadb-operator/mariadb-operator
  crds: ["config/crd/bases/*.yaml"]
  setUp:
    - main.go
    - "cmd/controller/*.go"
    - "controllers/*.go"
    - "controller/*.go"
    - "internal/controller/*.go"
    - "api/v1alpha1/*_indexes.go"
  manifests: [deploy/charts/mariadb-operator, config/default]
  placeholders: ["*/mariadb-operator:*", "controller:latest"]
images:
  # The operator has no subcommand. The webhook, and the helpers in the database pods, have one.
  - name: mariadb-operator
    repositories: [mariadb-operator/mariadb-operator, mmontes11/mariadb-operator]
    readUpTo: 26.6.0
    unless: [{ word: [webhook, cert-controller, agent, init, backup, pitr] }]
    needs:
      - releases: 0.0.1 to 0.0.5
        source: v0.0.1 main.go
        apis:
          - database.mmontes.io/v1alpha1/BackupMariaDB
          - database.mmontes.io/v1alpha1/DatabaseMariaDB
          - database.mmontes.io/v1alpha1/GrantMariaDB
          - database.mmontes.io/v1alpha1/MariaDB
          - database.mmontes.io/v1alpha1/RestoreMariaDB
          - database.mmontes.io/v1alpha1/UserMariaDB
      - releases: 0.0.6 to 0.0.25
        source: v0.0.6 cmd/controller/root.go
        apis:
          - mariadb.mmontes.io/v1alpha1/Backup
          - mariadb.mmontes.io/v1alpha1/Database
          - mariadb.mmontes.io/v1alpha1/Grant
          - mariadb.mmontes.io/v1alpha1/MariaDB
          - mariadb.mmontes.io/v1alpha1/Restore
          - mariadb.mmontes.io/v1alpha1/User
      - releases: 0.0.7 to 0.0.25
        source: v0.0.7 cmd/controller/root.go
        apis: [mariadb.mmontes.io/v1alpha1/Connection]
      - releases: 0.0.10 to 0.0.25
        source: v0.0.10 cmd/controller/root.go
        apis: [mariadb.mmontes.io/v1alpha1/SqlJob]
      - releases: 0.0.12 to 26.6.0
        source: v0.0.12 controllers/mariadb_controller.go
        apis: [policy/v1/PodDisruptionBudget]
      - releases: 0.0.25
        source: v0.0.25 cmd/controller/main.go
        apis: [mariadb.mmontes.io/v1alpha1/MaxScale]
      - releases: 0.0.26 to 26.6.0
        source: v0.0.26 cmd/controller/main.go; v26.6.0 cmd/controller/main.go
        apis:
          - k8s.mariadb.com/v1alpha1/Backup
          - k8s.mariadb.com/v1alpha1/Connection
          - k8s.mariadb.com/v1alpha1/Database
          - k8s.mariadb.com/v1alpha1/Grant
          - k8s.mariadb.com/v1alpha1/MariaDB
          - k8s.mariadb.com/v1alpha1/MaxScale
          - k8s.mariadb.com/v1alpha1/Restore
          - k8s.mariadb.com/v1alpha1/SqlJob
          - k8s.mariadb.com/v1alpha1/User
      - releases: 25.0.0 to 26.6.0
        source: v25.0.0 cmd/controller/main.go
        apis: [k8s.mariadb.com/v1alpha1/PhysicalBackup]
      - releases: 25.8.4 to 26.6.0
        source: v25.8.4 cmd/controller/main.go
        apis: [k8s.mariadb.com/v1alpha1/ExternalMariaDB]
    optional:
      - releases: 0.0.1 to 0.0.5
        source: v0.0.1 main.go
        kinds: [database.mmontes.io/ExporterMariaDB, database.mmontes.io/MonitorMariaDB]
        why: They have no controller.
      - releases: 26.3.0 to 26.6.0
        source: v26.3.0 cmd/controller/main.go, internal/controller/mariadb_controller.go
        kinds: [k8s.mariadb.com/PointInTimeRecovery]
        why: It has no controller of its own.
