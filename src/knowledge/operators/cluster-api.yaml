operator: Cluster API
upstream:
  repository: kubernetes-sigs/cluster-api
  crds: [config/crd/bases/*.yaml, core/config/crd/bases/*.yaml]
  setUp: [main.go, core/main.go, internal/controllers/*controller.go, core/reconcilers/*controller.go]
  manifests: [core/config/default, config/default]
  placeholders: ["controller:latest", "gcr.io/k8s-staging-cluster-api/cluster-api-controller:*"]
images:
  - name: cluster-api
    repositories: [cluster-api/cluster-api-controller]
    readUpTo: 1.14.0
    needs:
      - releases: 1.0.2 to 1.10
        source: v1.0.2 main.go; v1.10.10 main.go
        apis:
          - cluster.x-k8s.io/v1beta1/Cluster
          - cluster.x-k8s.io/v1beta1/Machine
          - cluster.x-k8s.io/v1beta1/MachineDeployment
          - cluster.x-k8s.io/v1beta1/MachineHealthCheck
          - cluster.x-k8s.io/v1beta1/MachineSet
      - releases: 1.11.0 to 1.14.0
        source: v1.11.0 main.go; v1.14.0 core/main.go
        apis:
          - cluster.x-k8s.io/v1beta2/Cluster
          - cluster.x-k8s.io/v1beta2/Machine
          - cluster.x-k8s.io/v1beta2/MachineDeployment
          - cluster.x-k8s.io/v1beta2/MachineHealthCheck
          - cluster.x-k8s.io/v1beta2/MachineSet
      - releases: 1.0.2 to 1.6
        source: v1.0.2 main.go, feature/feature.go; v1.6.8 main.go, feature/feature.go
        when: [{ flag: feature-gates, is: ["*MachinePool=true*"] }]
        apis: [cluster.x-k8s.io/v1beta1/MachinePool]
      - releases: 1.7.0 to 1.10
        source: v1.7.0 main.go, feature/feature.go; v1.10.10 main.go, feature/feature.go
        unless: [{ flag: feature-gates, is: ["*MachinePool=false*"] }]
        apis: [cluster.x-k8s.io/v1beta1/MachinePool]
      - releases: 1.11.0 to 1.14.0
        source: v1.11.0 main.go, feature/feature.go; v1.14.0 core/main.go, feature/feature.go
        unless: [{ flag: feature-gates, is: ["*MachinePool=false*"] }]
        apis: [cluster.x-k8s.io/v1beta2/MachinePool]
      - releases: 1.0.2 to 1.10
        source: v1.0.2 main.go, feature/feature.go; v1.10.10 main.go, feature/feature.go
        unless: [{ flag: feature-gates, is: ["*ClusterResourceSet=false*"] }]
        apis:
          - addons.cluster.x-k8s.io/v1beta1/ClusterResourceSet
          - addons.cluster.x-k8s.io/v1beta1/ClusterResourceSetBinding
      - releases: "1.11"
        source: v1.11.0 main.go, feature/feature.go; v1.11.11 main.go, feature/feature.go
        unless: [{ flag: feature-gates, is: ["*ClusterResourceSet=false*"] }]
        apis:
          - addons.cluster.x-k8s.io/v1beta2/ClusterResourceSet
          - addons.cluster.x-k8s.io/v1beta2/ClusterResourceSetBinding
      - releases: 1.12.0 to 1.14.0
        source: v1.12.0 main.go; v1.14.0 core/main.go
        apis:
          - addons.cluster.x-k8s.io/v1beta2/ClusterResourceSet
          - addons.cluster.x-k8s.io/v1beta2/ClusterResourceSetBinding
      - releases: 1.0.2 to 1.10
        source: >-
          v1.0.2 main.go, feature/feature.go, controllers/topology/cluster_controller.go; v1.10.10 main.go,
          feature/feature.go
        when: [{ flag: feature-gates, is: ["*ClusterTopology=true*"] }]
        apis: [cluster.x-k8s.io/v1beta1/ClusterClass]
      - releases: 1.11.0 to 1.14.0
        source: v1.11.0 main.go, feature/feature.go; v1.14.0 core/main.go, feature/feature.go
        when: [{ flag: feature-gates, is: ["*ClusterTopology=true*"] }]
        apis: [cluster.x-k8s.io/v1beta2/ClusterClass]
      - releases: 1.2.0 to 1.10
        source: v1.2.0 main.go, feature/feature.go; v1.10.10 main.go, feature/feature.go
        when: [{ flag: feature-gates, is: ["*RuntimeSDK=true*"] }]
        apis: [runtime.cluster.x-k8s.io/v1alpha1/ExtensionConfig]
      - releases: 1.11.0 to 1.14.0
        source: v1.11.0 main.go, feature/feature.go; v1.14.0 core/main.go, feature/feature.go
        when: [{ flag: feature-gates, is: ["*RuntimeSDK=true*"] }]
        apis: [runtime.cluster.x-k8s.io/v1beta2/ExtensionConfig]
    optional:
      - releases: 1.2.0 to 1.14.0
        source: v1.2.0 main.go; v1.14.0 core/main.go
        kinds: [ipam.cluster.x-k8s.io/*]
        why: It runs no controller for these kinds, which are for the providers.
      - releases: 1.9.0 to 1.14.0
        source: v1.9.0 internal/controllers/machine/drain/drain.go; v1.14.0 core/reconcilers/machine/drain/drain.go
        kinds: [cluster.x-k8s.io/MachineDrainRule]
        why: It lists this kind only when it drains a node.
