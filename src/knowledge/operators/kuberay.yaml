operator: KubeRay
upstream:
  repository: ray-project/kuberay
  crds: [ray-operator/config/crd/bases/*.yaml]
  setUp:
    - ray-operator/main.go
    - ray-operator/controllers/*controller.go
    - ray-operator/controllers/ray/batchscheduler/*.go
  manifests: [helm-chart/kuberay-operator, ray-operator/config/default]
images:
  - name: kuberay
    repositories: [kuberay/operator, bitnami/kuberay-operator, bitnamilegacy/kuberay-operator]
    tagSuffixes: ["-debian-*"]
    readUpTo: 1.7.0
    needs:
      - releases: 0.1.0 to 0.6
        source: v0.1.0 ray-operator/main.go; v0.6.0 ray-operator/main.go
        apis: [ray.io/v1alpha1/RayCluster]
      - releases: 0.3.0 to 0.6
        source: v0.3.0 ray-operator/main.go; v0.6.0 ray-operator/main.go
        apis: [ray.io/v1alpha1/RayJob, ray.io/v1alpha1/RayService]
      - releases: 1.0.0 to 1.7.0
        source: v1.0.0 ray-operator/main.go; v1.7.0 ray-operator/main.go
        apis: [ray.io/v1/RayCluster, ray.io/v1/RayJob, ray.io/v1/RayService]
      - releases: 1.6.0 to 1.7.0
        source: >-
          v1.6.0 ray-operator/main.go, ray-operator/pkg/features/features.go; v1.7.0 ray-operator/main.go,
          ray-operator/pkg/features/features.go
        when: [{ flag: feature-gates, is: ["*RayCronJob=true*"] }]
        apis: [ray.io/v1/RayCronJob]
      # With a config file the program ignores the flags that choose a scheduler.
      - releases: 0.4.0 to 1.7.0
        source: >-
          v0.4.0 ray-operator/main.go, ray-operator/controllers/ray/batchscheduler/volcano/volcano_scheduler.go; v1.7.0
          ray-operator/main.go, ray-operator/controllers/ray/batchscheduler/volcano/volcano_scheduler.go
        when: [{ flag: enable-batch-scheduler }]
        unless: [{ flag: config, is: ["*"] }]
        apis: [scheduling.volcano.sh/v1beta1/PodGroup]
      - releases: 1.2.2 to 1.7.0
        source: >-
          v1.2.2 ray-operator/main.go, ray-operator/controllers/ray/batchscheduler/volcano/volcano_scheduler.go; v1.7.0
          ray-operator/main.go, ray-operator/controllers/ray/batchscheduler/volcano/volcano_scheduler.go
        when: [{ flag: batch-scheduler, is: [volcano] }]
        unless: [{ flag: config, is: ["*"] }]
        apis: [scheduling.volcano.sh/v1beta1/PodGroup]
