# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: gateway.kgateway.dev, kind: TrafficPolicy, versions: [v1alpha1] }
  - { group: gateway.kgateway.dev, kind: BackendConfigPolicy, versions: [v1alpha1] }
  - { group: gateway.kgateway.dev, kind: GatewayExtension, versions: [v1alpha1] }
  - { group: gateway.kgateway.dev, kind: ListenerPolicy, versions: [v1alpha1] }
  - { group: gateway.kgateway.dev, kind: Backend, versions: [v1alpha1] }
  - { group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1] }
  - { group: networking.istio.io, kind: ServiceEntry, versions: [v1] }
cases:
  - rule: kgateway-istio-hostnames
    name: A policy for an Istio hostname
    verdict: silent
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: BackendConfigPolicy
      spec: { targetRefs: [{ group: networking.istio.io, kind: Hostname, name: api.example.org }] }
  - rule: kgateway-istio-hostnames
    name: Access logs sent to an Istio hostname
    verdict: silent
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: ListenerPolicy
      spec:
        default:
          httpSettings:
            accessLog:
              - { grpcService: { backendRef: { group: networking.istio.io, kind: Hostname, name: logs.example.org } } }
  - rule: kgateway-policy-targets
    name: A route in the core group
    verdict: deny
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: TrafficPolicy
      spec: { targetRefs: [{ group: "", kind: HTTPRoute, name: web }] }
  - rule: kgateway-policy-targets
    name: A route in its group
    verdict: silent
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: TrafficPolicy
      spec: { targetRefs: [{ group: gateway.networking.k8s.io, kind: HTTPRoute, name: web }] }
  - rule: kgateway-backends
    name: A Backend without its group
    verdict: deny
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: GatewayExtension
      spec: { extAuth: { grpcService: { backendRef: { kind: Backend, name: auth } } } }
  - rule: kgateway-backends
    name: A backend with only a name
    verdict: silent
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: GatewayExtension
      spec: { extAuth: { grpcService: { backendRef: { name: auth } } } }
  - rule: kgateway-secrets
    name: A Secret in the group core
    verdict: deny
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: TrafficPolicy
      spec: { apiKeyAuth: { secretRef: { group: core, kind: Secret, name: keys } } }
  - rule: kgateway-secrets
    name: A Secret with only a name
    verdict: silent
    object:
      apiVersion: gateway.kgateway.dev/v1alpha1
      kind: TrafficPolicy
      spec: { apiKeyAuth: { secretRef: { name: keys } } }
