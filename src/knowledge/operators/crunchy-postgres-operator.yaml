operator: Crunchy Postgres Operator
upstream:
  repository: CrunchyData/postgres-operator
  tags: 'v([5-9])\.(\d+)\.(\d+)'
  crds: ["config/crd/bases/*.yaml"]
  setUp: ["cmd/postgres-operator/*.go", "internal/controller/*controller.go", "internal/bridge/*controller.go"]
  manifests: [config/default]
images:
  - name: crunchy-postgres-operator
    repositories: [crunchydata/postgres-operator]
    tagPrefixes: [ubi8-, ubi9-]
    tagSuffixes: ["-0", "-1", "-2"]
    readUpTo: 6.0.3
    needs:
      - releases: 5.7.9
        source: v5.7.9 cmd/postgres-operator/main.go, internal/controller/postgrescluster/controller.go
        apis:
          - postgres-operator.crunchydata.com/v1beta1/CrunchyBridgeCluster
          - postgres-operator.crunchydata.com/v1beta1/PGAdmin
          - postgres-operator.crunchydata.com/v1beta1/PGUpgrade
          - postgres-operator.crunchydata.com/v1beta1/PostgresCluster
          - batch/v1/CronJob
          - policy/v1/PodDisruptionBudget
      # These releases have no tags. The tagged ones on both sides agree.
      - releases: 5.8.0 to 5.8.4
        source: v5.7.9 cmd/postgres-operator/main.go; v5.8.5 cmd/postgres-operator/main.go
        confirmed: false
        apis:
          - postgres-operator.crunchydata.com/v1beta1/CrunchyBridgeCluster
          - postgres-operator.crunchydata.com/v1beta1/PGAdmin
          - postgres-operator.crunchydata.com/v1beta1/PGUpgrade
          - postgres-operator.crunchydata.com/v1beta1/PostgresCluster
          - batch/v1/CronJob
          - policy/v1/PodDisruptionBudget
      - releases: 5.8.5 to 5.8
        source: v5.8.5 cmd/postgres-operator/main.go, internal/controller/postgrescluster/controller.go; v5.8.9 cmd/postgres-operator/main.go, internal/controller/postgrescluster/controller.go
        apis:
          - postgres-operator.crunchydata.com/v1beta1/CrunchyBridgeCluster
          - postgres-operator.crunchydata.com/v1beta1/PGAdmin
          - postgres-operator.crunchydata.com/v1beta1/PGUpgrade
          - postgres-operator.crunchydata.com/v1beta1/PostgresCluster
          - batch/v1/CronJob
          - policy/v1/PodDisruptionBudget
      - releases: 6.0.0 to 6.0.3
        source: v6.0.0 cmd/postgres-operator/main.go, internal/controller/postgrescluster/controller.go; v6.0.3 cmd/postgres-operator/main.go, internal/controller/postgrescluster/controller.go
        apis:
          - postgres-operator.crunchydata.com/v1beta1/PGAdmin
          - postgres-operator.crunchydata.com/v1beta1/PGUpgrade
          - postgres-operator.crunchydata.com/v1beta1/PostgresCluster
          - batch/v1/CronJob
          - policy/v1/PodDisruptionBudget
