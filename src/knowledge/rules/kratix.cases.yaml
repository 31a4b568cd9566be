# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: platform.kratix.io, kind: Promise, versions: [v1alpha1] }
  - { group: platform.kratix.io, kind: PromiseRevision, versions: [v1alpha1] }
cases:
  - rule: kratix-dependencies
    name: A dependency that only the destinations serve
    verdict: silent
    object:
      apiVersion: platform.kratix.io/v1alpha1
      kind: Promise
      spec:
        dependencies:
          - apiVersion: cert-manager.io/v1
            kind: Certificate
            spec: { issuerRef: { group: cert-manager.io, kind: Issuer, name: ca } }
  - rule: kratix-api
    name: An API that states another type
    verdict: silent
    object:
      apiVersion: platform.kratix.io/v1alpha1
      kind: PromiseRevision
      spec: { promiseSpec: { api: { apiVersion: platform.kratix.io/v1alpha1, kind: Queue, metadata: { name: queues } } } }
  - rule: kratix-api
    name: An API with its pipeline
    verdict: silent
    object:
      apiVersion: platform.kratix.io/v1alpha1
      kind: Promise
      spec:
        api: { apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: { name: queues.example.org } }
        workflows:
          resource:
            configure: [{ apiVersion: platform.kratix.io/v1alpha1, kind: Pipeline, metadata: { name: queue } }]
