operator: Envoy Gateway
upstream:
  repository: envoyproxy/gateway
  crds:
    - charts/gateway-helm/crds/generated/*.yaml
    - charts/gateway-helm/charts/crds/crds/generated/*.yaml
    - internal/provider/kubernetes/config/crd/bases/*.yaml
  setUp: [internal/provider/kubernetes/controller.go]
  setUpLines: 'source\.Kind[({]|CRDExists(, err)? :?=|checkCRD\(|add\w+Indexers\(|gateway-api/apis'
  manifests: [charts/gateway-helm, internal/provider/kubernetes/config/default]
  values: ["global.images.envoyGateway.image=docker.io/envoyproxy/gateway:latest"]
  placeholders: ["envoyproxy/gateway-dev:*", "${ImageRepository}:*"]
images:
  - name: envoy-gateway
    repositories: [envoyproxy/gateway, bitnami/envoy-gateway, bitnamilegacy/envoy-gateway]
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.9.0
    # The same image makes certificates, and runs as the shutdown manager beside each proxy.
    unless: [{ word: [certgen, envoy, shutdown-manager] }]
    needs:
      - releases: 0.2.0 to 0.5
        source: >-
          v0.2.0 internal/provider/kubernetes/gateway.go, internal/provider/kubernetes/gatewayclass.go,
          internal/provider/kubernetes/httproute.go; v0.5.0 internal/provider/kubernetes/controller.go
        apis:
          - gateway.networking.k8s.io/v1beta1/Gateway
          - gateway.networking.k8s.io/v1beta1/GatewayClass
          - gateway.networking.k8s.io/v1beta1/HTTPRoute
          - gateway.networking.k8s.io/v1alpha2/ReferenceGrant
      - releases: 0.6.0 to 1.9.0
        source: v0.6.0 internal/provider/kubernetes/controller.go; v1.9.0 internal/provider/kubernetes/controller.go
        apis:
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.networking.k8s.io/v1/HTTPRoute
          - gateway.networking.k8s.io/v1beta1/ReferenceGrant
      - releases: 0.2.0 to 1.1
        source: v0.2.0 internal/provider/kubernetes/tlsroute.go; v1.1.4 internal/provider/kubernetes/controller.go
        apis: [gateway.networking.k8s.io/v1alpha2/TLSRoute]
      - releases: 0.3.0 to 1.1
        source: v0.3.0 internal/provider/kubernetes/controller.go; v1.1.4 internal/provider/kubernetes/controller.go
        apis: [gateway.networking.k8s.io/v1alpha2/TCPRoute, gateway.networking.k8s.io/v1alpha2/UDPRoute]
      - releases: 0.3.0 to 1.0
        source: v0.3.0 internal/provider/kubernetes/controller.go; v1.0.2 internal/provider/kubernetes/controller.go
        apis: [gateway.networking.k8s.io/v1alpha2/GRPCRoute]
      - releases: 0.3.0 to 0.5
        source: v0.3.0 internal/provider/kubernetes/controller.go; v0.5.0 internal/provider/kubernetes/controller.go
        apis:
          - config.gateway.envoyproxy.io/v1alpha1/EnvoyProxy
          - gateway.envoyproxy.io/v1alpha1/AuthenticationFilter
          - gateway.envoyproxy.io/v1alpha1/RateLimitFilter
      - releases: 0.5.0 to 1.9.0
        source: v0.5.0 internal/provider/kubernetes/controller.go; v1.9.0 internal/provider/kubernetes/controller.go
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 0.6.0 to 1.1
        source: v0.6.0 internal/provider/kubernetes/controller.go; v1.1.4 internal/provider/kubernetes/controller.go
        apis:
          - gateway.envoyproxy.io/v1alpha1/BackendTrafficPolicy
          - gateway.envoyproxy.io/v1alpha1/ClientTrafficPolicy
          - gateway.envoyproxy.io/v1alpha1/EnvoyProxy
          - gateway.envoyproxy.io/v1alpha1/SecurityPolicy
      - releases: "1.0"
        source: v1.0.0 internal/provider/kubernetes/controller.go; v1.0.2 internal/provider/kubernetes/controller.go
        apis: [gateway.networking.k8s.io/v1alpha2/BackendTLSPolicy]
      - releases: "1.1"
        source: v1.1.0 internal/provider/kubernetes/controller.go; v1.1.4 internal/provider/kubernetes/controller.go
        apis:
          - gateway.networking.k8s.io/v1/GRPCRoute
          - gateway.networking.k8s.io/v1alpha3/BackendTLSPolicy
          - gateway.envoyproxy.io/v1alpha1/EnvoyExtensionPolicy
      # Only this minor release watches these kinds without asking discovery.
      - releases: "1.8"
        source: v1.8.0 internal/provider/kubernetes/controller.go; v1.8.3 internal/provider/kubernetes/controller.go
        apis:
          - gateway.networking.k8s.io/v1/BackendTLSPolicy
          - gateway.networking.k8s.io/v1/GRPCRoute
          - gateway.networking.k8s.io/v1/ListenerSet
          - gateway.networking.k8s.io/v1/TLSRoute
    optional:
      - releases: "0.2"
        source: v0.2.0 internal/provider/kubernetes/kubernetes.go
        kinds: [config.gateway.envoyproxy.io/EnvoyProxy]
        why: It does not watch this kind yet.
      - releases: 0.5.0 to 1.1
        source: v0.5.0 internal/provider/kubernetes/controller.go; v1.1.4 internal/provider/kubernetes/controller.go
        kinds: [gateway.envoyproxy.io/Backend, gateway.envoyproxy.io/EnvoyPatchPolicy]
        why: The config file switches these kinds on, and they are off by default.
      - releases: 1.2.0 to 1.9.0
        source: v1.2.0 internal/provider/kubernetes/controller.go; v1.9.0 internal/provider/kubernetes/controller.go
        kinds:
          - gateway.envoyproxy.io/*
          - gateway.networking.k8s.io/TCPRoute
          - gateway.networking.k8s.io/UDPRoute
          - gateway.networking.x-k8s.io/*
        why: It asks discovery first.
      - releases: 1.2.0 to 1.7
        source: v1.2.0 internal/provider/kubernetes/controller.go; v1.7.5 internal/provider/kubernetes/controller.go
        kinds:
          - gateway.networking.k8s.io/BackendTLSPolicy
          - gateway.networking.k8s.io/GRPCRoute
          - gateway.networking.k8s.io/TLSRoute
        why: It asks discovery first.
      - releases: 1.9.0
        source: v1.9.0 internal/provider/kubernetes/controller.go
        kinds:
          - gateway.networking.k8s.io/BackendTLSPolicy
          - gateway.networking.k8s.io/GRPCRoute
          - gateway.networking.k8s.io/ListenerSet
          - gateway.networking.k8s.io/TLSRoute
        why: It asks discovery first.
