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
