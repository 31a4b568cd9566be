# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: argoproj.io, kind: Rollout, versions: [v1alpha1] }
  - { group: argoproj.io, kind: Application, versions: [v1alpha1] }
  - { group: argoproj.io, kind: ApplicationSet, versions: [v1alpha1] }
  - { group: argoproj.io, kind: AppProject, versions: [v1alpha1] }

cases:
  - rule: argo-rollout-workload
    name: A workload whose kind is in lower case
    verdict: deny
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      spec: { workloadRef: { apiVersion: apps/v1, kind: deployment, name: web } }

  - rule: argo-rollout-workload
    name: A StatefulSet, which a Rollout does not take
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      spec: { workloadRef: { apiVersion: apps/v1, kind: StatefulSet, name: web } }

  - rule: argo-rollout-workload
    name: A Deployment
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      spec: { workloadRef: { apiVersion: apps/v1, kind: Deployment, name: web } }

  - rule: argo-ignored-differences
    name: A Deployment without its group
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      spec:
        destination: { server: "https://kubernetes.default.svc" }
        ignoreDifferences: [{ kind: Deployment }]

  - rule: argo-ignored-differences
    name: A Deployment in its group
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      spec:
        destination: { server: "https://kubernetes.default.svc" }
        ignoreDifferences: [{ group: apps, kind: Deployment }]

  - rule: argo-ignored-differences-by-name
    name: A Deployment in a removed group
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      spec:
        template:
          spec:
            destination: { name: in-cluster }
            ignoreDifferences: [{ group: extensions, kind: Deployment }]

  - rule: argo-ignored-differences-by-name
    name: Every kind of a group
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      spec:
        template:
          spec: { destination: { name: in-cluster }, ignoreDifferences: [{ group: apps, kind: "*" }] }

  - rule: argo-destinations
    name: A kind of another cluster
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      spec: { destination: { name: far }, ignoreDifferences: [{ group: mills.example.org, kind: Mill }] }

  - rule: argo-destinations
    name: A project that allows an absent kind
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      spec: { clusterResourceWhitelist: [{ group: mills.example.org, kind: Mill }] }
