# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kubeflow.org, kind: Experiment, versions: [v1beta1] }
  - { group: kubeflow.org, kind: Trial, versions: [v1beta1] }
cases:
  - rule: katib-trial-template
    name: A trial of a training kind that is not installed
    verdict: deny
    object:
      apiVersion: kubeflow.org/v1beta1
      kind: Experiment
      spec: { trialTemplate: { trialSpec: { apiVersion: kubeflow.org/v1, kind: PyTorchJob, spec: {} } } }
  - rule: katib-trial-template
    name: A trial in a group that is not installed
    verdict: warn
    object:
      apiVersion: kubeflow.org/v1beta1
      kind: Experiment
      spec: { trialTemplate: { trialSpec: { apiVersion: tekton.dev/v1, kind: PipelineRun, spec: {} } } }
  - rule: katib-trial-template
    name: A trial that is a Job
    verdict: silent
    object:
      apiVersion: kubeflow.org/v1beta1
      kind: Experiment
      spec: { trialTemplate: { trialSpec: { apiVersion: batch/v1, kind: Job, spec: {} } } }
  - rule: katib-trial-copy
    name: A Trial whose job's API is gone
    verdict: silent
    object:
      apiVersion: kubeflow.org/v1beta1
      kind: Trial
      spec: { runSpec: { apiVersion: kubeflow.org/v1, kind: PyTorchJob, spec: {} } }
