operator: Flux source-controller
upstream:
  repository: fluxcd/source-controller
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go, internal/controller/*.go, internal/controllers/*.go]
  manifests: [config/default]
images:
  - name: flux-source-controller
    repositories: [fluxcd/source-controller, bitnami/fluxcd-source-controller, bitnamilegacy/fluxcd-source-controller]
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.9.1
    needs:
      - releases: 0.19.2 to 0.21
        source: >-
          v0.19.2 controllers/bucket_controller.go, controllers/gitrepository_controller.go,
          controllers/helmchart_controller.go, controllers/helmrepository_controller.go; v0.21.2
          controllers/bucket_controller.go, controllers/gitrepository_controller.go,
          controllers/helmchart_controller.go, controllers/helmrepository_controller.go
        apis:
          - source.toolkit.fluxcd.io/v1beta1/Bucket
          - source.toolkit.fluxcd.io/v1beta1/GitRepository
          - source.toolkit.fluxcd.io/v1beta1/HelmChart
          - source.toolkit.fluxcd.io/v1beta1/HelmRepository
      - releases: 0.22.0 to 0.36
        source: v0.22.0 controllers/gitrepository_controller.go; v0.36.1 controllers/gitrepository_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/GitRepository]
      - releases: 1.0.0 to 1.9.1
        source: >-
          v1.0.0 internal/controller/gitrepository_controller.go; v1.9.1 internal/controller/gitrepository_controller.go
        apis: [source.toolkit.fluxcd.io/v1/GitRepository]
      - releases: 0.22.0 to 1.2
        source: >-
          v0.22.0 controllers/helmchart_controller.go, controllers/helmrepository_controller.go; v1.2.5
          internal/controller/helmchart_controller.go, internal/controller/helmrepository_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/HelmChart, source.toolkit.fluxcd.io/v1beta2/HelmRepository]
      - releases: 1.3.0 to 1.9.1
        source: >-
          v1.3.0 internal/controller/helmchart_controller.go, internal/controller/helmrepository_controller.go; v1.9.1
          internal/controller/helmchart_controller.go, internal/controller/helmrepository_controller.go
        apis: [source.toolkit.fluxcd.io/v1/HelmChart, source.toolkit.fluxcd.io/v1/HelmRepository]
      - releases: 0.22.0 to 1.3
        source: v0.22.0 controllers/bucket_controller.go; v1.3.0 internal/controller/bucket_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/Bucket]
      - releases: 1.4.0 to 1.9.1
        source: v1.4.0 internal/controller/bucket_controller.go; v1.9.1 internal/controller/bucket_controller.go
        apis: [source.toolkit.fluxcd.io/v1/Bucket]
      - releases: 0.26.0 to 1.5
        source: v0.26.0 controllers/ocirepository_controller.go; v1.5.0 internal/controller/ocirepository_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/OCIRepository]
      - releases: 1.6.0 to 1.9.1
        source: >-
          v1.6.0 internal/controller/ocirepository_controller.go; v1.9.1 internal/controller/ocirepository_controller.go
        apis: [source.toolkit.fluxcd.io/v1/OCIRepository]
    optional:
      - releases: 1.7.0 to 1.9.1
        source: v1.7.0 main.go; v1.9.1 main.go
        kinds: [source.toolkit.fluxcd.io/ExternalArtifact]
        why: It ships this CRD for other controllers and does not watch it.
