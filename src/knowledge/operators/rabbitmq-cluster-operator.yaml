operator: RabbitMQ Cluster Operator
upstream:
  repository: rabbitmq/cluster-operator
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, cmd/main.go, controllers/*controller.go, internal/controller/*controller.go]
  manifests: [config/installation]
  placeholders: [rabbitmqoperator/cluster-operator-dev*]
images:
  - name: rabbitmq-cluster-operator
    repositories:
      - rabbitmqoperator/cluster-operator
      - rabbitmq/cluster-operator
      - bitnami/rabbitmq-cluster-operator
      - bitnamilegacy/rabbitmq-cluster-operator
    tagSuffixes: ["-debian-*"]
    readUpTo: 2.22.3
    needs:
      - releases: 1.10.0 to 2.22.3
        source: >-
          v1.10.0 controllers/rabbitmqcluster_controller.go; v2.22.3 internal/controller/rabbitmqcluster_controller.go
        apis: [rabbitmq.com/v1beta1/RabbitmqCluster]
