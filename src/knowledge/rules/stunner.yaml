ecosystem: STUNner

rules:
  - name: stunner-route-backends
    source: l7mp/stunner-gateway-operator internal/renderer/cluster_render.go
    holders: [stunner.l7mp.io/UDPRoute]
    paths: ["spec.rules[].backendRefs[]"]
    defaults: { kind: Service }
    accepts: [v1/Service, stunner.l7mp.io/StaticService]
    <<: &compared
      fields: { group: group, kind: kind }
      case: strict
      coreAliases: []

  - name: stunner-route-parents
    source: l7mp/stunner-gateway-operator internal/renderer/udproute_util.go
    holders: [stunner.l7mp.io/UDPRoute]
    paths: ["spec.parentRefs[]"]
    defaults: { group: gateway.networking.k8s.io, kind: Gateway }
    accepts: [gateway.networking.k8s.io/Gateway]
    <<: *compared

  - name: stunner-auth
    source: l7mp/stunner-gateway-operator internal/renderer/secret_util.go
    holders: [stunner.l7mp.io/GatewayConfig]
    paths: [spec.authRef]
    fields: { group: group, kind: kind }
    defaults: { kind: Secret }
    accepts: [v1/Secret]
    case: strict
    coreAliases: [v1]

  - name: stunner-class-parameters
    source: l7mp/stunner-gateway-operator internal/renderer/gatewayclass_util.go
    holders: [gateway.networking.k8s.io/GatewayClass]
    paths: [spec.parametersRef]
    when: { spec.controllerName: ["stunner.l7mp.io/*"] }
    accepts: [stunner.l7mp.io/GatewayConfig]
    <<: *compared

images:
  - name: stunner-gateway-operator
    source: l7mp/stunner-gateway-operator internal/controllers/
    repositories: [l7mp/stunner-gateway-operator]
    needs:
      - releases: 0.16.0
        apis:
          - gateway.networking.k8s.io/v1beta1/Gateway
          - gateway.networking.k8s.io/v1beta1/GatewayClass
          - stunner.l7mp.io/v1alpha1/GatewayConfig
          - stunner.l7mp.io/v1alpha1/Dataplane
          - stunner.l7mp.io/v1alpha1/StaticService
      - releases: 0.17.0 to 1.2.1
        apis:
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/GatewayClass
          - stunner.l7mp.io/v1/GatewayConfig
          - stunner.l7mp.io/v1/Dataplane
          - stunner.l7mp.io/v1/StaticService
          - stunner.l7mp.io/v1/UDPRoute
      - releases: 0.17.0 to 1.1.1
        apis: [gateway.networking.k8s.io/v1alpha2/UDPRoute]
