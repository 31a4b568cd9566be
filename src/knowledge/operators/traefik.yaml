# A provider loads nothing until all its informers have synced, although Traefik stays up. Any setting under a
# provider switches it on. Traefik ignores its variables once it has a flag, so each need is stated once for flags and
# once for variables.
operator: Traefik
upstream:
  repository: traefik/traefik
  crds: ["docs/content/reference/dynamic-configuration/traefik.*.yaml"]
  setUp:
    - "pkg/provider/kubernetes/*/client.go"
    - pkg/provider/kubernetes/crd/client-containous.go
    - pkg/config/static/static_config.go
  setUpLines: '\.Informer\(\)|experimentalChannel|ServerResources|Experimental\.K'
  manifests: [docs/content/reference/dynamic-configuration/kubernetes-gateway-traefik-lb-svc.yml]
  placeholders: ["traefik:v*"]
images:
  - name: traefik
    repositories: [library/traefik, traefik/traefik, rancher/mirrored-library-traefik]
    readUpTo: 3.7.9
    unless: [{ word: [healthcheck, version] }]
    # A config file takes the place of all flags and variables.
    overriddenBy:
      - { flag: configfile, is: ["*"] }
      - { mount: [/etc/traefik, "/etc/traefik/traefik.*", "/traefik.*"] }
    needs:
      - releases: 2.5.6 to 2.11
        source: v2.5.6 pkg/provider/kubernetes/crd/client.go; v2.11.0 pkg/provider/kubernetes/crd/client.go
        when: [{ flag: "providers.kubernetescrd*", is: ["*"] }]
        unless: [{ flag: providers.kubernetescrd, is: ["false"] }]
        apis:
          - traefik.containo.us/v1alpha1/IngressRoute
          - traefik.containo.us/v1alpha1/IngressRouteTCP
          - traefik.containo.us/v1alpha1/IngressRouteUDP
          - traefik.containo.us/v1alpha1/Middleware
          - traefik.containo.us/v1alpha1/MiddlewareTCP
          - traefik.containo.us/v1alpha1/ServersTransport
          - traefik.containo.us/v1alpha1/TLSOption
          - traefik.containo.us/v1alpha1/TLSStore
          - traefik.containo.us/v1alpha1/TraefikService
      - releases: 2.5.6 to 2.11
        source: v2.5.6 pkg/provider/kubernetes/crd/client.go; v2.11.0 pkg/provider/kubernetes/crd/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESCRD*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESCRD, is: ["false"] }]
        apis:
          - traefik.containo.us/v1alpha1/IngressRoute
          - traefik.containo.us/v1alpha1/IngressRouteTCP
          - traefik.containo.us/v1alpha1/IngressRouteUDP
          - traefik.containo.us/v1alpha1/Middleware
          - traefik.containo.us/v1alpha1/MiddlewareTCP
          - traefik.containo.us/v1alpha1/ServersTransport
          - traefik.containo.us/v1alpha1/TLSOption
          - traefik.containo.us/v1alpha1/TLSStore
          - traefik.containo.us/v1alpha1/TraefikService
      - releases: 2.10.0 to 3.7.9
        source: v2.10.0 pkg/provider/kubernetes/crd/client.go; v3.7.9 pkg/provider/kubernetes/crd/client.go
        when: [{ flag: "providers.kubernetescrd*", is: ["*"] }]
        unless: [{ flag: providers.kubernetescrd, is: ["false"] }]
        apis:
          - traefik.io/v1alpha1/IngressRoute
          - traefik.io/v1alpha1/IngressRouteTCP
          - traefik.io/v1alpha1/IngressRouteUDP
          - traefik.io/v1alpha1/Middleware
          - traefik.io/v1alpha1/MiddlewareTCP
          - traefik.io/v1alpha1/ServersTransport
          - traefik.io/v1alpha1/TLSOption
          - traefik.io/v1alpha1/TLSStore
          - traefik.io/v1alpha1/TraefikService
      - releases: 2.10.0 to 3.7.9
        source: v2.10.0 pkg/provider/kubernetes/crd/client.go; v3.7.9 pkg/provider/kubernetes/crd/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESCRD*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESCRD, is: ["false"] }]
        apis:
          - traefik.io/v1alpha1/IngressRoute
          - traefik.io/v1alpha1/IngressRouteTCP
          - traefik.io/v1alpha1/IngressRouteUDP
          - traefik.io/v1alpha1/Middleware
          - traefik.io/v1alpha1/MiddlewareTCP
          - traefik.io/v1alpha1/ServersTransport
          - traefik.io/v1alpha1/TLSOption
          - traefik.io/v1alpha1/TLSStore
          - traefik.io/v1alpha1/TraefikService
      - releases: 3.0.0 to 3.7.9
        source: v3.0.0 pkg/provider/kubernetes/crd/client.go; v3.7.9 pkg/provider/kubernetes/crd/client.go
        when: [{ flag: "providers.kubernetescrd*", is: ["*"] }]
        unless: [{ flag: providers.kubernetescrd, is: ["false"] }]
        apis: [traefik.io/v1alpha1/ServersTransportTCP]
      - releases: 3.0.0 to 3.7.9
        source: v3.0.0 pkg/provider/kubernetes/crd/client.go; v3.7.9 pkg/provider/kubernetes/crd/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESCRD*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESCRD, is: ["false"] }]
        apis: [traefik.io/v1alpha1/ServersTransportTCP]
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/crd/client.go
        when: [{ flag: "providers.kubernetescrd*", is: ["*"] }]
        unless: [{ flag: providers.kubernetescrd, is: ["false"] }]
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/crd/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESCRD*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESCRD, is: ["false"] }]
        apis: [discovery.k8s.io/v1/EndpointSlice]
      # Before 3.1, Traefik drops the Gateway provider unless its experimental switch is on too.
      - releases: 2.5.6 to 2.5
        source: v2.5.6 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go
        when: [{ flag: "providers.kubernetesgateway*", is: ["*"] }, { flag: experimental.kubernetesgateway }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis:
          - networking.x-k8s.io/v1alpha1/GatewayClass
          - networking.x-k8s.io/v1alpha1/Gateway
          - networking.x-k8s.io/v1alpha1/HTTPRoute
          - networking.x-k8s.io/v1alpha1/TCPRoute
          - networking.x-k8s.io/v1alpha1/TLSRoute
      - releases: 2.5.6 to 2.5
        source: v2.5.6 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go
        when:
          - { env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }
          - { env: TRAEFIK_EXPERIMENTAL_KUBERNETESGATEWAY }
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis:
          - networking.x-k8s.io/v1alpha1/GatewayClass
          - networking.x-k8s.io/v1alpha1/Gateway
          - networking.x-k8s.io/v1alpha1/HTTPRoute
          - networking.x-k8s.io/v1alpha1/TCPRoute
          - networking.x-k8s.io/v1alpha1/TLSRoute
      - releases: 2.6.0 to 2.11
        source: v2.6.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go; v2.11.0 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: "providers.kubernetesgateway*", is: ["*"] }, { flag: experimental.kubernetesgateway }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis:
          - gateway.networking.k8s.io/v1alpha2/GatewayClass
          - gateway.networking.k8s.io/v1alpha2/Gateway
          - gateway.networking.k8s.io/v1alpha2/HTTPRoute
          - gateway.networking.k8s.io/v1alpha2/TCPRoute
          - gateway.networking.k8s.io/v1alpha2/TLSRoute
      - releases: 2.6.0 to 2.11
        source: v2.6.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go; v2.11.0 pkg/provider/kubernetes/gateway/client.go
        when:
          - { env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }
          - { env: TRAEFIK_EXPERIMENTAL_KUBERNETESGATEWAY }
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis:
          - gateway.networking.k8s.io/v1alpha2/GatewayClass
          - gateway.networking.k8s.io/v1alpha2/Gateway
          - gateway.networking.k8s.io/v1alpha2/HTTPRoute
          - gateway.networking.k8s.io/v1alpha2/TCPRoute
          - gateway.networking.k8s.io/v1alpha2/TLSRoute
      - releases: "3.0"
        source: v3.0.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go
        when: [{ flag: "providers.kubernetesgateway*", is: ["*"] }, { flag: experimental.kubernetesgateway }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis:
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/HTTPRoute
          - gateway.networking.k8s.io/v1beta1/ReferenceGrant
      - releases: "3.0"
        source: v3.0.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go
        when:
          - { env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }
          - { env: TRAEFIK_EXPERIMENTAL_KUBERNETESGATEWAY }
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis:
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/HTTPRoute
          - gateway.networking.k8s.io/v1beta1/ReferenceGrant
      - releases: "3.0"
        source: v3.0.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go
        when:
          - { flag: "providers.kubernetesgateway*", is: ["*"] }
          - { flag: experimental.kubernetesgateway }
          - { flag: providers.kubernetesgateway.experimentalchannel }
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TCPRoute, gateway.networking.k8s.io/v1alpha2/TLSRoute]
      - releases: "3.0"
        source: v3.0.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go
        when:
          - { env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }
          - { env: TRAEFIK_EXPERIMENTAL_KUBERNETESGATEWAY }
          - { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY_EXPERIMENTALCHANNEL }
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TCPRoute, gateway.networking.k8s.io/v1alpha2/TLSRoute]
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go; v3.7.9 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: "providers.kubernetesgateway*", is: ["*"] }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis:
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/HTTPRoute
          - gateway.networking.k8s.io/v1beta1/ReferenceGrant
          - discovery.k8s.io/v1/EndpointSlice
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/gateway/client.go, pkg/config/static/static_config.go; v3.7.9 pkg/provider/kubernetes/gateway/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis:
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/HTTPRoute
          - gateway.networking.k8s.io/v1beta1/ReferenceGrant
          - discovery.k8s.io/v1/EndpointSlice
      - releases: 3.2.0 to 3.7.9
        source: v3.2.0 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: "providers.kubernetesgateway*", is: ["*"] }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1/GRPCRoute]
      - releases: 3.2.0 to 3.7.9
        source: v3.2.0 pkg/provider/kubernetes/gateway/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1/GRPCRoute]
      - releases: 3.6.0 to 3.7.9
        source: v3.6.0 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: "providers.kubernetesgateway*", is: ["*"] }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1/BackendTLSPolicy]
      - releases: 3.6.0 to 3.7.9
        source: v3.6.0 pkg/provider/kubernetes/gateway/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1/BackendTLSPolicy]
      - releases: 3.7.0 to 3.7.9
        source: v3.7.0 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: "providers.kubernetesgateway*", is: ["*"] }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1/TLSRoute]
      - releases: 3.7.0 to 3.7.9
        source: v3.7.0 pkg/provider/kubernetes/gateway/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESGATEWAY*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1/TLSRoute]
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/gateway/client.go; v3.7.9 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: providers.kubernetesgateway.experimentalchannel }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TCPRoute]
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/gateway/client.go; v3.7.9 pkg/provider/kubernetes/gateway/client.go
        when: [{ env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY_EXPERIMENTALCHANNEL }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TCPRoute]
      - releases: 3.1.0 to 3.6
        source: v3.1.0 pkg/provider/kubernetes/gateway/client.go; v3.6.24 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: providers.kubernetesgateway.experimentalchannel }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TLSRoute]
      - releases: 3.1.0 to 3.6
        source: v3.1.0 pkg/provider/kubernetes/gateway/client.go; v3.6.24 pkg/provider/kubernetes/gateway/client.go
        when: [{ env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY_EXPERIMENTALCHANNEL }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TLSRoute]
      - releases: 3.2.0 to 3.5
        source: v3.2.0 pkg/provider/kubernetes/gateway/client.go; v3.5.6 pkg/provider/kubernetes/gateway/client.go
        when: [{ flag: providers.kubernetesgateway.experimentalchannel }]
        unless: [{ flag: providers.kubernetesgateway, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha3/BackendTLSPolicy]
      - releases: 3.2.0 to 3.5
        source: v3.2.0 pkg/provider/kubernetes/gateway/client.go; v3.5.6 pkg/provider/kubernetes/gateway/client.go
        when: [{ env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY_EXPERIMENTALCHANNEL }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESGATEWAY, is: ["false"] }]
        apis: [gateway.networking.k8s.io/v1alpha3/BackendTLSPolicy]
      - releases: 3.0.0 to 3.7.9
        source: v3.0.0 pkg/provider/kubernetes/ingress/client.go; v3.7.9 pkg/provider/kubernetes/ingress/client.go
        when: [{ flag: "providers.kubernetesingress*", is: ["*"] }]
        unless: [{ flag: providers.kubernetesingress, is: ["false"] }]
        apis: [networking.k8s.io/v1/Ingress]
      - releases: 3.0.0 to 3.7.9
        source: v3.0.0 pkg/provider/kubernetes/ingress/client.go; v3.7.9 pkg/provider/kubernetes/ingress/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESINGRESS*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESINGRESS, is: ["false"] }]
        apis: [networking.k8s.io/v1/Ingress]
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/ingress/client.go
        when: [{ flag: "providers.kubernetesingress*", is: ["*"] }]
        unless: [{ flag: providers.kubernetesingress, is: ["false"] }]
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 3.1.0 to 3.7.9
        source: v3.1.0 pkg/provider/kubernetes/ingress/client.go
        when: [{ env: "TRAEFIK_PROVIDERS_KUBERNETESINGRESS*", is: ["*"] }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KUBERNETESINGRESS, is: ["false"] }]
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 3.6.0 to 3.7.9
        source: v3.6.0 pkg/provider/kubernetes/knative/client.go, pkg/config/static/static_config.go
        when: [{ flag: "providers.knative*", is: ["*"] }, { flag: experimental.knative }]
        unless: [{ flag: providers.knative, is: ["false"] }]
        apis: [networking.internal.knative.dev/v1alpha1/Ingress]
      - releases: 3.6.0 to 3.7.9
        source: v3.6.0 pkg/provider/kubernetes/knative/client.go, pkg/config/static/static_config.go
        when: [{ env: "TRAEFIK_PROVIDERS_KNATIVE*", is: ["*"] }, { env: TRAEFIK_EXPERIMENTAL_KNATIVE }]
        unless: [{ word: ["-*"] }, { env: TRAEFIK_PROVIDERS_KNATIVE, is: ["false"] }]
        apis: [networking.internal.knative.dev/v1alpha1/Ingress]
    optional:
      - releases: 3.0.0 to 3.7.9
        source: v3.0.0 pkg/provider/kubernetes/crd/client.go
        kinds: ["traefik.containo.us/*"]
        why: Version 3 does not watch the old group.
