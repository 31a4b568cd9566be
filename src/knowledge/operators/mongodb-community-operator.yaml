operator: MongoDB Community Operator
upstream:
  repository: mongodb/mongodb-kubernetes-operator
  crds: ["config/crd/bases/*.yaml"]
  setUp: [cmd/manager/main.go, controllers/replica_set_controller.go]
  manifests: [config/manager/manager.yaml]
images:
  - name: mongodb-community-operator
    repositories: [mongodb/mongodb-kubernetes-operator]
    readUpTo: 0.13.0
    needs:
      - releases: 0.7.2 to 0.13.0
        source: v0.7.2 cmd/manager/main.go, controllers/replica_set_controller.go; v0.13.0 cmd/manager/main.go, controllers/replica_set_controller.go
        apis: [mongodbcommunity.mongodb.com/v1/MongoDBCommunity]
