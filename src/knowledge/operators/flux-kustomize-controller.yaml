operator: Flux kustomize-controller
upstream:
  repository: fluxcd/kustomize-controller
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go, internal/controller/*.go, internal/controllers/*.go]
  manifests: [config/default]
images:
  - name: flux-kustomize-controller
    repositories:
      - fluxcd/kustomize-controller
      - bitnami/fluxcd-kustomize-controller
      - bitnamilegacy/fluxcd-kustomize-controller
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.9.4
    needs:
      - releases: 0.18.2 to 0.35
        source: v0.18.2 controllers/kustomization_controller.go; v0.35.1 controllers/kustomization_controller.go
        apis: [kustomize.toolkit.fluxcd.io/v1beta2/Kustomization]
      - releases: 1.0.0 to 1.9.4
        source: >-
          v1.0.0 internal/controller/kustomization_controller.go; v1.9.4
          internal/controller/kustomization_controller.go, internal/controller/kustomization_manager.go
        apis: [kustomize.toolkit.fluxcd.io/v1/Kustomization, source.toolkit.fluxcd.io/v1/GitRepository]
      - releases: 0.18.2 to 0.21
        source: v0.18.2 controllers/kustomization_controller.go; v0.21.1 controllers/kustomization_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta1/Bucket, source.toolkit.fluxcd.io/v1beta1/GitRepository]
      - releases: 0.22.0 to 0.35
        source: v0.22.0 controllers/kustomization_controller.go; v0.35.1 controllers/kustomization_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/GitRepository]
      - releases: 0.22.0 to 1.3
        source: v0.22.0 controllers/kustomization_controller.go; v1.3.0 internal/controller/kustomization_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/Bucket]
      - releases: 1.4.0 to 1.9.4
        source: >-
          v1.4.0 internal/controller/kustomization_controller.go; v1.9.4
          internal/controller/kustomization_controller.go, internal/controller/kustomization_manager.go
        apis: [source.toolkit.fluxcd.io/v1/Bucket]
      - releases: 0.27.0 to 1.5
        source: v0.27.0 controllers/kustomization_controller.go; v1.5.1 internal/controller/kustomization_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/OCIRepository]
      - releases: 1.6.0 to 1.9.4
        source: >-
          v1.6.0 internal/controller/kustomization_controller.go; v1.9.4
          internal/controller/kustomization_controller.go, internal/controller/kustomization_manager.go
        apis: [source.toolkit.fluxcd.io/v1/OCIRepository]
      - releases: 1.7.0 to 1.9.4
        source: >-
          v1.7.0 main.go, internal/features/features.go, internal/controller/kustomization_manager.go; v1.9.4 main.go,
          internal/features/features.go, internal/controller/kustomization_manager.go
        when: [{ flag: feature-gates, is: ["*ExternalArtifact=true*"] }]
        apis: [source.toolkit.fluxcd.io/v1/ExternalArtifact]
