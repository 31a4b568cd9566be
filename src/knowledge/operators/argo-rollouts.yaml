operator: Argo Rollouts
upstream:
  repository: argoproj/argo-rollouts
  crds: ["manifests/crds/*.yaml"]
  setUp: [controller/controller.go, cmd/rollouts-controller/main.go]
  setUpLines: 'WaitForCacheSync|NewTolerant|DoesIstioExist|onlyAnalysisMode'
  manifests: [manifests/install.yaml]
  placeholders: ["quay.io/argoproj/argo-rollouts:*"]
images:
  - name: argo-rollouts
    repositories: [argoproj/argo-rollouts]
    readUpTo: 1.9.1
    needs:
      - releases: 1.1.1 to 1.9.1
        source: v1.1.1 controller/controller.go; v1.9.1 controller/controller.go
        apis: [argoproj.io/v1alpha1/AnalysisRun, argoproj.io/v1alpha1/AnalysisTemplate]
      - releases: 1.1.1 to 1.9.1
        source: v1.1.1 controller/controller.go; v1.9.1 controller/controller.go, cmd/rollouts-controller/main.go
        unless: [{ flag: controllers, is: ["*analysis*"] }]
        apis: [argoproj.io/v1alpha1/Experiment, argoproj.io/v1alpha1/Rollout]
      - releases: 1.1.1 to 1.9.1
        source: v1.1.1 controller/controller.go, cmd/rollouts-controller/main.go; v1.9.1 controller/controller.go
        unless: [{ flag: namespaced }]
        apis: [argoproj.io/v1alpha1/ClusterAnalysisTemplate]
      - releases: 1.1.1
        source: v1.1.1 controller/controller.go, cmd/rollouts-controller/main.go
        apis: [extensions/v1beta1/Ingress]
    optional:
      - releases: 1.1.1 to 1.9.1
        source: v1.1.1 cmd/rollouts-controller/main.go; v1.9.1 controller/controller.go
        kinds: ["networking.istio.io/*"]
        why: It looks for Istio first.
