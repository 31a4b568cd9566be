ecosystem: kgateway

rules:
  # Hostname stands for a host of a ServiceEntry, and no cluster serves it.
  - name: kgateway-istio-hostnames
    source: kgateway-dev/kgateway pkg/krtcollections/policy.go, api/v1alpha1/kgateway/backend_config_policy_types.go
    holders: ["gateway.kgateway.dev/{BackendConfigPolicy,GatewayExtension,HTTPListenerPolicy,ListenerPolicy}"]
    paths:
      - "spec.{targetRefs,targetSelectors}[]"
      - &services "spec.{extAuth.grpcService,extAuth.httpService,extProc.grpcService,rateLimit.grpcService}.backendRef"
      - &providers "spec.{jwt.providers[].jwks.remote.backendRef,oauth2.backendRef,oauth2.jwt.jwksBackendRef}"
      - &collectors "{spec,spec.default.httpSettings,spec.perPort[].listener.httpSettings}.{accessLog[],accessLog[].openTelemetry,tracing.provider.openTelemetry}.grpcService.backendRef"
    when: { ./group: [networking.istio.io], ./kind: [Hostname] }
    role: skip

  - name: kgateway-policy-targets
    source: kgateway-dev/kgateway pkg/krtcollections/policy.go
    holders: ["gateway.kgateway.dev/{BackendConfigPolicy,HTTPListenerPolicy,ListenerPolicy,TrafficPolicy}"]
    paths: ["spec.targetRefs[]"]
    <<: &compared
      fields: { group: group, kind: kind }
      case: strict

  - name: kgateway-backends
    source: kgateway-dev/kgateway pkg/krtcollections/policy.go
    holders: ["gateway.kgateway.dev/{GatewayExtension,HTTPListenerPolicy,ListenerPolicy}"]
    paths: [*services, *providers, *collectors]
    defaults: { kind: Service }
    <<: *compared

  - name: kgateway-secrets
    source: kgateway-dev/kgateway pkg/krtcollections/secrets.go, pkg/kgateway/translator/listener/gateway_listener_translator.go
    holders: ["gateway.kgateway.dev/{ListenerPolicy,TrafficPolicy}"]
    paths: [spec.apiKeyAuth.secretRef, "spec.default.clientCertificateValidation.caCertificateRefs[]"]
    defaults: { kind: Secret }
    coreAliases: []
    <<: *compared
