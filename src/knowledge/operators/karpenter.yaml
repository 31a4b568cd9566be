# Most controllers, and the feature gates, are in kubernetes-sigs/karpenter. Read its pkg/controllers/controllers.go
# and pkg/operator/operator.go at the version that go.mod names.
operator: Karpenter
upstream:
  repository: aws/karpenter-provider-aws
  crds: ["charts/karpenter/crds/*.yaml", "pkg/apis/crds/*.yaml"]
  setUp: [cmd/controller/main.go, "pkg/controllers/*.go", "pkg/operator/*.go", go.mod]
  setUpLines: '\b(For|Owns|Watches\w*|IndexField)\(|New\w*Controller\(|karpenter(-core)? v\d'
  manifests: [charts/karpenter]
  values: ["settings.clusterName=example", "settings.aws.clusterName=example", "clusterName=example"]
  placeholders: ["public.ecr.aws/karpenter/controller*"]
images:
  - name: karpenter
    repositories: [karpenter/controller]
    readUpTo: 1.14.1
    needs:
      - releases: 0.5.3 to 0.32
        source: v0.5.3 cmd/controller/main.go; v0.32.0 cmd/controller/main.go, go.mod
        apis: [karpenter.sh/v1alpha5/Provisioner]
      - releases: 0.24.0 to 0.32
        source: v0.24.0 pkg/controllers/controllers.go; v0.32.0 pkg/controllers/controllers.go
        apis: [karpenter.k8s.aws/v1alpha1/AWSNodeTemplate]
      - releases: 0.28.0 to 0.32
        source: v0.28.0 cmd/controller/main.go, go.mod
        apis: [karpenter.sh/v1alpha5/Machine]
      - releases: 0.32.0 to 0.37
        source: v0.32.0 pkg/controllers/controllers.go, go.mod; v0.37.8 pkg/controllers/controllers.go
        apis: [karpenter.sh/v1beta1/NodeClaim, karpenter.sh/v1beta1/NodePool, karpenter.k8s.aws/v1beta1/EC2NodeClass]
      - releases: 1.0.0 to 1.14.1
        source: v1.0.0 pkg/controllers/controllers.go, go.mod; v1.14.1 cmd/controller/main.go
        apis: [karpenter.sh/v1/NodeClaim, karpenter.sh/v1/NodePool, karpenter.k8s.aws/v1/EC2NodeClass]
      - releases: 1.7.0 to 1.14.1
        source: v1.7.0 cmd/controller/main.go, go.mod
        when: [{ flag: feature-gates, env: FEATURE_GATES, is: ["*NodeOverlay=true*"] }]
        apis: [karpenter.sh/v1alpha1/NodeOverlay]
      - releases: 1.14.0 to 1.14.1
        source: v1.14.0 cmd/controller/main.go, go.mod
        when: [{ flag: feature-gates, env: FEATURE_GATES, is: ["*CapacityBuffer=true*"] }]
        apis: [autoscaling.x-k8s.io/v1beta1/CapacityBuffer]
    optional:
      - releases: 0.10.1 to 0.23
        source: v0.18.1 pkg/controllers/controllers.go; v0.23.0 pkg/controllers/controllers.go
        kinds: [karpenter.k8s.aws/AWSNodeTemplate]
        why: No controller watches it yet.
      - releases: 0.30.0 to 0.31
        source: v0.31.0 pkg/controllers/controllers.go, go.mod
        kinds:
          - karpenter.sh/NodeClaim
          - karpenter.sh/NodePool
          - karpenter.k8s.aws/EC2NodeClass
          - compute.k8s.aws/NodeClass
        why: Their controllers are not started yet.
