ecosystem: KServe

rules:
  # Presets are installed with KServe, and lie idle until a service uses them.
  - name: kserve-presets
    source: kserve/kserve pkg/controller/v1alpha2/llmisvc/config_merge.go, config/llmisvcconfig/
    holders: [serving.kserve.io/LLMInferenceServiceConfig]
    paths: [spec.router]
    role: skip

  # KServe rewrites the group of its own pool, or puts a Service in its place.
  - name: kserve-pool-backends
    source: kserve/kserve pkg/controller/v1alpha2/llmisvc/router.go, pkg/controller/v1alpha2/llmisvc/config_merge.go
    holders: [serving.kserve.io/LLMInferenceService]
    paths: ["spec.router.route.http.spec.rules[].backendRefs[]"]
    when: { ./kind: [InferencePool], ./name: ["*-inference-pool"] }
    role: skip

  # Copied to an HTTPRoute. Each gateway decides what they mean, and some take kinds that no cluster serves.
  - name: kserve-route-backends
    source: kserve/kserve pkg/controller/v1alpha2/llmisvc/router.go
    holders: [serving.kserve.io/LLMInferenceService]
    paths:
      - "spec.router.route.http.spec.rules[].backendRefs[]"
      - "spec.router.route.http.spec.rules[].{filters[],backendRefs[].filters[]}.{extensionRef,requestMirror.backendRef,externalAuth.backendRef}"
    fields: { group: group, kind: kind }
    defaults: { kind: Service }
    warnOnly: true
