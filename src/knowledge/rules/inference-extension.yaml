ecosystem: Inference Extension

rules:
  # Gateways look at the kind alone.
  - name: inference-extension-picker-service
    source: istio/istio pilot/pkg/config/kube/gateway/inferencepool_collection.go; nginx/nginx-gateway-fabric internal/controller/state/graph/inferencepools.go
    when: { ./kind: ["", Service] }
    role: skip
    <<: &picker
      holders: ["{inference.networking.k8s.io,inference.networking.x-k8s.io}/InferencePool"]
      paths: ["spec.{endpointPickerRef,extensionRef}"]

  # Each gateway decides what another kind means.
  - name: inference-extension-picker
    source: kubernetes-sigs/gateway-api-inference-extension api/v1/inferencepool_types.go
    fields: { group: group, kind: kind }
    warnOnly: true
    <<: *picker

  # The picker compares the group with its pool's, and never reads the kind.
  - name: inference-extension-pool
    source: kubernetes-sigs/gateway-api-inference-extension pkg/epp/controller/inferenceobjective_reconciler.go, pkg/epp/controller/inferencemodelrewrite_reconciler.go (v1.5.0)
    holders: ["inference.networking.x-k8s.io/{InferenceObjective,InferenceModelRewrite}"]
    paths: [spec.poolRef]
    fields: { group: group }
    defaults: { group: inference.networking.k8s.io, kind: InferencePool }

  # Only the name is read.
  - name: inference-extension-model-pool
    source: kubernetes-sigs/gateway-api-inference-extension pkg/epp/controller/inferencemodel_reconciler.go (v0.5.1)
    holders: [inference.networking.x-k8s.io/InferenceModel]
    paths: [spec.poolRef]
    role: skip
