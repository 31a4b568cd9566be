ecosystem: Envoy Gateway

rules:
  # The CRDs pin most of these kinds, but Envoy Gateway starts without the optional ones.
  - name: envoy-gateway-policy-targets
    source: envoyproxy/gateway internal/gatewayapi/helpers.go, internal/gatewayapi/envoypatchpolicy.go
    holders: &policies ["gateway.envoyproxy.io/{BackendTraffic,ClientTraffic,EnvoyExtension,EnvoyPatch,Security}Policy"]
    paths: [spec.targetRef, "spec.targetRefs[]"]
    <<: &compared
      fields: { group: group, kind: kind }
      case: strict
      coreAliases: []

  - name: envoy-gateway-target-selectors
    source: envoyproxy/gateway internal/gatewayapi/helpers.go
    holders: *policies
    paths: ["spec.targetSelectors[]"]
    role: selector
    defaults: { group: gateway.networking.k8s.io }
    <<: *compared

  # Any of three groups will do for any backend, so a Backend works without its group.
  - name: envoy-gateway-backends
    source: envoyproxy/gateway internal/gatewayapi/validate.go, internal/gatewayapi/listener.go
    when: { ./group: ["", multicluster.x-k8s.io, gateway.envoyproxy.io] }
    fields: { kind: kind }
    defaults: { group: "*", kind: Service }
    case: strict
    <<: &backends
      holders: ["gateway.envoyproxy.io/{SecurityPolicy,EnvoyExtensionPolicy,EnvoyProxy}"]
      paths:
        - "spec.extAuth.{grpc,http}.{backendRef,backendRefs[]}"
        - "spec.{extProc[],jwt.providers[].remoteJWKS,oidc.provider}.backendRefs[]"
        - "spec.telemetry.accessLog.settings[].sinks[].{als,openTelemetry}.backendRefs[]"
        - "spec.telemetry.{metrics.sinks[].openTelemetry,tracing.provider}.backendRefs[]"

  - name: envoy-gateway-backends-in-other-groups
    source: envoyproxy/gateway internal/gatewayapi/validate.go
    defaults: { kind: Service }
    accepts: [v1/Service, multicluster.x-k8s.io/ServiceImport, gateway.envoyproxy.io/Backend]
    <<: [*backends, *compared]

  - name: envoy-gateway-secrets
    source: envoyproxy/gateway internal/gatewayapi/validate.go
    holders: ["gateway.envoyproxy.io/{ClientTrafficPolicy,EnvoyExtensionPolicy,SecurityPolicy,HTTPRouteFilter}"]
    paths:
      - &client-validation "spec.tls.clientValidation.{caCertificateRefs,crl.refs}[]"
      - &wasm-authority "spec.wasm[].code.{http,image}.tls.caCertificateRef"
      - "spec.wasm[].code.image.pullSecretRef"
      - "spec.{apiKeyAuth.credentialRefs[],basicAuth.users,oidc.clientIDRef,oidc.clientSecret}"
      - spec.credentialInjection.credential.valueRef
    unless: { ./kind: [ClusterTrustBundle] }
    defaults: { kind: Secret }
    accepts: [v1/Secret, v1/ConfigMap]
    <<: *compared

  # Only a Secret is loaded for this. It is then found by its name, so another reference to it hides a typo.
  - name: envoy-gateway-client-certificate
    source: envoyproxy/gateway internal/provider/kubernetes/controller.go, internal/gatewayapi/backendtlspolicy.go
    holders: ["gateway.envoyproxy.io/{Backend,EnvoyProxy}"]
    paths: ["spec.{tls,backendTLS}.clientCertificateRef"]
    defaults: { kind: Secret }
    warnOnly: true
    <<: *compared

  # The group is never read for a ClusterTrustBundle, nor for any authority of a Backend.
  - name: envoy-gateway-authorities-by-kind
    source: envoyproxy/gateway internal/gatewayapi/backendtlspolicy.go, internal/gatewayapi/clienttrafficpolicy.go
    holders: ["gateway.envoyproxy.io/{Backend,ClientTrafficPolicy,EnvoyExtensionPolicy}"]
    paths: ["spec.tls.caCertificateRefs[]", *client-validation, *wasm-authority]
    fields: { kind: kind }
    defaults: { group: "*" }
    case: strict

  # A ConfigMap or a Secret, found by its name. Some of the CRDs invite `group: v1`.
  - name: envoy-gateway-values
    source: envoyproxy/gateway internal/gatewayapi/envoyextensionpolicy.go, internal/gatewayapi/securitypolicy.go, internal/gatewayapi/backendtrafficpolicy.go
    holders: ["gateway.envoyproxy.io/{BackendTrafficPolicy,EnvoyExtensionPolicy,SecurityPolicy,HTTPRouteFilter}"]
    paths:
      - "spec.{lua[],extAuth.contextExtensions[],jwt.providers[].localJWKS}.valueRef"
      - "spec.{responseOverride[].response,directResponse}.body.valueRef"
    role: skip

  # Copied into a HorizontalPodAutoscaler.
  - name: envoy-gateway-object-metric
    source: envoyproxy/gateway internal/infrastructure/kubernetes/proxy/resource_provider.go
    holders: [gateway.envoyproxy.io/EnvoyProxy]
    paths: ["spec.provider.kubernetes.envoyHpa.metrics[].object.describedObject"]
    resolve: any-version
    case: mapper
    coreAliases: []
