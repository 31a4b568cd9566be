operator: cert-manager
upstream:
  repository: cert-manager/cert-manager
  crds: ["deploy/crds/*.yaml"]
  setUp: ["cmd/controller/app/*.go", "pkg/controller/*.go"]
  setUpLines: '(Certmanager|Acme|Networking|Gateway)\(\)\.V\w+\(\)\.\w+\(\)|ServerResources|EnableGatewayAPI|GatewayAPIConfig'
  manifests: [deploy/charts/cert-manager]
  placeholders: ["*/cert-manager-controller:*"]
images:
  - name: cert-manager-controller
    repositories: [jetstack/cert-manager-controller, bitnami/cert-manager, bitnamilegacy/cert-manager]
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.21.1
    configFlags: [config]
    needs:
      - releases: 1.6.1 to 1.21.1
        source: v1.6.1 pkg/controller/certificates/trigger/trigger_controller.go; v1.21.1 cmd/controller/app/options/options.go
        unless: [{ flag: controllers, is: ["*"] }]
        apis: [cert-manager.io/v1/Certificate, cert-manager.io/v1/CertificateRequest, cert-manager.io/v1/Issuer]
      - releases: 1.6.1 to 1.21.1
        source: v1.7.0 cmd/controller/app/controller.go; v1.21.1 cmd/controller/app/options/options.go
        unless: [{ flag: controllers, is: ["*"] }, { flag: namespace, is: ["*"] }]
        apis: [cert-manager.io/v1/ClusterIssuer]
      # Each controller waits for its own caches, so issuers other than ACME may work without these.
      - releases: 1.6.1 to 1.21.1
        source: v1.6.1 pkg/controller/acmechallenges/controller.go; v1.21.1 pkg/controller/acmechallenges/controller.go
        unless: [{ flag: controllers, is: ["*"] }]
        confirmed: false
        apis: [acme.cert-manager.io/v1/Challenge, acme.cert-manager.io/v1/Order]
      # The start-up check asks only for the version of the Gateway API. Only ACME challenges wait for HTTPRoute.
      - releases: 1.6.1 to 1.7
        source: v1.6.1 cmd/controller/app/options/options.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        apis: [networking.x-k8s.io/v1alpha1/Gateway]
      - releases: 1.6.1 to 1.7
        source: v1.6.1 pkg/controller/acmechallenges/controller.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        confirmed: false
        apis: [networking.x-k8s.io/v1alpha1/HTTPRoute]
      - releases: 1.8.0 to 1.10
        source: v1.8.0 pkg/controller/certificate-shim/gateways/controller.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        apis: [gateway.networking.k8s.io/v1alpha2/Gateway]
      - releases: 1.8.0 to 1.10
        source: v1.8.0 pkg/controller/acmechallenges/controller.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        confirmed: false
        apis: [gateway.networking.k8s.io/v1alpha2/HTTPRoute]
      - releases: 1.11.0 to 1.13
        source: v1.11.0 pkg/controller/certificate-shim/gateways/controller.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        apis: [gateway.networking.k8s.io/v1beta1/Gateway]
      - releases: 1.11.0 to 1.13
        source: v1.11.0 pkg/controller/acmechallenges/controller.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        confirmed: false
        apis: [gateway.networking.k8s.io/v1beta1/HTTPRoute]
      - releases: "1.14"
        source: v1.14.0 cmd/controller/app/options/options.go, pkg/controller/context.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        apis: [gateway.networking.k8s.io/v1/Gateway]
      - releases: "1.14"
        source: v1.14.0 pkg/controller/acmechallenges/controller.go
        when: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=true*"] }]
        confirmed: false
        apis: [gateway.networking.k8s.io/v1/HTTPRoute]
      - releases: 1.15.0 to 1.21.1
        source: v1.15.0 cmd/controller/app/options/options.go; v1.18.0 pkg/controller/context.go; v1.21.1 cmd/controller/app/options/options.go
        when: [{ flag: enable-gateway-api }]
        unless: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=false*"] }]
        apis: [gateway.networking.k8s.io/v1/Gateway]
      - releases: 1.15.0 to 1.21.1
        source: v1.15.0 pkg/controller/acmechallenges/controller.go
        when: [{ flag: enable-gateway-api }]
        unless: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=false*"] }]
        confirmed: false
        apis: [gateway.networking.k8s.io/v1/HTTPRoute]
      - releases: 1.20.0 to 1.21.1
        source: v1.20.0 cmd/controller/app/options/options.go; v1.21.1 cmd/controller/app/options/options.go
        when:
          - { flag: enable-gateway-api }
          - { flag: enable-gateway-api-listenerset }
          - { flag: feature-gates, is: ["*ListenerSets=true*"] }
        unless: [{ flag: feature-gates, is: ["*ExperimentalGatewayAPISupport=false*"] }]
        apis: [gateway.networking.k8s.io/v1/ListenerSet]
