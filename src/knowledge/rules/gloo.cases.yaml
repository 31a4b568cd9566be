# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: gateway.solo.io, kind: RouteOption, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1] }
cases:
  - rule: gloo-option-targets
    name: A route without its group
    verdict: deny
    object:
      apiVersion: gateway.solo.io/v1
      kind: RouteOption
      spec: { targetRefs: [{ kind: HTTPRoute, name: web }] }
  - rule: gloo-option-targets
    name: A route in its group
    verdict: silent
    object:
      apiVersion: gateway.solo.io/v1
      kind: RouteOption
      spec: { targetRefs: [{ group: gateway.networking.k8s.io, kind: HTTPRoute, name: web }] }
