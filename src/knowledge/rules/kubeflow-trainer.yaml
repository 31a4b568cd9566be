ecosystem: Kubeflow Trainer

rules:
  # Group and kind are the key to a registry of runtimes. The defaults are the CRD's.
  - name: kubeflow-trainer-runtime
    source: kubeflow/trainer pkg/runtime/runtime.go, pkg/controller/trainjob_controller.go
    holders: ["trainer.kubeflow.org/{Train,Optimization}Job"]
    paths: ["spec{,.trainJobTemplate.spec}.runtimeRef"]
    fields: { group: apiGroup, kind: kind }
    defaults: { group: trainer.kubeflow.org, kind: ClusterTrainingRuntime }
    case: strict
