operator: Jaeger Operator
upstream:
  repository: jaegertracing/jaeger-operator
  crds: ["config/crd/bases/*.yaml"]
  setUp: ["controllers/*.go", "pkg/cmd/start/*.go"]
  manifests: [config/default]
  placeholders: ["controller:latest", "*/jaeger-operator:*"]
images:
  - name: jaeger-operator
    repositories: [jaegertracing/jaeger-operator]
    readUpTo: 1.65.0
    when: [{ word: [start] }]
    needs:
      - releases: 1.29.1 to 1.65.0
        source: v1.29.1 pkg/cmd/start/bootstrap.go; v1.65.0 pkg/cmd/start/bootstrap.go
        apis: [jaegertracing.io/v1/Jaeger]
      # It does not watch the kind, but lists it for each instance before it writes the Deployments.
      - releases: 1.29.1 to 1.33
        source: v1.29.1 pkg/controller/jaeger/cronjob.go, pkg/controller/jaeger/jaeger_controller.go
        confirmed: false
        apis: [batch/v1beta1/CronJob]
    optional:
      - releases: 1.32.0 to 1.65.0
        source: v1.32.0 controllers/elasticsearch/elasticsearch_controller.go
        kinds: [logging.openshift.io/Elasticsearch]
        why: It asks discovery first.
