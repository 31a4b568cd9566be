ecosystem: Karpenter

rules:
  # Karpenter ignores a pool or a claim whose class is not one of its provider's.
  - name: karpenter-node-class
    source: kubernetes-sigs/karpenter pkg/utils/nodepool/nodepool.go, pkg/utils/nodeclaim/nodeclaim.go
    holders: ["karpenter.sh/v1/{NodePool,NodeClaim}"]
    paths: ["{spec,spec.template.spec}.nodeClassRef"]
    fields: { group: group, kind: kind }
    case: strict
    coreAliases: []

  # The Cluster Autoscaler reads this API too, so kinds that Karpenter refuses are let through.
  - name: karpenter-buffer-workload
    source: kubernetes-sigs/karpenter pkg/utils/apps/resolve.go
    holders: [autoscaling.x-k8s.io/CapacityBuffer]
    paths: [spec.scalableRef]
    unless: { ./kind: [ReplicationController] }
    fields: { group: apiGroup, kind: kind }
    defaults: { group: apps }
    defaultWhenEmpty: true
