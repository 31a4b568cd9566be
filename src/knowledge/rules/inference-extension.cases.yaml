# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: inference.networking.x-k8s.io, kind: InferencePool, versions: [v1alpha2] }
  - { group: inference.networking.x-k8s.io, kind: InferenceObjective, versions: [v1alpha2] }
  - { group: inference.networking.x-k8s.io, kind: InferenceModel, versions: [v1alpha2] }
  - { group: shop.example.org, kind: Picker, versions: [v1] }
cases:
  - rule: inference-extension-picker-service
    name: A picker Service with a group that is never read
    verdict: silent
    object:
      apiVersion: inference.networking.x-k8s.io/v1alpha2
      kind: InferencePool
      spec: { extensionRef: { group: core, kind: Service, name: picker } }
  - rule: inference-extension-picker
    name: A picker with a misspelt kind
    verdict: warn
    object:
      apiVersion: inference.networking.x-k8s.io/v1alpha2
      kind: InferencePool
      spec: { extensionRef: { kind: Servce, name: picker } }
  - rule: inference-extension-picker
    name: A picker of a custom kind that is served
    verdict: silent
    object:
      apiVersion: inference.networking.x-k8s.io/v1alpha2
      kind: InferencePool
      spec: { extensionRef: { group: shop.example.org, kind: Picker, name: picker } }
  - rule: inference-extension-pool
    name: A pool in the default group, where only the experimental one is served
    verdict: deny
    object:
      apiVersion: inference.networking.x-k8s.io/v1alpha2
      kind: InferenceObjective
      spec: { poolRef: { name: llama } }
  - rule: inference-extension-pool
    name: A pool in the experimental group
    verdict: silent
    object:
      apiVersion: inference.networking.x-k8s.io/v1alpha2
      kind: InferenceObjective
      spec: { poolRef: { group: inference.networking.x-k8s.io, name: llama } }
  - rule: inference-extension-pool
    name: A pool with a kind that is never read
    verdict: silent
    object:
      apiVersion: inference.networking.x-k8s.io/v1alpha2
      kind: InferenceObjective
      spec: { poolRef: { group: inference.networking.x-k8s.io, kind: Pool, name: llama } }
  - rule: inference-extension-model-pool
    name: A model's pool with a group that is never read
    verdict: silent
    object:
      apiVersion: inference.networking.x-k8s.io/v1alpha2
      kind: InferenceModel
      spec: { poolRef: { group: inference.networking.k8s.io, kind: InferencePool, name: llama } }
