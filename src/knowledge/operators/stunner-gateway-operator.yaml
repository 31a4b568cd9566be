operator: STUNner gateway operator
upstream:
  repository: l7mp/stunner-gateway-operator
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go, internal/controllers/*.go, internal/operator/operator.go]
  manifests: [config/default]
  placeholders: [controller, "controller:*"]
images:
  - name: stunner-gateway-operator
    repositories: [l7mp/stunner-gateway-operator]
    readUpTo: 1.2.1
    needs:
      - releases: 0.11.0 to 0.15
        source: >-
          v0.11.0 controllers/gateway_controller.go, controllers/gatewayclass_controller.go; v0.15.2
          internal/controllers/gateway.go
        apis: [gateway.networking.k8s.io/v1alpha2/Gateway, gateway.networking.k8s.io/v1alpha2/GatewayClass]
      - releases: "0.16"
        source: v0.16.0 internal/controllers/gateway.go
        apis: [gateway.networking.k8s.io/v1beta1/Gateway, gateway.networking.k8s.io/v1beta1/GatewayClass]
      - releases: 0.17.0 to 1.2.1
        source: v0.17.0 internal/controllers/gateway.go; v1.2.1 internal/controllers/gateway.go
        apis: [gateway.networking.k8s.io/v1/Gateway, gateway.networking.k8s.io/v1/GatewayClass]
      - releases: 0.11.0 to 1.1
        source: v0.11.0 controllers/udproute_controller.go; v1.1.1 internal/controllers/udproute.go
        apis: [gateway.networking.k8s.io/v1alpha2/UDPRoute]
      - releases: 0.11.0 to 0.16
        source: v0.11.0 controllers/gatewayconfig_controller.go; v0.16.0 internal/controllers/gatewayconfig.go
        apis: [stunner.l7mp.io/v1alpha1/GatewayConfig]
      - releases: 0.15.1 to 0.16
        source: >-
          v0.15.1 internal/controllers/dataplane.go, internal/controllers/udproute.go; v0.16.0
          internal/controllers/dataplane.go, internal/controllers/udproute.go
        apis: [stunner.l7mp.io/v1alpha1/Dataplane, stunner.l7mp.io/v1alpha1/StaticService]
      - releases: 0.17.0 to 1.2.1
        source: >-
          v0.17.0 internal/controllers/dataplane.go, internal/controllers/gatewayconfig.go,
          internal/controllers/udproute.go; v1.2.1 internal/controllers/dataplane.go,
          internal/controllers/gatewayconfig.go, internal/controllers/udproute.go
        apis:
          - stunner.l7mp.io/v1/Dataplane
          - stunner.l7mp.io/v1/GatewayConfig
          - stunner.l7mp.io/v1/StaticService
          - stunner.l7mp.io/v1/UDPRoute
      # The program means to fall back to Endpoints if this watch fails. The flag is misspelled upstream.
      - releases: 0.19.0 to 1.2.1
        source: v0.19.0 internal/controllers/udproute.go; v1.2.1 internal/controllers/udproute.go
        unless: [{ flag: endpoint-discovery, is: ["false"] }, { flag: disable-endpontslice-controller }]
        confirmed: false
        apis: [discovery.k8s.io/v1/EndpointSlice]
    optional:
      - releases: 1.2.0 to 1.2.1
        source: v1.2.0 internal/controllers/udproute.go; v1.2.1 internal/controllers/udproute.go
        kinds: [gateway.networking.k8s.io/UDPRoute]
        why: It asks discovery first.
