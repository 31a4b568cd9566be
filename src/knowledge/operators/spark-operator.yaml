operator: Kubeflow Spark Operator
upstream:
  repository: kubeflow/spark-operator
  tags: 'v(?:1beta2-)?(\d+)\.(\d+)\.(\d+)(?:-3\.\d+\.\d+)?'
  crds: [config/crd/bases/*.yaml, charts/spark-operator-chart/crds/*.yaml]
  setUp: [main.go, cmd/operator/controller/*.go, internal/controller/*.go, pkg/controller/*/controller.go]
  manifests: [charts/spark-operator-chart]
images:
  # Before 2.0 a tag also names the API version and the release of Spark, as in v1beta2-1.6.2-3.5.0.
  - name: spark-operator
    repositories:
      - kubeflow/spark-operator
      - spark-operator/controller
      - googlecloudplatform/spark-operator
      - spark-operator/spark-operator
    tagPrefixes: [v1beta2-]
    tagSuffixes: ["-3.*"]
    readUpTo: 2.5.2
    needs:
      - releases: 1.2.2 to 1.6
        source: >-
          v1beta2-1.2.2-3.0.0 pkg/controller/sparkapplication/controller.go; v1beta2-1.6.2-3.5.0
          pkg/controller/sparkapplication/controller.go
        apis: [sparkoperator.k8s.io/v1beta2/SparkApplication]
      # Start-up waits for this cache, but the other controller may be at work by then.
      - releases: 1.2.2 to 1.6
        source: >-
          v1beta2-1.2.2-3.0.0 pkg/controller/scheduledsparkapplication/controller.go; v1beta2-1.6.2-3.5.0
          pkg/controller/scheduledsparkapplication/controller.go
        confirmed: false
        apis: [sparkoperator.k8s.io/v1beta2/ScheduledSparkApplication]
      # The same image runs the webhook.
      - releases: 2.0.0 to 2.5.2
        source: v2.0.0 cmd/operator/controller/start.go; v2.5.2 cmd/operator/controller/start.go
        when: [{ word: [controller] }]
        apis: [sparkoperator.k8s.io/v1beta2/ScheduledSparkApplication, sparkoperator.k8s.io/v1beta2/SparkApplication]
      - releases: 2.3.0 to 2.5.2
        source: v2.3.0 cmd/operator/controller/start.go; v2.5.2 cmd/operator/controller/start.go
        when: [{ word: [controller] }]
        apis: [sparkoperator.k8s.io/v1alpha1/SparkConnect]
