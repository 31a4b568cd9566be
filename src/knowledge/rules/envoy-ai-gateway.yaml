ecosystem: Envoy AI Gateway

rules:
  - name: envoy-ai-gateway-route-parents
    source: envoyproxy/ai-gateway internal/controller/ai_gateway_route.go, internal/controller/mcp_route.go
    holders: ["aigateway.envoyproxy.io/{AIGatewayRoute,MCPRoute}"]
    paths: ["spec.parentRefs[]"]
    defaults: { group: gateway.networking.k8s.io, kind: Gateway }
    <<: &compared
      fields: { group: group, kind: kind }
      case: strict

  # The CRDs pin these kinds, but InferencePool and Backend come from other projects.
  - name: envoy-ai-gateway-model-backends
    source: envoyproxy/ai-gateway internal/controller/ai_gateway_route.go, internal/controller/backend_security_policy.go
    holders: ["aigateway.envoyproxy.io/{AIGatewayRoute,AIServiceBackend,BackendSecurityPolicy}"]
    paths: ["spec.rules[].backendRefs[]", spec.backendRef, "spec.targetRefs[]"]
    <<: *compared

  # Copied to an HTTPRoute for Envoy Gateway, where any of three groups will do for any backend.
  - name: envoy-ai-gateway-mcp-backends
    when: { ./group: ["", multicluster.x-k8s.io, gateway.envoyproxy.io] }
    fields: { kind: kind }
    defaults: { group: "*", kind: Service }
    case: strict
    <<: &mcp-backends
      source: envoyproxy/ai-gateway internal/controller/mcp_route.go; envoyproxy/gateway internal/gatewayapi/validate.go
      holders: [aigateway.envoyproxy.io/MCPRoute]
      paths: ["spec.backendRefs[]"]

  - name: envoy-ai-gateway-mcp-backends-in-other-groups
    defaults: { kind: Service }
    coreAliases: []
    <<: [*mcp-backends, *compared]

  # Only the name is read.
  - name: envoy-ai-gateway-secrets
    source: envoyproxy/ai-gateway internal/controller/gateway.go, internal/controller/backend_security_policy.go, internal/controller/mcp_route.go, internal/controller/mcp_route_security_policy.go; envoyproxy/gateway internal/gatewayapi/securitypolicy.go
    holders: ["aigateway.envoyproxy.io/{BackendSecurityPolicy,MCPRoute}"]
    paths:
      - "spec.{apiKey,anthropicAPIKey,azureAPIKey,awsCredentials.credentialsFile,gcpCredentials.credentialsFile}.secretRef"
      - spec.azureCredentials.clientSecretRef
      - "spec.{awsCredentials,azureCredentials,gcpCredentials.workloadIdentityFederationConfig}.oidcExchangeToken.oidc.clientSecret"
      - "spec.backendRefs[].securityPolicy.apiKey.secretRef"
      - spec.securityPolicy.oauth.jwks.localJWKS.valueRef
    role: skip
