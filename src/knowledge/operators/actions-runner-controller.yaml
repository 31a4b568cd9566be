operator: Actions Runner Controller
upstream:
  repository: actions/actions-runner-controller
  tags: 'v(\d+)\.(\d+)\.(\d+)'
  crds: ["config/crd/bases/actions.summerwind*.yaml"]
  setUp: [main.go, "controllers/*_controller.go"]
  manifests: [charts/actions-runner-controller]
images:
  # The webhook server and the metrics server run from this image too.
  - name: actions-runner-controller
    repositories: [summerwind/actions-runner-controller]
    readUpTo: 0.27.6
    unless: [{ word: ["*github-webhook-server", "*actions-metrics-server"] }]
    needs:
      - releases: 0.20.4 to 0.27.0
        source: v0.20.4 main.go; v0.27.0 main.go
        apis:
          - actions.summerwind.dev/v1alpha1/HorizontalRunnerAutoscaler
          - actions.summerwind.dev/v1alpha1/Runner
          - actions.summerwind.dev/v1alpha1/RunnerDeployment
          - actions.summerwind.dev/v1alpha1/RunnerReplicaSet
          - actions.summerwind.dev/v1alpha1/RunnerSet
      - releases: 0.27.1 to 0.27.6
        source: v0.27.1 main.go; v0.27.6 main.go
        unless: [{ flag: auto-scaling-runner-set-only }]
        apis:
          - actions.summerwind.dev/v1alpha1/HorizontalRunnerAutoscaler
          - actions.summerwind.dev/v1alpha1/Runner
          - actions.summerwind.dev/v1alpha1/RunnerDeployment
          - actions.summerwind.dev/v1alpha1/RunnerReplicaSet
          - actions.summerwind.dev/v1alpha1/RunnerSet
      - releases: 0.27.1 to 0.27.6
        source: v0.27.1 main.go; v0.27.6 main.go
        when: [{ flag: auto-scaling-runner-set-only }]
        apis:
          - actions.github.com/v1alpha1/AutoscalingListener
          - actions.github.com/v1alpha1/AutoscalingRunnerSet
          - actions.github.com/v1alpha1/EphemeralRunner
          - actions.github.com/v1alpha1/EphemeralRunnerSet
