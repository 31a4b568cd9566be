operator: LeaderWorkerSet
upstream:
  repository: kubernetes-sigs/lws
  crds: ["config/crd/bases/*.yaml"]
  setUp: [cmd/main.go, "pkg/controllers/*.go"]
  manifests: [config/default]
  placeholders: ["*/k8s-staging-lws/lws:*"]
images:
  - name: leaderworkerset
    repositories: [lws/lws]
    readUpTo: 0.10.0
    needs:
      - releases: 0.1.0 to 0.10.0
        source: v0.1.0 cmd/main.go; v0.10.0 cmd/main.go
        apis: [leaderworkerset.x-k8s.io/v1/LeaderWorkerSet]
      - releases: 0.9.0 to 0.10.0
        source: v0.9.0 cmd/main.go, pkg/controllers/disaggregatedset/disaggregatedset_controller.go; v0.10.0 cmd/main.go, pkg/controllers/disaggregatedset/disaggregatedset_controller.go
        apis: [disaggregatedset.x-k8s.io/v1/DisaggregatedSet]
      - releases: 0.10.0
        source: v0.10.0 cmd/main.go, pkg/controllers/disaggregatedset/disaggregatedset_controller.go
        apis: [disaggregatedset.x-k8s.io/v1/DisaggregatedSetRoleScaler]
