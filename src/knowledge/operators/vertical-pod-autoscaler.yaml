operator: Vertical Pod Autoscaler
upstream:
  repository: kubernetes/autoscaler
  tags: 'vertical-pod-autoscaler-(\d+)\.(\d+)\.(\d+)'
  crds: ["vertical-pod-autoscaler/deploy/vpa-v1-crd*.yaml"]
  setUp:
    - vertical-pod-autoscaler/pkg/*/main.go
    - vertical-pod-autoscaler/pkg/utils/vpa/api.go
    - vertical-pod-autoscaler/pkg/updater/logic/updater.go
    - vertical-pod-autoscaler/pkg/recommender/routines/*.go
  setUpLines: 'NewVpa\w*Lister\(|NewListWatchFromClient\(|WaitForCacheSync\('
  manifests: [vertical-pod-autoscaler/deploy/*-deployment.yaml]
images:
  - name: vpa-recommender
    repositories: [autoscaling/vpa-recommender]
    readUpTo: 1.7.1
    needs:
      - releases: 0.9.2 to 1.7.1
        source: >-
          vertical-pod-autoscaler-0.9.2 vertical-pod-autoscaler/pkg/utils/vpa/api.go,
          vertical-pod-autoscaler/pkg/recommender/main.go; vertical-pod-autoscaler-1.7.1
          vertical-pod-autoscaler/pkg/utils/vpa/api.go, vertical-pod-autoscaler/pkg/recommender/main.go,
          vertical-pod-autoscaler/pkg/recommender/routines/recommender_controller.go
        apis: [autoscaling.k8s.io/v1/VerticalPodAutoscaler]
      - releases: 0.9.2 to 0.11
        source: >-
          vertical-pod-autoscaler-0.9.2 vertical-pod-autoscaler/pkg/target/fetcher.go; vertical-pod-autoscaler-0.11.0
          vertical-pod-autoscaler/pkg/target/fetcher.go, vertical-pod-autoscaler/pkg/recommender/input/cluster_feeder.go
        apis: [batch/v1beta1/CronJob]
      # It waits for this cache even with --storage=prometheus.
      - releases: 1.5.0 to 1.7.1
        source: >-
          vertical-pod-autoscaler-1.5.0 vertical-pod-autoscaler/pkg/utils/vpa/api.go,
          vertical-pod-autoscaler/pkg/recommender/main.go; vertical-pod-autoscaler-1.7.1
          vertical-pod-autoscaler/pkg/utils/vpa/api.go, vertical-pod-autoscaler/pkg/recommender/main.go,
          vertical-pod-autoscaler/pkg/recommender/routines/recommender_controller.go
        apis: [autoscaling.k8s.io/v1/VerticalPodAutoscalerCheckpoint]
    optional:
      - releases: 0.9.2 to 1.4
        source: >-
          vertical-pod-autoscaler-0.9.2 vertical-pod-autoscaler/pkg/utils/vpa/api.go,
          vertical-pod-autoscaler/pkg/recommender/main.go; vertical-pod-autoscaler-1.4.2
          vertical-pod-autoscaler/pkg/utils/vpa/api.go, vertical-pod-autoscaler/pkg/recommender/main.go
        kinds: [autoscaling.k8s.io/VerticalPodAutoscalerCheckpoint]
        why: It reads and writes checkpoints without a cache that it would wait for.
  - name: vpa-updater
    repositories: [autoscaling/vpa-updater]
    readUpTo: 1.7.1
    needs:
      - releases: 0.9.2 to 1.7.1
        source: >-
          vertical-pod-autoscaler-0.9.2 vertical-pod-autoscaler/pkg/utils/vpa/api.go,
          vertical-pod-autoscaler/pkg/updater/logic/updater.go; vertical-pod-autoscaler-1.7.1
          vertical-pod-autoscaler/pkg/utils/vpa/api.go, vertical-pod-autoscaler/pkg/updater/logic/updater.go
        apis: [autoscaling.k8s.io/v1/VerticalPodAutoscaler]
      - releases: 0.9.2 to 0.11
        source: >-
          vertical-pod-autoscaler-0.9.2 vertical-pod-autoscaler/pkg/target/fetcher.go; vertical-pod-autoscaler-0.11.0
          vertical-pod-autoscaler/pkg/target/fetcher.go, vertical-pod-autoscaler/pkg/updater/main.go
        apis: [batch/v1beta1/CronJob]
  - name: vpa-admission-controller
    repositories: [autoscaling/vpa-admission-controller]
    readUpTo: 1.7.1
    needs:
      - releases: 0.9.2 to 1.7.1
        source: >-
          vertical-pod-autoscaler-0.9.2 vertical-pod-autoscaler/pkg/utils/vpa/api.go,
          vertical-pod-autoscaler/pkg/admission-controller/main.go; vertical-pod-autoscaler-1.7.1
          vertical-pod-autoscaler/pkg/utils/vpa/api.go, vertical-pod-autoscaler/pkg/admission-controller/main.go
        apis: [autoscaling.k8s.io/v1/VerticalPodAutoscaler]
      - releases: 0.9.2 to 0.11
        source: >-
          vertical-pod-autoscaler-0.9.2 vertical-pod-autoscaler/pkg/target/fetcher.go; vertical-pod-autoscaler-0.11.0
          vertical-pod-autoscaler/pkg/target/fetcher.go, vertical-pod-autoscaler/pkg/admission-controller/main.go
        apis: [batch/v1beta1/CronJob]
