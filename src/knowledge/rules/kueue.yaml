ecosystem: Kueue

rules:
  # Only for Kueue's own controllers. The parameters of others are left to shapes.
  - name: kueue-check-parameters
    source: kubernetes-sigs/kueue pkg/util/admissioncheck/admissioncheck.go
    holders: [kueue.x-k8s.io/AdmissionCheck]
    paths: [spec.parameters]
    when: { spec.controllerName: [kueue.x-k8s.io/provisioning-request, kueue.x-k8s.io/multikueue] }
    fields: { group: apiGroup, kind: kind }
    accepts: [kueue.x-k8s.io/ProvisioningRequestConfig, kueue.x-k8s.io/MultiKueueConfig]
    case: strict
    coreAliases: []

  # Copies of a job's pod templates, from which no pod is made. With MultiKueue the job runs elsewhere.
  - name: kueue-pod-sets
    source: kubernetes-sigs/kueue pkg/controller/jobframework/reconciler.go
    holders: [kueue.x-k8s.io/Workload]
    paths: [spec.podSets]
    role: skip
