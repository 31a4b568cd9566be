operator: Flux helm-controller
upstream:
  repository: fluxcd/helm-controller
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go, internal/controller/*.go, internal/controllers/*.go]
  manifests: [config/default]
images:
  - name: flux-helm-controller
    repositories: [fluxcd/helm-controller, bitnami/fluxcd-helm-controller, bitnamilegacy/fluxcd-helm-controller]
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.6.3
    needs:
      - releases: 0.14.1 to 0.36
        source: v0.14.1 controllers/helmrelease_controller.go; v0.36.2 internal/controller/helmrelease_controller.go
        apis: [helm.toolkit.fluxcd.io/v2beta1/HelmRelease]
      - releases: "0.37"
        source: >-
          v0.37.0 internal/controller/helmrelease_controller.go; v0.37.4 internal/controller/helmrelease_controller.go
        apis: [helm.toolkit.fluxcd.io/v2beta2/HelmRelease]
      - releases: 1.0.0 to 1.6.3
        source: >-
          v1.0.0 internal/controller/helmrelease_controller.go; v1.6.3 internal/controller/helmrelease_controller.go,
          internal/controller/helmrelease_manager.go
        apis: [helm.toolkit.fluxcd.io/v2/HelmRelease, source.toolkit.fluxcd.io/v1/HelmChart]
      - releases: 0.14.1 to 0.17
        source: v0.14.1 controllers/helmrelease_controller.go; v0.17.2 controllers/helmrelease_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta1/HelmChart]
      - releases: 0.18.0 to 0.37
        source: v0.18.0 controllers/helmrelease_controller.go; v0.37.4 internal/controller/helmrelease_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/HelmChart]
      - releases: 1.0.0 to 1.2
        source: >-
          v1.0.0 internal/controller/helmrelease_controller.go; v1.2.0 internal/controller/helmrelease_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/OCIRepository]
      - releases: 1.3.0 to 1.6.3
        source: >-
          v1.3.0 internal/controller/helmrelease_controller.go; v1.6.3 internal/controller/helmrelease_controller.go,
          internal/controller/helmrelease_manager.go
        apis: [source.toolkit.fluxcd.io/v1/OCIRepository]
      - releases: 1.4.0 to 1.6.3
        source: >-
          v1.4.0 main.go, internal/features/features.go, internal/controller/helmrelease_manager.go; v1.6.3 main.go,
          internal/features/features.go, internal/controller/helmrelease_manager.go
        when: [{ flag: feature-gates, is: ["*ExternalArtifact=true*"] }]
        apis: [source.toolkit.fluxcd.io/v1/ExternalArtifact]
