# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: velero.io, kind: Backup, versions: [v1] }
  - { group: velero.io, kind: Schedule, versions: [v1] }
  - { group: velero.io, kind: Restore, versions: [v1] }
cases:
  - rule: velero-included-resources
    name: A schedule that includes a misspelt resource
    verdict: warn
    object:
      apiVersion: velero.io/v1
      kind: Schedule
      spec: { template: { includedResources: [deploymnts.apps] } }
  - rule: velero-included-resources
    name: A backup that includes a resource of an absent group
    verdict: warn
    object:
      apiVersion: velero.io/v1
      kind: Backup
      spec: { includedNamespaceScopedResources: [fleets.shop.example.org] }
  - rule: velero-included-resources
    name: Plurals, singulars, short names and wildcards
    verdict: silent
    object:
      apiVersion: velero.io/v1
      kind: Schedule
      spec:
        template:
          includedResources:
            - deployments.apps
            - statefulset.apps
            - ingresses.networking.k8s.io
            - secrets
            - pvc
            - "*"
            - "*.apps"
  - rule: velero-included-resources
    name: A finished backup from another cluster
    verdict: silent
    object:
      apiVersion: velero.io/v1
      kind: Backup
      spec: { includedResources: [fleets.shop.example.org] }
      status: { phase: Completed }
  - rule: velero-config-maps
    name: A resource policy with a group that is never read
    verdict: silent
    object:
      apiVersion: velero.io/v1
      kind: Backup
      spec: { resourcePolicy: { apiGroup: velero.io, kind: configmap, name: volumes } }
