ecosystem: Kuadrant

rules:
  # The CRDs pin the group and the kinds, but the cluster may lack them.
  - name: kuadrant-policy-target
    source: Kuadrant/kuadrant-operator api/v1/authpolicy_types.go, internal/controller/state_of_the_world.go
    holders: ["kuadrant.io/{Auth,DNS,RateLimit,TLS,TokenRateLimit}Policy"]
    paths: [spec.targetRef]
    fields: &group-and-kind { group: group, kind: kind }
    case: strict

  # Copied to the Certificates that the policy makes.
  - name: kuadrant-issuer
    source: Kuadrant/kuadrant-operator internal/controller/tlspolicies_validator.go, internal/controller/effective_tls_policies_reconciler.go
    holders: [kuadrant.io/TLSPolicy]
    paths: [spec.issuerRef]
    fields: *group-and-kind
    defaults: { group: cert-manager.io, kind: Issuer }
    defaultWhenEmpty: true
    case: strict
