operator: JobSet
upstream:
  repository: kubernetes-sigs/jobset
  crds: ["config/*crd/bases/*.yaml"]
  setUp: [main.go, "pkg/controllers/*.go"]
  manifests: [config/default]
  placeholders: ["*/k8s-staging-jobset/jobset:*"]
images:
  - name: jobset
    repositories: [jobset/jobset]
    readUpTo: 0.12.0
    needs:
      - releases: 0.1.0 to 0.1
        source: v0.1.0 main.go, pkg/controllers/jobset_controller.go; v0.1.3 main.go, pkg/controllers/jobset_controller.go
        apis: [jobset.x-k8s.io/v1alpha1/JobSet]
      - releases: 0.2.0 to 0.12.0
        source: v0.2.0 main.go, pkg/controllers/jobset_controller.go; v0.12.0 main.go, pkg/controllers/jobset_controller.go
        apis: [jobset.x-k8s.io/v1alpha2/JobSet]
    optional:
      - releases: 0.7.0 to 0.7
        source: v0.7.0 main.go; v0.7.3 main.go
        kinds: [jobset.x-k8s.io/Configuration]
        why: It is the type of the config file, and nothing watches it.
