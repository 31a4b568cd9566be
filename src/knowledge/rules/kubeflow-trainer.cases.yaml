# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: trainer.kubeflow.org, kind: TrainJob, versions: [v1alpha1] }
  - { group: trainer.kubeflow.org, kind: ClusterTrainingRuntime, versions: [v1alpha1] }
cases:
  - rule: kubeflow-trainer-runtime
    name: A runtime with a misspelt kind and no group
    verdict: deny
    object:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      spec: { runtimeRef: { kind: ClusterTrainRuntime, name: torch } }
  - rule: kubeflow-trainer-runtime
    name: A runtime by name alone
    verdict: silent
    object:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      spec: { runtimeRef: { name: torch } }
