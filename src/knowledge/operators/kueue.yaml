operator: Kueue
upstream:
  repository: kubernetes-sigs/kueue
  crds: ["config/crd/bases/*.yaml", "config/components/crd/bases/*.yaml"]
  setUp: [main.go, cmd/kueue/main.go, "pkg/controller/core/*.go", pkg/features/kube_features.go]
  manifests: [config/default]
  placeholders: ["*/k8s-staging-kueue/kueue:*"]
images:
  - name: kueue
    repositories: [kueue/kueue]
    readUpTo: 0.19.2
    configFlags: [config]
    needs:
      - releases: 0.1.0 to 0.1
        source: v0.1.0 pkg/controller/core/core.go; v0.1.1 pkg/controller/core/core.go
        apis:
          - kueue.x-k8s.io/v1alpha1/ClusterQueue
          - kueue.x-k8s.io/v1alpha1/Queue
          - kueue.x-k8s.io/v1alpha1/ResourceFlavor
          - kueue.x-k8s.io/v1alpha1/Workload
      - releases: 0.2.0 to 0.2
        source: v0.2.0 pkg/controller/core/core.go; v0.2.1 pkg/controller/core/core.go
        apis:
          - kueue.x-k8s.io/v1alpha2/ClusterQueue
          - kueue.x-k8s.io/v1alpha2/LocalQueue
          - kueue.x-k8s.io/v1alpha2/ResourceFlavor
          - kueue.x-k8s.io/v1alpha2/Workload
      - releases: 0.3.0 to 0.14
        source: v0.3.0 pkg/controller/core/core.go; v0.14.8 pkg/controller/core/core.go
        apis:
          - kueue.x-k8s.io/v1beta1/ClusterQueue
          - kueue.x-k8s.io/v1beta1/LocalQueue
          - kueue.x-k8s.io/v1beta1/ResourceFlavor
          - kueue.x-k8s.io/v1beta1/Workload
      - releases: 0.5.0 to 0.14
        source: v0.5.0 pkg/controller/core/core.go; v0.14.8 pkg/controller/core/core.go
        apis: [kueue.x-k8s.io/v1beta1/AdmissionCheck]
      - releases: 0.15.0 to 0.19.2
        source: v0.15.0 pkg/controller/core/core.go; v0.19.2 pkg/controller/core/core.go
        apis:
          - kueue.x-k8s.io/v1beta2/AdmissionCheck
          - kueue.x-k8s.io/v1beta2/ClusterQueue
          - kueue.x-k8s.io/v1beta2/LocalQueue
          - kueue.x-k8s.io/v1beta2/ResourceFlavor
          - kueue.x-k8s.io/v1beta2/Workload
      - releases: 0.15.3 to 0.19.2
        source: v0.15.3 pkg/controller/core/core.go; v0.19.2 pkg/controller/core/core.go
        apis: [kueue.x-k8s.io/v1beta2/WorkloadPriorityClass]
      - releases: 0.9.0 to 0.11.3
        source: v0.9.0 pkg/controller/core/core.go; v0.11.3 pkg/controller/core/core.go
        apis: [kueue.x-k8s.io/v1alpha1/Cohort]
      - releases: 0.11.4 to 0.12
        source: v0.11.4 pkg/controller/core/core.go; v0.12.10 pkg/controller/core/core.go
        unless: [{ flag: feature-gates, is: ["*HierarchicalCohorts=false*"] }]
        apis: [kueue.x-k8s.io/v1alpha1/Cohort]
      - releases: 0.13.0 to 0.14
        source: v0.13.0 pkg/controller/core/core.go; v0.14.8 pkg/controller/core/core.go
        unless: [{ flag: feature-gates, is: ["*HierarchicalCohorts=false*"] }]
        apis: [kueue.x-k8s.io/v1beta1/Cohort]
      - releases: 0.15.0 to 0.16
        source: v0.15.0 pkg/controller/core/core.go; v0.16.9 pkg/controller/core/core.go
        unless: [{ flag: feature-gates, is: ["*HierarchicalCohorts=false*"] }]
        apis: [kueue.x-k8s.io/v1beta2/Cohort]
      - releases: 0.17.0 to 0.19.2
        source: v0.17.0 pkg/controller/core/core.go; v0.19.2 pkg/controller/core/core.go
        apis: [kueue.x-k8s.io/v1beta2/Cohort]
      - releases: 0.9.0 to 0.14
        source: v0.9.0 cmd/kueue/main.go, pkg/controller/admissionchecks/multikueue/indexer.go; v0.14.8 cmd/kueue/main.go, pkg/controller/admissionchecks/multikueue/indexer.go
        unless: [{ flag: feature-gates, is: ["*MultiKueue=false*"] }]
        apis: [kueue.x-k8s.io/v1beta1/MultiKueueCluster, kueue.x-k8s.io/v1beta1/MultiKueueConfig]
      - releases: 0.15.0 to 0.19.2
        source: v0.15.0 cmd/kueue/main.go, pkg/controller/admissionchecks/multikueue/indexer.go; v0.19.2 cmd/kueue/main.go, pkg/controller/admissionchecks/multikueue/indexer.go
        unless: [{ flag: feature-gates, is: ["*MultiKueue=false*"] }]
        apis: [kueue.x-k8s.io/v1beta2/MultiKueueCluster, kueue.x-k8s.io/v1beta2/MultiKueueConfig]
      - releases: 0.14.0 to 0.14
        source: v0.14.0 cmd/kueue/main.go, pkg/controller/tas/topology_controller.go; v0.14.8 cmd/kueue/main.go, pkg/controller/tas/topology_controller.go
        unless: [{ flag: feature-gates, is: ["*TopologyAwareScheduling=false*"] }]
        apis: [kueue.x-k8s.io/v1beta1/Topology]
      - releases: 0.15.0 to 0.19.2
        source: v0.15.0 cmd/kueue/main.go, pkg/controller/tas/topology_controller.go; v0.19.2 cmd/kueue/main.go, pkg/controller/tas/topology_controller.go
        unless: [{ flag: feature-gates, is: ["*TopologyAwareScheduling=false*"] }]
        apis: [kueue.x-k8s.io/v1beta2/Topology]
    optional:
      - releases: 0.5.0 to 0.19.2
        source: v0.5.0 cmd/kueue/main.go; v0.19.2 cmd/kueue/main.go
        kinds: [kueue.x-k8s.io/ProvisioningRequestConfig, autoscaling.x-k8s.io/ProvisioningRequest]
        why: It asks discovery for ProvisioningRequest first.
      - releases: 0.5.0 to 0.15.2
        source: v0.5.0 pkg/controller/core/core.go; v0.15.2 pkg/controller/core/core.go
        kinds: [kueue.x-k8s.io/WorkloadPriorityClass]
        why: It reads one only when a job names it.
      - releases: 0.6.0 to 0.8
        source: v0.6.0 cmd/kueue/main.go; v0.8.4 cmd/kueue/main.go
        kinds: [kueue.x-k8s.io/MultiKueueCluster, kueue.x-k8s.io/MultiKueueConfig]
        why: Their feature gate is off by default.
      - releases: 0.9.0 to 0.13
        source: v0.9.0 cmd/kueue/main.go; v0.13.10 cmd/kueue/main.go
        kinds: [kueue.x-k8s.io/Topology]
        why: Its feature gate is off by default.
