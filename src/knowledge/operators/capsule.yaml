operator: Capsule
upstream:
  repository: projectcapsule/capsule
  crds: ["config/crd/bases/*.yaml", "charts/capsule/crds/*.yaml"]
  setUp: [main.go, "cmd/*main.go", "controllers/*.go", "internal/controllers/*.go"]
  manifests: [charts/capsule]
images:
  - name: capsule
    repositories: [clastix/capsule, projectcapsule/capsule]
    readUpTo: 0.14.0
    needs:
      - releases: 0.1.0 to 0.1
        source: v0.1.0 main.go; v0.1.3 main.go
        apis: [capsule.clastix.io/v1alpha1/CapsuleConfiguration, capsule.clastix.io/v1beta1/Tenant]
      - releases: 0.2.0 to 0.14.0
        source: v0.2.0 main.go; v0.14.0 cmd/controller/main.go
        apis:
          - capsule.clastix.io/v1beta2/CapsuleConfiguration
          - capsule.clastix.io/v1beta2/GlobalTenantResource
          - capsule.clastix.io/v1beta2/Tenant
          - capsule.clastix.io/v1beta2/TenantResource
      - releases: 0.10.0 to 0.14.0
        source: v0.10.0 cmd/main.go; v0.14.0 cmd/controller/main.go
        apis: [capsule.clastix.io/v1beta2/ResourcePool, capsule.clastix.io/v1beta2/ResourcePoolClaim]
      - releases: 0.12.0 to 0.14.0
        source: v0.12.0 cmd/main.go, internal/controllers/tenant/manager.go; v0.14.0 cmd/controller/main.go, internal/controllers/tenant/manager.go
        apis: [capsule.clastix.io/v1beta2/TenantOwner]
      - releases: 0.12.0
        source: v0.12.0 internal/controllers/tenant/manager.go
        apis: [gateway.networking.k8s.io/v1/GatewayClass, resource.k8s.io/v1/DeviceClass]
      - releases: 0.13.0 to 0.14.0
        source: v0.13.0 cmd/main.go, internal/controllers/tenant/manager.go; v0.14.0 cmd/controller/main.go, internal/controllers/tenant/manager.go
        apis:
          - capsule.clastix.io/v1beta2/CustomQuota
          - capsule.clastix.io/v1beta2/GlobalCustomQuota
          - capsule.clastix.io/v1beta2/QuantityLedger
          - capsule.clastix.io/v1beta2/RuleStatus
      - releases: 0.14.0
        source: v0.14.0 cmd/controller/main.go, internal/controllers/tenant/manager.go
        apis: [capsule.clastix.io/v1beta2/GlobalResourceQuota]
    optional:
      - releases: 0.12.1 to 0.14.0
        source: v0.12.1 internal/controllers/tenant/manager.go; v0.14.0 internal/controllers/tenant/manager.go
        kinds: [gateway.networking.k8s.io/GatewayClass, resource.k8s.io/DeviceClass]
        why: It asks discovery first.
