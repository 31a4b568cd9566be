operator: CassKop (Orange)
upstream:
  repository: Orange-OpenSource/casskop
  tags: 'v(\d+)\.(\d+)\.(\d+)-release'
  crds: [config/crd/bases/*.yaml, deploy/crds/*crd.yaml, deploy/crds/db.*.yaml]
  setUp: [main.go, controllers/*controller.go, pkg/controller/*controller.go]
  manifests: [helm/cassandra-operator]
images:
  - name: casskop-orange
    repositories: [orangeopensource/casskop]
    tagSuffixes: [-release]
    readUpTo: 2.1.0
    needs:
      - releases: 0.3.2 to 2.0.1
        source: >-
          v0.3.2-release pkg/controller/cassandracluster/cassandracluster_controller.go; v2.0.1-release
          pkg/controller/cassandracluster/cassandracluster_controller.go
        apis: [db.orange.com/v1alpha1/CassandraCluster]
      - releases: 1.0.0 to 2.0.1
        source: >-
          v1.0.0-release pkg/controller/cassandrabackup/cassandrabackup_controller.go,
          pkg/controller/cassandrarestore/cassandrarestore_controller.go; v2.0.1-release
          pkg/controller/cassandrabackup/cassandrabackup_controller.go,
          pkg/controller/cassandrarestore/cassandrarestore_controller.go
        apis: [db.orange.com/v1alpha1/CassandraBackup, db.orange.com/v1alpha1/CassandraRestore]
      - releases: 2.0.2 to 2.1.0
        source: >-
          v2.0.2-release pkg/controller/cassandrabackup/cassandrabackup_controller.go,
          pkg/controller/cassandracluster/cassandracluster_controller.go,
          pkg/controller/cassandrarestore/cassandrarestore_controller.go; v2.1.0-release
          controllers/cassandrabackup/cassandrabackup_controller.go,
          controllers/cassandracluster/cassandracluster_controller.go,
          controllers/cassandrarestore/cassandrarestore_controller.go
        apis: [db.orange.com/v2/CassandraBackup, db.orange.com/v2/CassandraCluster, db.orange.com/v2/CassandraRestore]
