operator: CassKop
upstream:
  repository: cscetbon/casskop
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*controller.go]
  manifests: [charts/casskop, helm/cassandra-operator]
images:
  - name: casskop
    repositories: [cscetbon/casskop]
    readUpTo: 2.3.4
    needs:
      - releases: 2.1.1 to 2.3.4
        source: 2.1.1 main.go; 2.3.4 main.go
        apis: [db.orange.com/v2/CassandraBackup, db.orange.com/v2/CassandraCluster, db.orange.com/v2/CassandraRestore]
