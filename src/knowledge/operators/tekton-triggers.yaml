operator: Tekton Triggers
upstream:
  repository: tektoncd/triggers
  crds: ["config/300-*.yaml"]
  setUp: ["cmd/*/main.go", "pkg/reconciler/*controller.go"]
  manifests: [config/controller.yaml]
  placeholders: ["ko://github.com/tektoncd/triggers/cmd/controller"]
images:
  # It waits for the informer of every kind whose injection package it imports, directly or not.
  - name: tekton-triggers-controller
    repositories: [tektoncd/triggers/cmd/controller, "tektoncd/triggers/controller-*"]
    readUpTo: 0.37.0
    needs:
      - releases: 0.18.1 to 0.37.0
        source: v0.18.1 cmd/controller/main.go; v0.37.0 cmd/controller/main.go
        apis: [triggers.tekton.dev/v1alpha1/ClusterInterceptor, triggers.tekton.dev/v1beta1/EventListener]
      - releases: 0.19.0 to 0.37.0
        source: v0.19.0 cmd/controller/main.go; v0.37.0 cmd/controller/main.go
        apis:
          - triggers.tekton.dev/v1beta1/ClusterTriggerBinding
          - triggers.tekton.dev/v1beta1/TriggerBinding
          - triggers.tekton.dev/v1beta1/TriggerTemplate
      - releases: 0.22.0 to 0.37.0
        source: v0.22.0 cmd/controller/main.go; v0.37.0 cmd/controller/main.go
        apis: [triggers.tekton.dev/v1alpha1/Interceptor]
    optional:
      - releases: 0.18.1
        source: v0.18.1 cmd/controller/main.go
        kinds:
          - triggers.tekton.dev/ClusterTriggerBinding
          - triggers.tekton.dev/TriggerBinding
          - triggers.tekton.dev/TriggerTemplate
        why: Only the pods of event listeners watch these.
      - releases: 0.18.1 to 0.37.0
        source: v0.18.1 cmd/controller/main.go; v0.37.0 cmd/controller/main.go
        kinds: [triggers.tekton.dev/Trigger]
        why: Only the pods of event listeners watch it.
