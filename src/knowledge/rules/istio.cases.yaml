# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: security.istio.io, kind: AuthorizationPolicy, versions: [v1] }
  - { group: networking.istio.io, kind: ServiceEntry, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }
cases:
  - rule: istio-core-targets
    name: A Service in the group core
    verdict: silent
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      spec: { targetRefs: [{ group: core, kind: Service, name: web }] }
  - rule: istio-policy-targets
    name: A Gateway without its group
    verdict: deny
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      spec: { targetRefs: [{ kind: Gateway, name: waypoint }] }
  - rule: istio-policy-targets
    name: A kind in the wrong case
    verdict: deny
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      spec: { targetRef: { group: networking.istio.io, kind: serviceentry, name: api } }
  - rule: istio-policy-targets
    name: A Service in the group v1
    verdict: deny
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      spec: { targetRefs: [{ group: v1, kind: Service, name: web }] }
  - rule: istio-policy-targets
    name: A Gateway in its group
    verdict: silent
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      spec: { targetRefs: [{ group: gateway.networking.k8s.io, kind: Gateway, name: waypoint }] }
  - rule: istio-policy-targets
    name: A Service without a group
    verdict: silent
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      spec: { targetRefs: [{ kind: Service, name: web }] }
