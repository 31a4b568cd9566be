operator: Argo Workflows
upstream:
  repository: argoproj/argo-workflows
  crds: ["manifests/base/crds/minimal/*.yaml"]
  setUp: [workflow/controller/controller.go, workflow/cron/controller.go]
  setUpLines: 'WaitFor\w*CacheSync|HasSynced|NewTolerant'
  manifests: [manifests/base/workflow-controller]
  placeholders: ["quay.io/argoproj/workflow-controller:*"]
images:
  - name: argo-workflow-controller
    repositories:
      - argoproj/workflow-controller
      - bitnami/argo-workflow-controller
      - bitnamilegacy/argo-workflow-controller
    tagSuffixes: ["-debian-*"]
    readUpTo: 4.1.2
    needs:
      - releases: 3.2.6 to 4.1.2
        source: v3.2.6 workflow/controller/controller.go; v4.1.2 workflow/controller/controller.go
        apis: [argoproj.io/v1alpha1/Workflow, argoproj.io/v1alpha1/WorkflowTemplate]
      - releases: 3.3.0 to 4.1.2
        source: v3.3.0 workflow/controller/controller.go
        apis: [argoproj.io/v1alpha1/WorkflowTaskResult, argoproj.io/v1alpha1/WorkflowTaskSet]
      - releases: 3.4.0 to 4.1.2
        source: v3.4.0 workflow/controller/controller.go
        apis: [argoproj.io/v1alpha1/WorkflowArtifactGCTask]
    optional:
      - releases: 3.2.6 to 4.1.2
        source: v3.2.6 workflow/controller/controller.go; v4.1.2 workflow/controller/controller.go
        kinds: [argoproj.io/ClusterWorkflowTemplate]
        why: It watches them only if its RBAC allows that.
      - releases: 3.2.6 to 4.1.2
        source: v4.1.2 workflow/cron/controller.go
        kinds: [argoproj.io/CronWorkflow]
        why: It does not wait for this informer, so other workflows run.
      - releases: 3.2.6 to 4.1.2
        source: v4.1.2 workflow/controller/controller.go
        kinds: [argoproj.io/WorkflowEventBinding]
        why: The controller does not watch it.
      - releases: 3.2.6 to 3.2
        source: v3.2.6 workflow/controller/controller.go
        kinds: [argoproj.io/WorkflowTaskSet]
        why: It does not wait for this informer yet.
