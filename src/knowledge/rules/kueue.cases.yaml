# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kueue.x-k8s.io, kind: AdmissionCheck, versions: [v1beta2] }
  - { group: kueue.x-k8s.io, kind: MultiKueueConfig, versions: [v1beta2] }
  - { group: kueue.x-k8s.io, kind: ProvisioningRequestConfig, versions: [v1beta2] }
  - { group: kueue.x-k8s.io, kind: Workload, versions: [v1beta2] }

cases:
  - rule: kueue-check-parameters
    name: Parameters whose kind has the wrong case
    verdict: deny
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      spec:
        controllerName: kueue.x-k8s.io/multikueue
        parameters: { apiGroup: kueue.x-k8s.io, kind: MultikueueConfig, name: all }

  - rule: kueue-check-parameters
    name: Parameters in a ConfigMap, which Kueue does not take
    verdict: warn
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      spec:
        controllerName: kueue.x-k8s.io/multikueue
        parameters: { apiGroup: "", kind: ConfigMap, name: all }

  - rule: kueue-check-parameters
    name: A MultiKueueConfig
    verdict: silent
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      spec:
        controllerName: kueue.x-k8s.io/multikueue
        parameters: { apiGroup: kueue.x-k8s.io, kind: MultiKueueConfig, name: all }

  - rule: kueue-pod-sets
    name: A volume source that only a worker cluster serves
    verdict: silent
    object:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      spec:
        podSets:
          - template:
              spec:
                volumes:
                  - ephemeral:
                      volumeClaimTemplate:
                        spec: { dataSourceRef: { apiGroup: data.example.org, kind: Corpus, name: books } }
