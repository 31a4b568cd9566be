# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: karpenter.sh, kind: NodePool, versions: [v1] }
  - { group: karpenter.sh, kind: NodeClaim, versions: [v1] }
  - { group: karpenter.k8s.aws, kind: EC2NodeClass, versions: [v1] }
  - { group: autoscaling.x-k8s.io, kind: CapacityBuffer, versions: [v1beta1] }

cases:
  - rule: karpenter-node-class
    name: A class of a provider that is not installed
    verdict: deny
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      spec:
        template: { spec: { nodeClassRef: { group: eks.amazonaws.com, kind: NodeClass, name: default } } }

  - rule: karpenter-node-class
    name: A class whose kind has the wrong case
    verdict: deny
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      spec:
        template: { spec: { nodeClassRef: { group: karpenter.k8s.aws, kind: Ec2NodeClass, name: default } } }

  - rule: karpenter-node-class
    name: A class of the installed provider
    verdict: silent
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      spec:
        template: { spec: { nodeClassRef: { group: karpenter.k8s.aws, kind: EC2NodeClass, name: default } } }

  - rule: karpenter-buffer-workload
    name: A workload with a misspelt kind
    verdict: deny
    object:
      apiVersion: autoscaling.x-k8s.io/v1beta1
      kind: CapacityBuffer
      spec: { scalableRef: { kind: Deploymnt, name: web } }

  - rule: karpenter-buffer-workload
    name: A Deployment in the default group
    verdict: silent
    object:
      apiVersion: autoscaling.x-k8s.io/v1beta1
      kind: CapacityBuffer
      spec: { scalableRef: { apiGroup: "", kind: Deployment, name: web } }
