operator: Tekton Pipelines
upstream:
  repository: tektoncd/pipeline
  crds: ["config/300-*.yaml"]
  setUp: ["cmd/*/main.go", "pkg/reconciler/*controller.go"]
  manifests: ["config/*.yaml"]
  placeholders:
    tekton-pipelines-controller: ["ko://github.com/tektoncd/pipeline/cmd/controller"]
    tekton-pipelines-events: ["ko://github.com/tektoncd/pipeline/cmd/events"]
    tekton-pipelines-resolvers: ["ko://github.com/tektoncd/pipeline/cmd/resolvers"]
images:
  - name: tekton-pipelines-controller
    repositories: [tektoncd/pipeline/cmd/controller, "tektoncd/pipeline/controller-*"]
    readUpTo: 1.15.0
    needs:
      - releases: 0.31.0 to 0.31
        source: v0.31.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v0.31.4 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1beta1/ClusterTask, tekton.dev/v1beta1/Pipeline, tekton.dev/v1beta1/Task]
      - releases: 0.31.0 to 0.36
        source: v0.31.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v0.36.1 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1alpha1/Condition]
      - releases: 0.31.0 to 0.45
        source: v0.31.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v0.45.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1alpha1/PipelineResource]
      - releases: 0.31.0 to 0.46
        source: v0.31.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v0.46.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1alpha1/Run]
      - releases: 0.31.0 to 0.48
        source: v0.31.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v0.48.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1beta1/PipelineRun, tekton.dev/v1beta1/TaskRun]
      - releases: 0.35.0 to 0.40
        source: v0.35.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v0.40.2 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [resolution.tekton.dev/v1alpha1/ResolutionRequest]
      - releases: 0.41.0 to 1.15.0
        source: v0.41.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v1.15.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [resolution.tekton.dev/v1beta1/ResolutionRequest]
      - releases: 0.42.0 to 1.15.0
        source: v0.42.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v1.15.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1beta1/CustomRun]
      - releases: 0.43.0 to 1.15.0
        source: v0.43.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v1.15.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1alpha1/VerificationPolicy]
      - releases: 0.49.0 to 1.15.0
        source: v0.49.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v1.15.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        apis: [tekton.dev/v1/PipelineRun, tekton.dev/v1/TaskRun]
    optional:
      - releases: 0.32.0 to 1.15.0
        source: v0.32.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v1.15.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        kinds: [tekton.dev/Pipeline, tekton.dev/Task]
        why: It reads these only when a run refers to one.
      - releases: 0.32.0 to 0.70
        source: v0.32.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v0.70.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        kinds: [tekton.dev/ClusterTask]
        why: It reads these only when a run refers to one.
      - releases: 0.53.0 to 1.15.0
        source: v0.53.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go; v1.15.0 pkg/reconciler/pipelinerun/controller.go, pkg/reconciler/taskrun/controller.go
        kinds: [tekton.dev/StepAction]
        why: It reads these only when a run refers to one.
  - name: tekton-pipelines-events
    repositories: [tektoncd/pipeline/cmd/events, "tektoncd/pipeline/events-*"]
    readUpTo: 1.15.0
    needs:
      - releases: 0.48.0 to 1.15.0
        source: v0.48.0 cmd/events/main.go; v1.15.0 cmd/events/main.go
        apis: [tekton.dev/v1beta1/CustomRun]
      - releases: 1.12.0 to 1.15.0
        source: v1.12.0 cmd/events/main.go; v1.15.0 cmd/events/main.go
        apis: [tekton.dev/v1/PipelineRun, tekton.dev/v1/TaskRun]
  - name: tekton-pipelines-resolvers
    repositories: [tektoncd/pipeline/cmd/resolvers, "tektoncd/pipeline/resolvers-*"]
    readUpTo: 1.15.0
    needs:
      - releases: 0.40.0 to 0.40
        source: v0.40.0 cmd/resolvers/main.go; v0.40.2 cmd/resolvers/main.go
        apis: [resolution.tekton.dev/v1alpha1/ResolutionRequest]
      - releases: 0.41.0 to 1.15.0
        source: v0.41.0 cmd/resolvers/main.go; v1.15.0 cmd/resolvers/main.go
        apis: [resolution.tekton.dev/v1beta1/ResolutionRequest]
