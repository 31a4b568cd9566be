operator: Flux image-automation-controller
upstream:
  repository: fluxcd/image-automation-controller
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go, internal/controller/*.go, internal/controllers/*.go]
  # ImagePolicy shares this group, but its CRD comes with image-reflector-controller.
  foreignGroups: [image.toolkit.fluxcd.io]
  manifests: [config/default]
images:
  - name: flux-image-automation-controller
    repositories:
      - fluxcd/image-automation-controller
      - bitnami/fluxcd-image-automation-controller
      - bitnamilegacy/fluxcd-image-automation-controller
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.2.1
    needs:
      - releases: 0.18.0 to 0.37
        source: >-
          v0.18.0 controllers/imageupdateautomation_controller.go; v0.37.1
          internal/controller/imageupdateautomation_controller.go
        apis: [image.toolkit.fluxcd.io/v1beta1/ImageUpdateAutomation]
      - releases: 0.38.0 to 0.41
        source: >-
          v0.38.0 internal/controller/imageupdateautomation_controller.go; v0.41.2
          internal/controller/imageupdateautomation_controller.go
        apis: [image.toolkit.fluxcd.io/v1beta2/ImageUpdateAutomation]
      - releases: 0.18.0 to 0.29
        source: >-
          v0.18.0 controllers/imageupdateautomation_controller.go; v0.29.0
          controllers/imageupdateautomation_controller.go
        apis: [image.toolkit.fluxcd.io/v1beta1/ImagePolicy]
      - releases: 0.30.0 to 0.41
        source: >-
          v0.30.0 controllers/imageupdateautomation_controller.go; v0.41.2
          internal/controller/imageupdateautomation_controller.go
        apis: [image.toolkit.fluxcd.io/v1beta2/ImagePolicy]
      - releases: 1.0.0 to 1.2.1
        source: >-
          v1.0.0 internal/controller/imageupdateautomation_controller.go; v1.2.1
          internal/controller/imageupdateautomation_controller.go
        apis: [image.toolkit.fluxcd.io/v1/ImagePolicy, image.toolkit.fluxcd.io/v1/ImageUpdateAutomation]
      - releases: 0.18.0 to 0.20
        source: >-
          v0.18.0 controllers/imageupdateautomation_controller.go; v0.20.1
          controllers/imageupdateautomation_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta1/GitRepository]
      - releases: 0.21.0 to 0.31
        source: >-
          v0.21.0 controllers/imageupdateautomation_controller.go; v0.31.0
          controllers/imageupdateautomation_controller.go
        apis: [source.toolkit.fluxcd.io/v1beta2/GitRepository]
      - releases: 0.32.0 to 1.2.1
        source: >-
          v0.32.0 internal/controllers/imageupdateautomation_controller.go; v1.2.1
          internal/controller/imageupdateautomation_controller.go
        apis: [source.toolkit.fluxcd.io/v1/GitRepository]
