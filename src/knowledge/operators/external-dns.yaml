operator: ExternalDNS
upstream:
  repository: kubernetes-sigs/external-dns
  crds: [docs/contributing/crd-source/crd-manifest.yaml, "config/crd/standard/*.yaml"]
  setUp: [source/crd.go, source/ingress.go, "source/gateway*.go", "source/istio*.go", "registry/crd/*.go"]
  setUpLines: '(Gateway|Networking)\(\)\.V\w+\(\)\.\w+\(\)|[wW]aitForCacheSync|GetInformer\(|ServerResources'
  manifests: [charts/external-dns]
  placeholders: ["*/external-dns/external-dns:*"]
images:
  - name: external-dns
    repositories: [external-dns/external-dns, bitnami/external-dns, bitnamilegacy/external-dns]
    tagSuffixes: ["-debian-*"]
    readUpTo: 0.22.0
    unless: [{ flag: webhook-server }]
    needs:
      # The flag --source is repeated, once for each source.
      - releases: 0.10.2 to 0.22.0
        source: v0.10.2 source/crd.go; v0.22.0 source/crd.go
        when: [{ flag: source, is: [crd] }]
        unless:
          - { flag: crd-source-apiversion, env: EXTERNAL_DNS_CRD_SOURCE_APIVERSION, is: ["*"] }
          - { flag: crd-source-kind, env: EXTERNAL_DNS_CRD_SOURCE_KIND, is: ["*"] }
        apis: [externaldns.k8s.io/v1alpha1/DNSEndpoint]
      - releases: 0.22.0
        source: v0.22.0 registry/crd/crd.go
        when: [{ flag: registry, is: [crd] }]
        apis: [externaldns.k8s.io/v1alpha1/DNSRecord]
      - releases: 0.10.2 to 0.22.0
        source: v0.10.2 source/ingress.go
        when: [{ flag: source, is: [ingress] }]
        apis: [networking.k8s.io/v1/Ingress]
      - releases: "0.12"
        source: v0.12.0 source/gateway.go
        when: [{ flag: source, is: ["gateway-*route"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/Gateway]
      - releases: "0.12"
        source: v0.12.0 source/gateway_httproute.go
        when: [{ flag: source, is: [gateway-httproute] }]
        apis: [gateway.networking.k8s.io/v1alpha2/HTTPRoute]
      - releases: 0.13.0 to 0.14.0
        source: v0.13.0 source/gateway.go
        when: [{ flag: source, is: ["gateway-*route"] }]
        apis: [gateway.networking.k8s.io/v1beta1/Gateway]
      - releases: 0.13.0 to 0.14.0
        source: v0.13.0 source/gateway_httproute.go
        when: [{ flag: source, is: [gateway-httproute] }]
        apis: [gateway.networking.k8s.io/v1beta1/HTTPRoute]
      - releases: 0.14.1 to 0.14
        source: v0.14.1 source/gateway.go
        when: [{ flag: source, is: ["gateway-*route"] }]
        apis: [gateway.networking.k8s.io/v1/Gateway]
      - releases: 0.14.1 to 0.14
        source: v0.14.1 source/gateway_httproute.go
        when: [{ flag: source, is: [gateway-httproute] }]
        apis: [gateway.networking.k8s.io/v1/HTTPRoute]
      - releases: 0.15.0 to 0.20
        source: v0.15.0 source/gateway.go
        when: [{ flag: source, is: ["gateway-*route"] }]
        apis: [gateway.networking.k8s.io/v1beta1/Gateway]
      - releases: 0.15.0 to 0.20
        source: v0.15.0 source/gateway_httproute.go
        when: [{ flag: source, is: [gateway-httproute] }]
        apis: [gateway.networking.k8s.io/v1beta1/HTTPRoute]
      - releases: 0.21.0 to 0.22.0
        source: v0.21.0 source/gateway.go
        when: [{ flag: source, is: ["gateway-*route"] }]
        apis: [gateway.networking.k8s.io/v1/Gateway]
      - releases: 0.21.0 to 0.22.0
        source: v0.21.0 source/gateway_httproute.go
        when: [{ flag: source, is: [gateway-httproute] }]
        apis: [gateway.networking.k8s.io/v1/HTTPRoute]
      - releases: 0.13.2 to 0.14
        source: v0.13.2 source/gateway_grpcroute.go
        when: [{ flag: source, is: [gateway-grpcroute] }]
        apis: [gateway.networking.k8s.io/v1alpha2/GRPCRoute]
      - releases: 0.15.0 to 0.22.0
        source: v0.15.0 source/gateway_grpcroute.go
        when: [{ flag: source, is: [gateway-grpcroute] }]
        apis: [gateway.networking.k8s.io/v1/GRPCRoute]
      - releases: 0.12.0 to 0.21
        source: v0.12.0 source/gateway_tlsroute.go
        when: [{ flag: source, is: [gateway-tlsroute] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TLSRoute]
      - releases: 0.22.0
        source: v0.22.0 source/gateway_tlsroute.go
        when: [{ flag: source, is: [gateway-tlsroute] }]
        apis: [gateway.networking.k8s.io/v1/TLSRoute]
      - releases: 0.12.0 to 0.22.0
        source: v0.12.0 source/gateway_tcproute.go
        when: [{ flag: source, is: [gateway-tcproute] }]
        apis: [gateway.networking.k8s.io/v1alpha2/TCPRoute]
      - releases: 0.12.0 to 0.22.0
        source: v0.12.0 source/gateway_udproute.go
        when: [{ flag: source, is: [gateway-udproute] }]
        apis: [gateway.networking.k8s.io/v1alpha2/UDPRoute]
      - releases: 0.21.0 to 0.22.0
        source: v0.21.0 source/gateway.go
        when: [{ flag: source, is: ["gateway-*route"] }, { flag: gateway-listener-sets }]
        apis: [gateway.networking.k8s.io/v1/ListenerSet]
      - releases: 0.10.2 to 0.18
        source: v0.10.2 source/istio_gateway.go
        when: [{ flag: source, is: [istio-gateway] }]
        apis: [networking.istio.io/v1alpha3/Gateway]
      - releases: 0.10.2 to 0.18
        source: v0.10.2 source/istio_virtualservice.go
        when: [{ flag: source, is: [istio-virtualservice] }]
        apis: [networking.istio.io/v1alpha3/VirtualService]
      - releases: 0.19.0 to 0.20
        source: v0.19.0 source/istio_gateway.go
        when: [{ flag: source, is: [istio-gateway] }]
        apis: [networking.istio.io/v1beta1/Gateway]
      - releases: 0.19.0 to 0.20
        source: v0.19.0 source/istio_virtualservice.go
        when: [{ flag: source, is: [istio-virtualservice] }]
        apis: [networking.istio.io/v1beta1/VirtualService]
      - releases: 0.21.0 to 0.22.0
        source: v0.21.0 source/istio_gateway.go
        when: [{ flag: source, is: [istio-gateway] }]
        apis: [networking.istio.io/v1/Gateway]
      - releases: 0.21.0 to 0.22.0
        source: v0.21.0 source/istio_virtualservice.go
        when: [{ flag: source, is: [istio-virtualservice] }]
        apis: [networking.istio.io/v1/VirtualService]
