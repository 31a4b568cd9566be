operator: Percona Operator for MongoDB
upstream:
  repository: percona/percona-server-mongodb-operator
  crds: [deploy/crd.yaml]
  setUp: [cmd/manager/main.go, "pkg/controller/*_controller.go", "pkg/controller/add_*.go"]
  manifests: [deploy/operator.yaml]
images:
  # The database pods run this image in an init container.
  - name: percona-mongodb-operator
    repositories: [percona/percona-server-mongodb-operator]
    readUpTo: 1.22.0
    unless: [{ word: ["*init-entrypoint.sh"] }]
    needs:
      - releases: 1.11.0 to 1.22.0
        source: v1.11.0 cmd/manager/main.go, pkg/controller/perconaservermongodb/psmdb_controller.go; v1.22.0 cmd/manager/main.go, pkg/controller/perconaservermongodb/psmdb_controller.go
        apis:
          - psmdb.percona.com/v1/PerconaServerMongoDB
          - psmdb.percona.com/v1/PerconaServerMongoDBBackup
          - psmdb.percona.com/v1/PerconaServerMongoDBRestore
