# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kustomize.toolkit.fluxcd.io, kind: Kustomization, versions: [v1] }
  - { group: helm.toolkit.fluxcd.io, kind: HelmRelease, versions: [v2] }
  - { group: source.toolkit.fluxcd.io, kind: GitRepository, versions: [-v1beta2, v1] }
  - { group: image.toolkit.fluxcd.io, kind: ImageUpdateAutomation, versions: [v1] }
  - { group: notification.toolkit.fluxcd.io, kind: Receiver, versions: [v1] }

cases:
  - rule: flux-other-cluster
    name: A health check in another cluster
    verdict: silent
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec:
        kubeConfig: { secretRef: { name: far } }
        healthChecks: [{ apiVersion: mills.example.org/v1, kind: Mill, name: main }]

  - rule: flux-unused-health-checks
    name: A health check that wait makes unused
    verdict: silent
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec: { wait: true, healthChecks: [{ apiVersion: mills.example.org/v1, kind: Mill, name: main }] }

  - rule: flux-health-checks
    name: A health check of a kind that the apply may install
    verdict: warn
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec: { healthChecks: [{ apiVersion: mills.example.org/v1, kind: Mill, name: main }] }

  - rule: flux-health-checks
    name: A Deployment at the default apiVersion
    verdict: silent
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec: { healthChecks: [{ kind: Deployment, name: web }] }

  - rule: flux-health-check-expressions
    name: An expression for an absent kind
    verdict: warn
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec: { healthCheckExprs: [{ apiVersion: mills.example.org/v1, kind: Mill, current: status.ready }] }

  - rule: flux-health-check-expressions
    name: An expression for a Job
    verdict: silent
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec: { healthCheckExprs: [{ apiVersion: batch/v1, kind: Job, current: status.succeeded > 0 }] }

  - rule: flux-sources
    name: A source at a version that is no longer served
    verdict: silent
    object:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec: { sourceRef: { apiVersion: source.toolkit.fluxcd.io/v1beta2, kind: GitRepository, name: shop } }

  - rule: flux-image-automation-source
    name: Image automation does not read its source's version
    verdict: silent
    object:
      apiVersion: image.toolkit.fluxcd.io/v1
      kind: ImageUpdateAutomation
      spec: { sourceRef: { apiVersion: source.toolkit.fluxcd.io/v1beta2, kind: GitRepository, name: shop } }

  - rule: flux-patch-targets
    name: A patch for a rendered object at a removed version
    verdict: silent
    object:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      spec:
        postRenderers:
          - kustomize:
              patches: [{ target: { group: policy, version: v1beta1, kind: PodDisruptionBudget } }]

  - rule: flux-receiver
    name: A resource at a version that is no longer served
    verdict: deny
    object:
      apiVersion: notification.toolkit.fluxcd.io/v1
      kind: Receiver
      spec: { resources: [{ apiVersion: source.toolkit.fluxcd.io/v1beta2, kind: GitRepository, name: shop }] }

  - rule: flux-receiver
    name: A resource at a served version
    verdict: silent
    object:
      apiVersion: notification.toolkit.fluxcd.io/v1
      kind: Receiver
      spec: { resources: [{ apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, name: shop }] }
