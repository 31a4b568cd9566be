operator: Flux notification-controller
upstream:
  repository: fluxcd/notification-controller
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go, internal/controller/*.go, internal/controllers/*.go]
  manifests: [config/default]
images:
  - name: flux-notification-controller
    repositories:
      - fluxcd/notification-controller
      - bitnami/fluxcd-notification-controller
      - bitnamilegacy/fluxcd-notification-controller
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.9.3
    needs:
      - releases: 0.19.0 to 0.29
        source: >-
          v0.19.0 controllers/alert_controller.go, controllers/provider_controller.go,
          controllers/receiver_controller.go; v0.29.1 controllers/alert_controller.go,
          controllers/provider_controller.go, controllers/receiver_controller.go
        apis:
          - notification.toolkit.fluxcd.io/v1beta1/Alert
          - notification.toolkit.fluxcd.io/v1beta1/Provider
          - notification.toolkit.fluxcd.io/v1beta1/Receiver
      - releases: 0.30.0 to 1.1
        source: >-
          v0.30.0 controllers/alert_controller.go, controllers/provider_controller.go; v1.1.0
          internal/controller/alert_controller.go, internal/controller/provider_controller.go
        apis: [notification.toolkit.fluxcd.io/v1beta2/Alert, notification.toolkit.fluxcd.io/v1beta2/Provider]
      - releases: 1.2.0 to 1.9.3
        source: >-
          v1.2.0 internal/controller/alert_controller.go, internal/controller/provider_controller.go; v1.9.3
          internal/controller/alert_controller.go, internal/controller/provider_controller.go
        apis: [notification.toolkit.fluxcd.io/v1beta3/Alert, notification.toolkit.fluxcd.io/v1beta3/Provider]
      - releases: 0.30.0 to 0.33
        source: v0.30.0 controllers/receiver_controller.go; v0.33.0 controllers/receiver_controller.go
        apis: [notification.toolkit.fluxcd.io/v1beta2/Receiver]
      - releases: 1.0.0 to 1.9.3
        source: v1.0.0 internal/controller/receiver_controller.go; v1.9.3 internal/controller/receiver_controller.go
        apis: [notification.toolkit.fluxcd.io/v1/Receiver]
