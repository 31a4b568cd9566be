# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: policy.linkerd.io, kind: AuthorizationPolicy, versions: [v1alpha1] }
  - { group: policy.linkerd.io, kind: HTTPRoute, versions: [v1beta3] }
  - { group: policy.linkerd.io, kind: Server, versions: [v1beta3] }
  - { group: policy.linkerd.io, kind: MeshTLSAuthentication, versions: [v1alpha1] }
cases:
  - rule: linkerd-core-references
    name: A parent Service in the group core
    verdict: silent
    object:
      apiVersion: policy.linkerd.io/v1beta3
      kind: HTTPRoute
      spec: { parentRefs: [{ group: core, kind: Service, name: web }] }
  - rule: linkerd-core-references
    name: A ServiceAccount in the group core
    verdict: silent
    object:
      apiVersion: policy.linkerd.io/v1alpha1
      kind: MeshTLSAuthentication
      spec: { identityRefs: [{ group: core, kind: ServiceAccount, name: web }] }
  - rule: linkerd-policy-references
    name: A Server without its group
    verdict: deny
    object:
      apiVersion: policy.linkerd.io/v1alpha1
      kind: AuthorizationPolicy
      spec: { targetRef: { kind: Server, name: web } }
  - rule: linkerd-policy-references
    name: A route where Gateway API is not installed
    verdict: deny
    object:
      apiVersion: policy.linkerd.io/v1alpha1
      kind: AuthorizationPolicy
      spec: { targetRef: { group: gateway.networking.k8s.io, kind: HTTPRoute, name: web } }
  - rule: linkerd-policy-references
    name: A kind in another case, which works
    verdict: warn
    object:
      apiVersion: policy.linkerd.io/v1alpha1
      kind: AuthorizationPolicy
      spec: { targetRef: { group: policy.linkerd.io, kind: server, name: web } }
  - rule: linkerd-policy-references
    name: A ServiceAccount without a group
    verdict: silent
    object:
      apiVersion: policy.linkerd.io/v1alpha1
      kind: AuthorizationPolicy
      spec: { requiredAuthenticationRefs: [{ kind: ServiceAccount, name: web }] }
  - rule: linkerd-route-parents
    name: A parent Service without a group
    verdict: deny
    object:
      apiVersion: policy.linkerd.io/v1beta3
      kind: HTTPRoute
      spec: { parentRefs: [{ kind: Service, name: web }] }
  - rule: linkerd-route-parents
    name: A parent Server without a group
    verdict: silent
    object:
      apiVersion: policy.linkerd.io/v1beta3
      kind: HTTPRoute
      spec: { parentRefs: [{ kind: Server, name: web }] }
  - rule: linkerd-route-backends
    name: A backend with a misspelt kind
    verdict: deny
    object:
      apiVersion: policy.linkerd.io/v1beta3
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ kind: Servce, name: web }] }] }
  - rule: linkerd-route-backends
    name: A backend with only a name
    verdict: silent
    object:
      apiVersion: policy.linkerd.io/v1beta3
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ name: web }] }] }
