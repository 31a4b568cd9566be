ecosystem: Tekton Pipelines

rules:
  # Tekton only hands the reference on. The custom task's own controller is expected to get the named object.
  - name: tekton-named-custom-task
    source: tektoncd/pipeline pkg/apis/pipeline/v1/taskref_types.go, pkg/controller/filter.go, docs/customruns.md
    holders: ["tekton.dev/{Pipeline,PipelineRun,CustomRun}"]
    paths: ["{spec,spec.pipelineSpec}.{tasks,finally}[].taskRef", spec.customRef]
    when: { ./apiVersion: ["?*"], ./name: ["?*"] }
    warnOnly: true

  # Without an apiVersion, Tekton's own webhook refuses every kind but Task.
  - name: tekton-task-kind
    source: tektoncd/pipeline pkg/apis/pipeline/v1/pipeline_validation.go
    holders: ["tekton.dev/{Pipeline,PipelineRun}"]
    paths: ["{spec,spec.pipelineSpec}.{tasks,finally}[].taskRef"]
    when: { ./apiVersion: [""] }
    fields: { kind: kind }
    defaults: { group: tekton.dev }
    warnOnly: true

  # Without a name, a custom task's apiVersion and kind only pick a controller. A TaskRun always gets a Task.
  - name: tekton-tasks
    source: tektoncd/pipeline pkg/controller/filter.go, pkg/reconciler/taskrun/resources/taskref.go
    holders: ["tekton.dev/{Pipeline,PipelineRun,TaskRun,CustomRun}"]
    paths: ["{spec,spec.pipelineSpec}.{tasks,finally}[]", "spec.{taskRef,customRef,customSpec}"]
    role: skip

  # Parameters are data for the steps, which may work on any cluster.
  - name: tekton-parameters
    source: tektoncd/pipeline pkg/apis/pipeline/v1/param_types.go
    holders: ["tekton.dev/{Pipeline,PipelineRun,Task,TaskRun,CustomRun,StepAction}"]
    paths: ["{spec,spec.pipelineSpec,spec.taskSpec}{,.steps[]}.params"]
    role: skip
