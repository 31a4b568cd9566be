# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: serving.kserve.io, kind: LLMInferenceService, versions: [v1alpha2] }
  - { group: serving.kserve.io, kind: LLMInferenceServiceConfig, versions: [v1alpha2] }
cases:
  - rule: kserve-presets
    name: A preset that names a Gateway before Gateway API is installed
    verdict: silent
    object:
      apiVersion: serving.kserve.io/v1alpha2
      kind: LLMInferenceServiceConfig
      spec:
        router:
          route: { http: { spec: { parentRefs: [{ group: gateway.networking.k8s.io, kind: Gateway, name: main }] } } }
  - rule: kserve-pool-backends
    name: The service's own pool in a group that is rewritten
    verdict: silent
    object:
      apiVersion: serving.kserve.io/v1alpha2
      kind: LLMInferenceService
      spec:
        router:
          route:
            http:
              spec:
                rules:
                  - backendRefs:
                      - { group: inference.networking.x-k8s.io, kind: InferencePool, name: llama-inference-pool }
  - rule: kserve-route-backends
    name: A backend with a misspelt kind
    verdict: warn
    object:
      apiVersion: serving.kserve.io/v1alpha2
      kind: LLMInferenceService
      spec: { router: { route: { http: { spec: { rules: [{ backendRefs: [{ kind: Servce, name: web }] }] } } } } }
  - rule: kserve-route-backends
    name: A backend with only a name
    verdict: silent
    object:
      apiVersion: serving.kserve.io/v1alpha2
      kind: LLMInferenceService
      spec: { router: { route: { http: { spec: { rules: [{ backendRefs: [{ name: web }] }] } } } } }
