# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: tekton.dev, kind: Pipeline, versions: [v1] }
  - { group: tekton.dev, kind: PipelineRun, versions: [v1] }
  - { group: tekton.dev, kind: TaskRun, versions: [v1] }
  - { group: tekton.dev, kind: CustomRun, versions: [v1beta1] }
  - { group: shop.example.org, kind: Approval, versions: [v1] }
  - { group: tekton.dev, kind: Task, versions: [v1] }

cases:
  - rule: tekton-named-custom-task
    name: A named custom task without its CRD
    verdict: warn
    object:
      apiVersion: tekton.dev/v1
      kind: Pipeline
      spec: { tasks: [{ taskRef: { apiVersion: loops.example.org/v1, kind: Loop, name: tests } }] }

  - rule: tekton-named-custom-task
    name: A named custom task with its CRD
    verdict: silent
    object:
      apiVersion: tekton.dev/v1
      kind: Pipeline
      spec: { tasks: [{ taskRef: { apiVersion: shop.example.org/v1, kind: Approval, name: release } }] }

  - rule: tekton-tasks
    name: A custom task without a name needs no CRD
    verdict: silent
    object:
      apiVersion: tekton.dev/v1
      kind: Pipeline
      spec: { tasks: [{ taskRef: { apiVersion: waits.example.org/v1, kind: Wait } }] }

  - rule: tekton-tasks
    name: An inline custom task
    verdict: silent
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      spec:
        pipelineSpec:
          finally: [{ taskSpec: { apiVersion: waits.example.org/v1, kind: Wait, spec: {} } }]

  - rule: tekton-tasks
    name: The run of a custom task without a name
    verdict: silent
    object:
      apiVersion: tekton.dev/v1beta1
      kind: CustomRun
      spec: { customRef: { apiVersion: waits.example.org/v1, kind: Wait } }

  - rule: tekton-tasks
    name: A TaskRun does not read its task's version
    verdict: silent
    object:
      apiVersion: tekton.dev/v1
      kind: TaskRun
      spec: { taskRef: { apiVersion: tekton.dev/v1alpha1, kind: Task, name: build } }

  - rule: tekton-parameters
    name: A parameter that looks like a reference
    verdict: silent
    object:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      spec: { params: [{ value: { apiVersion: mills.example.org/v1, kind: Mill, name: main } }] }

  - rule: tekton-task-kind
    name: A ClusterTask, which Tekton has removed
    verdict: warn
    object:
      apiVersion: tekton.dev/v1
      kind: Pipeline
      spec: { tasks: [{ taskRef: { kind: ClusterTask, name: build } }] }

  - rule: tekton-task-kind
    name: A Task
    verdict: silent
    object:
      apiVersion: tekton.dev/v1
      kind: Pipeline
      spec: { tasks: [{ taskRef: { kind: Task, name: build } }] }
