operator: Flux image-reflector-controller
upstream:
  repository: fluxcd/image-reflector-controller
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go, internal/controller/*.go, internal/controllers/*.go]
  manifests: [config/default]
images:
  - name: flux-image-reflector-controller
    repositories:
      - fluxcd/image-reflector-controller
      - bitnami/fluxcd-image-reflector-controller
      - bitnamilegacy/fluxcd-image-reflector-controller
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.2.0
    needs:
      - releases: 0.14.0 to 0.24
        source: >-
          v0.14.0 controllers/imagepolicy_controller.go, controllers/imagerepository_controller.go; v0.24.0
          controllers/imagepolicy_controller.go, controllers/imagerepository_controller.go
        apis: [image.toolkit.fluxcd.io/v1beta1/ImagePolicy, image.toolkit.fluxcd.io/v1beta1/ImageRepository]
      - releases: 0.25.0 to 0.35
        source: >-
          v0.25.0 controllers/imagepolicy_controller.go, controllers/imagerepository_controller.go; v0.35.2
          internal/controller/imagepolicy_controller.go, internal/controller/imagerepository_controller.go
        apis: [image.toolkit.fluxcd.io/v1beta2/ImagePolicy, image.toolkit.fluxcd.io/v1beta2/ImageRepository]
      - releases: 1.0.0 to 1.2.0
        source: >-
          v1.0.0 internal/controller/imagepolicy_controller.go, internal/controller/imagerepository_controller.go;
          v1.2.0 internal/controller/imagepolicy_controller.go, internal/controller/imagerepository_controller.go
        apis: [image.toolkit.fluxcd.io/v1/ImagePolicy, image.toolkit.fluxcd.io/v1/ImageRepository]
