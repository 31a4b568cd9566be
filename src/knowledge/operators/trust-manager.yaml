operator: trust-manager
upstream:
  repository: cert-manager/trust-manager
  crds: ["deploy/charts/*/templates/*bundle*.yaml", "deploy/crds/*.yaml"]
  setUp: ["cmd/*.go", pkg/bundle/controller.go]
  manifests: [deploy/charts/trust-manager, deploy/charts/trust]
  placeholders: ["*/trust-manager:*", "*/cert-manager-trust:*"]
images:
  - name: trust-manager
    repositories: [jetstack/trust-manager, jetstack/cert-manager-trust]
    readUpTo: 0.24.0
    needs:
      - releases: 0.1.0 to 0.24.0
        source: v0.1.0 pkg/bundle/controller.go; v0.24.0 pkg/bundle/controller.go
        apis: [trust.cert-manager.io/v1alpha1/Bundle]
    optional:
      - releases: 0.19.0 to 0.24.0
        source: v0.24.0 cmd/trust-manager/app/app.go, pkg/bundle/controller.go
        kinds: [trust-manager.io/ClusterBundle]
        why: Its controller is not started yet.
