operator: Contour
upstream:
  repository: projectcontour/contour
  crds: [examples/contour/01-crds.yaml]
  setUp: [cmd/contour/serve.go, cmd/contour/gatewayprovisioner.go, "internal/provisioner/controller/*.go"]
  manifests: [examples/render/contour.yaml]
images:
  # Envoy's pods run this image too, to write their bootstrap file and to drain connections.
  - name: contour
    repositories: [projectcontour/contour, bitnami/contour, bitnamilegacy/contour]
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.33.6
    when: [{ word: [serve, gateway-provisioner] }]
    needs:
      - releases: 1.19.1 to 1.33.6
        source: v1.19.1 cmd/contour/serve.go; v1.33.6 cmd/contour/serve.go
        when: [{ word: [serve] }]
        apis: [projectcontour.io/v1/HTTPProxy, projectcontour.io/v1/TLSCertificateDelegation]
      - releases: 1.19.1 to 1.24
        source: v1.19.1 cmd/contour/serve.go, internal/k8s/informers.go; v1.24.6 cmd/contour/serve.go
        when: [{ word: [serve] }]
        apis: [projectcontour.io/v1alpha1/ContourConfiguration, projectcontour.io/v1alpha1/ExtensionService]
      # The flag disable-feature may be repeated, so this looks at every word.
      - releases: 1.25.0 to 1.33.6
        source: v1.25.0 cmd/contour/serve.go; v1.33.6 cmd/contour/serve.go
        when: [{ word: [serve] }]
        unless: [{ word: ["*extensionservices"] }]
        apis: [projectcontour.io/v1alpha1/ExtensionService]
      - releases: 1.25.0 to 1.33.6
        source: v1.25.0 cmd/contour/serve.go; v1.33.6 cmd/contour/serve.go
        when: [{ word: [serve] }, { flag: contour-config-name, is: ["*"] }]
        apis: [projectcontour.io/v1alpha1/ContourConfiguration]
      - releases: 1.21.0 to 1.33.6
        source: v1.21.0 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go; v1.33.6 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go
        when: [{ word: [gateway-provisioner] }]
        apis: [projectcontour.io/v1alpha1/ContourDeployment]
      - releases: 1.21.0 to 1.21
        source: v1.21.0 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go; v1.21.3 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go
        when: [{ word: [gateway-provisioner] }]
        apis: [gateway.networking.k8s.io/v1alpha2/Gateway, gateway.networking.k8s.io/v1alpha2/GatewayClass]
      - releases: 1.22.0 to 1.28
        source: v1.22.0 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go; v1.28.8 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go
        when: [{ word: [gateway-provisioner] }]
        apis: [gateway.networking.k8s.io/v1beta1/Gateway, gateway.networking.k8s.io/v1beta1/GatewayClass]
      - releases: 1.29.0 to 1.33.6
        source: v1.29.0 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go; v1.33.6 internal/provisioner/controller/gateway.go, internal/provisioner/controller/gatewayclass.go
        when: [{ word: [gateway-provisioner] }]
        apis: [gateway.networking.k8s.io/v1/Gateway, gateway.networking.k8s.io/v1/GatewayClass]
    optional:
      - releases: 1.19.1 to 1.20
        source: v1.19.1 cmd/contour/serve.go; v1.20.2 cmd/contour/serve.go
        kinds: [projectcontour.io/ContourDeployment]
        why: Nothing watches it yet.
      - releases: 1.20.0 to 1.33.6
        source: v1.20.0 cmd/contour/serve.go; v1.33.6 cmd/contour/serve.go
        kinds: ["gateway.networking.k8s.io/*"]
        why: The server watches these only if its configuration names a gateway.
