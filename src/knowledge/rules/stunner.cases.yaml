# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: stunner.l7mp.io, kind: UDPRoute, versions: [v1] }
  - { group: stunner.l7mp.io, kind: GatewayConfig, versions: [v1] }
  - { group: stunner.l7mp.io, kind: StaticService, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: GatewayClass, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }

cases:
  - rule: stunner-route-backends
    name: A StaticService without its group
    verdict: deny
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: UDPRoute
      spec: { rules: [{ backendRefs: [{ kind: StaticService, name: media }] }] }

  - rule: stunner-route-backends
    name: A Service in the group core
    verdict: deny
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: UDPRoute
      spec: { rules: [{ backendRefs: [{ group: core, kind: Service, name: media }] }] }

  - rule: stunner-route-backends
    name: A StaticService in its group
    verdict: silent
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: UDPRoute
      spec: { rules: [{ backendRefs: [{ group: stunner.l7mp.io, kind: StaticService, name: media }] }] }

  - rule: stunner-route-parents
    name: A Gateway in STUNner's own group
    verdict: deny
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: UDPRoute
      spec: { parentRefs: [{ group: stunner.l7mp.io, name: turn }] }

  - rule: stunner-route-parents
    name: A Service, which STUNner does not take as a parent
    verdict: warn
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: UDPRoute
      spec: { parentRefs: [{ group: "", kind: Service, name: turn }] }

  - rule: stunner-route-parents
    name: A Gateway by default
    verdict: silent
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: UDPRoute
      spec: { parentRefs: [{ name: turn }] }

  - rule: stunner-auth
    name: A Secret in the group core
    verdict: deny
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: GatewayConfig
      spec: { authRef: { group: core, kind: Secret, name: users } }

  - rule: stunner-auth
    name: A Secret in the group v1, which works
    verdict: warn
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: GatewayConfig
      spec: { authRef: { group: v1, kind: Secret, name: users } }

  - rule: stunner-auth
    name: A Secret by default
    verdict: silent
    object:
      apiVersion: stunner.l7mp.io/v1
      kind: GatewayConfig
      spec: { authRef: { name: users } }

  - rule: stunner-class-parameters
    name: Parameters whose kind has the wrong case
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: GatewayClass
      spec:
        controllerName: stunner.l7mp.io/gateway-operator
        parametersRef: { group: stunner.l7mp.io, kind: Gatewayconfig, name: main }

  - rule: stunner-class-parameters
    name: A GatewayConfig
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: GatewayClass
      spec:
        controllerName: stunner.l7mp.io/gateway-operator
        parametersRef: { group: stunner.l7mp.io, kind: GatewayConfig, name: main }
