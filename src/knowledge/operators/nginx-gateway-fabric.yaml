operator: NGINX Gateway Fabric
upstream:
  repository: nginx/nginx-gateway-fabric
  crds: [config/crd/bases/*.yaml, deploy/manifests/crds/*.yaml, deploy/helm-chart/crds/*.yaml]
  setUp: [internal/manager/manager.go, internal/mode/static/manager.go, internal/controller/manager.go]
  setUpLines: 'objectType:|requireCRDCheck:|^if cfg\.\w+.*\{$|"\S+/v\d+((alpha|beta)\d+)?"$'
  manifests:
    - charts/nginx-gateway-fabric
    - deploy/helm-chart
    - deploy/manifests/deployment.yaml
    - deploy/manifests/nginx-gateway.yaml
images:
  - name: nginx-gateway-fabric
    repositories: [nginx/nginx-gateway-fabric, nginxinc/nginx-gateway-fabric, nginxinc/nginx-kubernetes-gateway]
    tagSuffixes: [-ubi]
    readUpTo: 2.6.7
    # The same image runs as an init container and as a sidecar of NGINX.
    unless: [{ word: [copy, endpoint-picker, generate-certs, initialize, provisioner-mode, sleep] }]
    needs:
      - releases: 0.1.0 to 1.0
        source: v0.1.0 internal/manager/manager.go; v1.0.0 internal/mode/static/manager.go
        apis:
          - gateway.networking.k8s.io/v1beta1/Gateway
          - gateway.networking.k8s.io/v1beta1/GatewayClass
          - gateway.networking.k8s.io/v1beta1/HTTPRoute
      - releases: 1.1.0 to 2.6.7
        source: v1.1.0 internal/mode/static/manager.go; v2.6.7 internal/controller/manager.go
        apis:
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.networking.k8s.io/v1/HTTPRoute
      - releases: 0.2.0 to 2.6.7
        source: v0.2.0 internal/manager/manager.go; v2.6.7 internal/controller/manager.go
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 0.4.0 to 2.4
        source: v0.4.0 internal/manager/manager.go; v2.4.2 internal/controller/manager.go
        apis: [gateway.networking.k8s.io/v1beta1/ReferenceGrant]
      - releases: 1.3.0 to 2.6.7
        source: v1.3.0 internal/mode/static/manager.go; v2.6.7 internal/controller/manager.go
        apis: [gateway.networking.k8s.io/v1/GRPCRoute, gateway.nginx.org/v1alpha1/ClientSettingsPolicy]
      - releases: 1.3.0 to 1.6
        source: v1.3.0 internal/mode/static/manager.go; v1.6.2 internal/mode/static/manager.go
        apis: [gateway.nginx.org/v1alpha1/NginxProxy]
      - releases: 2.0.0 to 2.6.7
        source: v2.0.0 internal/controller/manager.go; v2.6.7 internal/controller/manager.go
        apis: [gateway.nginx.org/v1alpha2/NginxProxy]
      - releases: 1.3.0 to 1.5
        source: v1.3.0 internal/mode/static/manager.go; v1.5.1 internal/mode/static/manager.go
        apis: [gateway.nginx.org/v1alpha1/ObservabilityPolicy]
      - releases: 1.6.0 to 2.6.7
        source: v1.6.0 internal/mode/static/manager.go; v2.6.7 internal/controller/manager.go
        apis: [gateway.nginx.org/v1alpha2/ObservabilityPolicy, gateway.nginx.org/v1alpha1/UpstreamSettingsPolicy]
      - releases: "2.3"
        source: v2.3.0 internal/controller/manager.go
        apis: [gateway.networking.k8s.io/v1/BackendTLSPolicy]
      - releases: 2.4.0 to 2.6.7
        source: v2.4.0 internal/controller/manager.go; v2.6.7 internal/controller/manager.go
        apis:
          - gateway.nginx.org/v1alpha1/AuthenticationFilter
          - gateway.nginx.org/v1alpha1/ProxySettingsPolicy
          - gateway.nginx.org/v1alpha1/RateLimitPolicy
      - releases: 2.6.0 to 2.6.7
        source: v2.6.0 internal/controller/manager.go; v2.6.7 internal/controller/manager.go
        apis: [gateway.nginx.org/v1alpha1/WAFPolicy]
      - releases: 0.6.0 to 2.6.7
        source: v0.6.0 internal/mode/static/manager.go; v2.6.7 internal/controller/manager.go
        when: [{ flag: config, is: ["*"] }]
        apis: [gateway.nginx.org/v1alpha1/NginxGateway]
      - releases: "1.2"
        source: v1.2.0 internal/mode/static/manager.go
        when: [{ flag: gateway-api-experimental-features }]
        apis: [gateway.networking.k8s.io/v1alpha2/BackendTLSPolicy]
      - releases: 1.3.0 to 2.2
        source: v1.3.0 internal/mode/static/manager.go; v2.2.2 internal/controller/manager.go
        when: [{ flag: gateway-api-experimental-features }]
        apis: [gateway.networking.k8s.io/v1alpha3/BackendTLSPolicy]
      - releases: 1.4.0 to 2.3
        source: v1.4.0 internal/mode/static/manager.go; v2.3.0 internal/controller/manager.go
        when: [{ flag: gateway-api-experimental-features }]
        apis: [gateway.networking.k8s.io/v1alpha2/TLSRoute]
      - releases: 1.5.0 to 2.6.7
        source: v1.5.0 internal/mode/static/manager.go; v2.6.7 internal/controller/manager.go
        when: [{ flag: snippets-filters }]
        apis: [gateway.nginx.org/v1alpha1/SnippetsFilter]
      - releases: 2.4.0 to 2.6.7
        source: v2.4.0 internal/controller/manager.go; v2.6.7 internal/controller/manager.go
        when: [{ flag: snippets }]
        apis: [gateway.nginx.org/v1alpha1/SnippetsFilter, gateway.nginx.org/v1alpha1/SnippetsPolicy]
      - releases: 2.2.0 to 2.6.7
        source: v2.2.0 internal/controller/manager.go; v2.6.7 internal/controller/manager.go
        when: [{ flag: gateway-api-inference-extension }]
        apis: [inference.networking.k8s.io/v1/InferencePool]
    optional:
      - releases: "0.1"
        source: v0.1.0 internal/manager/manager.go
        kinds: [gateway.nginx.org/GatewayConfig]
        why: No controller for it is started.
      - releases: 2.4.0 to 2.6.7
        source: v2.4.0 internal/controller/manager.go; v2.6.7 internal/controller/manager.go
        kinds:
          - gateway.networking.k8s.io/BackendTLSPolicy
          - gateway.networking.k8s.io/ListenerSet
          - gateway.networking.k8s.io/TCPRoute
          - gateway.networking.k8s.io/TLSRoute
          - gateway.networking.k8s.io/UDPRoute
        why: It asks discovery first.
      - releases: 2.5.0 to 2.6.7
        source: v2.5.0 internal/controller/manager.go; v2.6.7 internal/controller/manager.go
        kinds: [gateway.networking.k8s.io/ReferenceGrant]
        why: It watches v1 if discovery lists that, and v1beta1 otherwise.
