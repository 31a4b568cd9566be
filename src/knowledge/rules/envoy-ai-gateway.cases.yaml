# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: aigateway.envoyproxy.io, kind: AIGatewayRoute, versions: [v1beta1] }
  - { group: aigateway.envoyproxy.io, kind: MCPRoute, versions: [v1beta1] }
  - { group: aigateway.envoyproxy.io, kind: BackendSecurityPolicy, versions: [v1beta1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }
  - { group: gateway.envoyproxy.io, kind: Backend, versions: [v1alpha1] }
  - { group: shop.example.org, kind: Bucket, versions: [v1] }
cases:
  - rule: envoy-ai-gateway-route-parents
    name: A parent Gateway in the core group
    verdict: deny
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: AIGatewayRoute
      spec: { parentRefs: [{ group: "", kind: Gateway, name: main }] }
  - rule: envoy-ai-gateway-route-parents
    name: A parent with only a name
    verdict: silent
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: AIGatewayRoute
      spec: { parentRefs: [{ name: main }] }
  - rule: envoy-ai-gateway-model-backends
    name: A pool where the inference extension is not installed
    verdict: deny
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: AIGatewayRoute
      spec: { rules: [{ backendRefs: [{ group: inference.networking.k8s.io, kind: InferencePool, name: llama }] }] }
  - rule: envoy-ai-gateway-model-backends
    name: A model backend with only a name
    verdict: silent
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: AIGatewayRoute
      spec: { rules: [{ backendRefs: [{ name: llama }] }] }
  - rule: envoy-ai-gateway-mcp-backends
    name: A Backend without its group
    verdict: silent
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: MCPRoute
      spec: { backendRefs: [{ kind: Backend, name: tools }] }
  - rule: envoy-ai-gateway-mcp-backends
    name: A Backend in its group
    verdict: silent
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: MCPRoute
      spec: { backendRefs: [{ group: gateway.envoyproxy.io, kind: Backend, name: tools }] }
  - rule: envoy-ai-gateway-mcp-backends
    name: A backend with a misspelt kind
    verdict: deny
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: MCPRoute
      spec: { backendRefs: [{ kind: Backnd, name: tools }] }
  - rule: envoy-ai-gateway-mcp-backends-in-other-groups
    name: A Service in the group core
    verdict: deny
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: MCPRoute
      spec: { backendRefs: [{ group: core, kind: Service, name: tools }] }
  - rule: envoy-ai-gateway-mcp-backends-in-other-groups
    name: An extension's own backend
    verdict: silent
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: MCPRoute
      spec: { backendRefs: [{ group: shop.example.org, kind: Bucket, name: tools }] }
  - rule: envoy-ai-gateway-secrets
    name: A Secret with a group that is never read
    verdict: silent
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: BackendSecurityPolicy
      spec: { apiKey: { secretRef: { group: core, kind: Secret, name: key } } }
  - rule: envoy-ai-gateway-secrets
    name: Keys in a ConfigMap whose group is never read
    verdict: silent
    object:
      apiVersion: aigateway.envoyproxy.io/v1beta1
      kind: MCPRoute
      spec:
        securityPolicy:
          oauth: { jwks: { localJWKS: { valueRef: { group: config.example.org, kind: ConfigMap, name: keys } } } }
