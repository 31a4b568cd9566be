ecosystem: Katib

rules:
  - name: katib-trial-template
    source: kubeflow/katib pkg/controller.v1beta1/experiment/manifest/generator.go, pkg/controller.v1beta1/trial/trial_controller.go
    holders: [kubeflow.org/Experiment]
    paths: [spec.trialTemplate.trialSpec]
    role: created
    coreAliases: []

  # The controller's copy of the template, which was judged in the Experiment.
  - name: katib-trial-copy
    source: kubeflow/katib pkg/controller.v1beta1/experiment/experiment_controller_util.go
    holders: [kubeflow.org/Trial]
    paths: [spec.runSpec]
    role: skip
