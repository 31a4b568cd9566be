operator: Flagger
upstream:
  repository: fluxcd/flagger
  crds: [artifacts/flagger/crd.yaml]
  setUp: [cmd/flagger/main.go]
  manifests: [charts/flagger]
images:
  - name: flagger
    repositories: [fluxcd/flagger]
    readUpTo: 1.44.0
    needs:
      - releases: 1.16.1 to 1.44.0
        source: v1.16.1 cmd/flagger/main.go; v1.44.0 cmd/flagger/main.go
        apis: [flagger.app/v1beta1/AlertProvider, flagger.app/v1beta1/Canary, flagger.app/v1beta1/MetricTemplate]
