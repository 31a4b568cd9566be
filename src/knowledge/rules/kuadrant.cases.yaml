# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kuadrant.io, kind: AuthPolicy, versions: [v1] }
  - { group: kuadrant.io, kind: TLSPolicy, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1] }
  - { group: cert-manager.io, kind: Issuer, versions: [v1] }
cases:
  - rule: kuadrant-policy-target
    name: A policy for a kind of route that is not installed
    verdict: deny
    object:
      apiVersion: kuadrant.io/v1
      kind: AuthPolicy
      spec: { targetRef: { group: gateway.networking.k8s.io, kind: GRPCRoute, name: api } }
  - rule: kuadrant-policy-target
    name: A policy for an HTTPRoute
    verdict: silent
    object:
      apiVersion: kuadrant.io/v1
      kind: AuthPolicy
      spec: { targetRef: { group: gateway.networking.k8s.io, kind: HTTPRoute, name: web } }
  - rule: kuadrant-issuer
    name: A kind of issuer that is not served, with no group
    verdict: deny
    object:
      apiVersion: kuadrant.io/v1
      kind: TLSPolicy
      spec: { issuerRef: { kind: ClusterIssuer, name: ca } }
  - rule: kuadrant-issuer
    name: An issuer by name alone
    verdict: silent
    object:
      apiVersion: kuadrant.io/v1
      kind: TLSPolicy
      spec: { issuerRef: { name: ca } }
