ecosystem: Istio

rules:
  # Istio's own name for the core group.
  - name: istio-core-targets
    source: istio/istio pkg/config/model.go, pilot/pkg/model/policyattachment.go
    when: { ./group: [core], ./kind: [Service] }
    role: skip
    <<: &targets
      holders:
        - "extensions.istio.io/{TrafficExtension,WasmPlugin}"
        - networking.istio.io/EnvoyFilter
        - "security.istio.io/{AuthorizationPolicy,RequestAuthentication}"
        - telemetry.istio.io/Telemetry
      paths: [spec.targetRef, "spec.targetRefs[]"]

  - name: istio-policy-targets
    source: istio/istio pilot/pkg/model/policyattachment.go, pkg/config/validation/validation.go
    fields: { group: group, kind: kind }
    case: strict
    coreAliases: [core]
    <<: *targets
