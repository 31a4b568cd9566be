operator: MinIO Operator
upstream:
  repository: minio/operator
  crds: ["resources/base/crds/*.yaml"]
  setUp:
    - main.go
    - "cmd/operator/*.go"
    - pkg/controller/controller.go
    - "pkg/controller/*main-controller.go"
    - pkg/controller/job-controller.go
  manifests: [helm/operator]
images:
  - name: minio-operator
    repositories: [minio/operator]
    readUpTo: 7.1.1
    needs:
      # A tenant's log search runs from this image too.
      - releases: 4.3.9 to 4.5
        source: v4.3.9 main.go, pkg/controller/cluster/main-controller.go; v4.5.8 main.go, pkg/controller/cluster/main-controller.go
        unless: [{ word: ["*logsearchapi"] }]
        apis: [minio.min.io/v2/Tenant]
      # In 5.0 the console and the tenants' sidecars run from this image too.
      - releases: 5.0.0 to 7.1.1
        source: v5.0.0 pkg/controller/controller.go, pkg/controller/main-controller.go; v7.1.1 pkg/controller/controller.go, pkg/controller/main-controller.go
        when: [{ word: [controller] }]
        apis: [minio.min.io/v2/Tenant]
      - releases: 5.0.0 to 5.0.15
        source: v5.0.0 pkg/controller/controller.go, pkg/controller/main-controller.go; v5.0.15 pkg/controller/controller.go, pkg/controller/main-controller.go
        when: [{ word: [controller] }]
        apis: [sts.min.io/v1alpha1/PolicyBinding]
      - releases: 5.0.16 to 7.1.1
        source: v5.0.16 pkg/controller/controller.go, pkg/controller/main-controller.go; v7.1.1 pkg/controller/controller.go, pkg/controller/main-controller.go
        when: [{ word: [controller] }]
        apis: [sts.min.io/v1beta1/PolicyBinding]
      - releases: 5.0.14 to 5.0.17
        source: v5.0.14 pkg/controller/controller.go, pkg/controller/main-controller.go; v5.0.17 pkg/controller/controller.go, pkg/controller/main-controller.go
        when: [{ word: [controller] }]
        apis: [job.min.io/v1alpha1/MinIOJob]
      - releases: 6.0.0 to 6.0
        source: v6.0.0 pkg/controller/controller.go, pkg/controller/main-controller.go; v6.0.4 pkg/controller/controller.go, pkg/controller/main-controller.go
        when: [{ word: [controller] }]
        apis: [job.min.io/v1alpha1/MinIOJob]
    optional:
      - releases: 5.0.12 to 5.0.13
        source: v5.0.12 pkg/controller/controller.go, pkg/controller/main-controller.go; v5.0.13 pkg/controller/controller.go, pkg/controller/main-controller.go
        kinds: [job.min.io/MinIOJob]
        why: Start-up does not wait for its informer.
