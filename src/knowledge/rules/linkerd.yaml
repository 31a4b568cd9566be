ecosystem: Linkerd

rules:
  # Linkerd's own name for the core group.
  - name: linkerd-core-references
    source: &compare linkerd/linkerd2 policy-controller/k8s/api/src/policy.rs
    holders: ["policy.linkerd.io/{AuthorizationPolicy,HTTPLocalRateLimitPolicy,HTTPRoute,MeshTLSAuthentication}"]
    paths:
      - spec.targetRef
      - "spec.{requiredAuthenticationRefs,identityRefs,parentRefs,overrides[].clientRefs,rules[].backendRefs}[]"
    when: { ./group: [core], ./kind: [Namespace, Service, ServiceAccount] }
    role: skip

  - name: linkerd-policy-references
    source: *compare
    holders: ["policy.linkerd.io/{AuthorizationPolicy,HTTPLocalRateLimitPolicy,MeshTLSAuthentication}"]
    paths: [spec.targetRef, "spec.{requiredAuthenticationRefs,identityRefs,overrides[].clientRefs}[]"]
    <<: &compared
      fields: { group: group, kind: kind }
      coreAliases: [core]

  # The CRD fills in Linkerd's group, so a Service without a group is no parent.
  - name: linkerd-route-parents
    source: linkerd/linkerd2 charts/linkerd-crds/templates/policy/httproute.yaml, policy-controller/k8s/index/src/outbound/index.rs
    holders: [policy.linkerd.io/HTTPRoute]
    paths: ["spec.parentRefs[]"]
    defaults: { group: policy.linkerd.io, kind: Gateway }
    <<: *compared

  - name: linkerd-route-backends
    source: linkerd/linkerd2 policy-controller/k8s/index/src/outbound/index/http.rs
    holders: [policy.linkerd.io/HTTPRoute]
    paths: ["spec.rules[].backendRefs[]"]
    defaults: { kind: Service }
    accepts: [v1/Service, policy.linkerd.io/EgressNetwork]
    <<: *compared
