operator: Actions Runner Controller for runner scale sets
upstream:
  repository: actions/actions-runner-controller
  tags: 'gha-runner-scale-set-(\d+)\.(\d+)\.(\d+)'
  crds: ["charts/gha-runner-scale-set-controller/crds/*.yaml"]
  setUp: [main.go, "controllers/actions.github.com/*_controller.go", controllers/actions.github.com/indexer.go]
  manifests: [charts/gha-runner-scale-set-controller, charts/actions-runner-controller-2]
images:
  # The listeners run from this image too, without the flag.
  - name: gha-runner-scale-set-controller
    # Release 0.2.0 had the second name.
    repositories: [actions/gha-runner-scale-set-controller, actions/actions-runner-controller-2]
    readUpTo: 0.14.2
    needs:
      - releases: 0.2.0 to 0.14.2
        source: gha-runner-scale-set-0.2.0 main.go; gha-runner-scale-set-0.14.2 main.go
        when: [{ flag: auto-scaling-runner-set-only }]
        apis:
          - actions.github.com/v1alpha1/AutoscalingListener
          - actions.github.com/v1alpha1/AutoscalingRunnerSet
          - actions.github.com/v1alpha1/EphemeralRunner
          - actions.github.com/v1alpha1/EphemeralRunnerSet
