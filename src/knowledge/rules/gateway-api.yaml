# Implementations differ on case and on `group: core`, so these rules leave both at a warning.
ecosystem: Gateway API

rules:
  - name: gateway-route-parents
    source: kubernetes-sigs/gateway-api apis/v1/shared_types.go
    holders: &routes ["gateway.networking.k8s.io/{HTTP,GRPC,TLS,TCP,UDP}Route"]
    paths: ["spec.parentRefs[]"]
    fields: &group-and-kind { group: group, kind: kind }
    defaults: &gateway { group: gateway.networking.k8s.io, kind: Gateway }

  # kgateway's waypoints take a host of a ServiceEntry as a parent, and no cluster serves that kind.
  - name: gateway-istio-hostname-parents
    source: kgateway-dev/kgateway pkg/kgateway/extensions2/plugins/serviceentry/plugin.go, pkg/kgateway/extensions2/plugins/waypoint/waypointquery/service_model.go
    holders: *routes
    paths: ["spec.parentRefs[]"]
    when: { ./kind: [Hostname], ./group: [networking.istio.io] }
    role: skip

  # With a provider after the @, Traefik looks nothing up.
  - name: gateway-traefik-internal-backends
    source: traefik/traefik pkg/provider/kubernetes/gateway/httproute.go
    when: { ./kind: [TraefikService], ./name: ["*@*"] }
    role: skip
    <<: &backends
      holders: *routes
      paths:
        - "spec.rules[].backendRefs[]"
        - "spec.rules[].{filters[],backendRefs[].filters[]}.{requestMirror,externalAuth}.backendRef"
      fields: *group-and-kind

  # Traefik 2 takes any name as it is, in either of its groups.
  - name: gateway-traefik-backends
    source: traefik/traefik pkg/provider/kubernetes/gateway/kubernetes.go (v2.11)
    when: { ./kind: [TraefikService], ./group: [traefik.io, traefik.containo.us] }
    warnOnly: true
    <<: *backends

  - name: gateway-istio-hostname-backends
    source: istio/istio pilot/pkg/config/kube/gateway/conversion.go
    when: { ./kind: [Hostname], ./group: [networking.istio.io] }
    role: skip
    <<: *backends

  - name: gateway-label-delegation
    source: solo-io/gloo projects/gateway2/translator/backendref/types.go; kgateway-dev/kgateway api/labels/delegation.go
    when: { ./kind: [label], ./group: [delegation.gateway.solo.io, delegation.kgateway.dev] }
    role: skip
    <<: *backends

  # The AWS Load Balancer Controller never reads a backend's group.
  - name: gateway-aws-target-group-backends
    source: kubernetes-sigs/aws-load-balancer-controller pkg/gateway/routeutils/backend.go
    when: { ./kind: [TargetGroupName] }
    role: skip
    <<: *backends

  # That controller and APISIX go by the kind alone, and HAProxy calls a Service's group networking.k8s.io.
  - name: gateway-backends-in-any-group
    source: kubernetes-sigs/aws-load-balancer-controller pkg/gateway/routeutils/backend.go; apache/apisix-ingress-controller internal/adc/translator/httproute.go; haproxytech/kubernetes-ingress pkg/gateways/gateways.go
    when: { ./kind: [Service, Gateway] }
    warnOnly: true
    <<: *backends

  - name: gateway-lattice-service-imports
    source: aws/aws-application-networking-k8s pkg/gateway/model_build_rule.go
    when: { ./kind: [ServiceImport], ./group: [""] }
    warnOnly: true
    <<: *backends

  # Envoy Gateway finds its Backend without the group.
  - name: gateway-envoy-backends
    source: envoyproxy/gateway internal/gatewayapi/validate.go, internal/gatewayapi/route.go
    when: { ./kind: [Backend], ./group: [""] }
    warnOnly: true
    <<: *backends

  # Only the requests that an invalid backend would have got fail, and with this weight it gets none.
  - name: gateway-idle-backends
    source: kubernetes-sigs/gateway-api apis/v1/shared_types.go, apis/v1/httproute_types.go
    when: { ./weight: ["0"] }
    warnOnly: true
    <<: *backends

  # Envoy Gateway never reads an authority's group, and its guide leaves it empty for this kind.
  - name: gateway-envoy-trust-bundles
    source: envoyproxy/gateway internal/gatewayapi/backendtlspolicy.go
    holders: ["gateway.networking.k8s.io/{BackendTLSPolicy,Gateway}"]
    paths: ["{spec,spec.tls.frontend.default,spec.tls.frontend.perPort[].tls}.validation.caCertificateRefs[]"]
    when: { ./kind: [ClusterTrustBundle], ./group: [""] }
    fields: { kind: kind }
    defaults: { group: certificates.k8s.io }
    warnOnly: true

  - name: gateway-apisix-plugins
    source: apache/apisix-ingress-controller internal/controller/httproute_controller.go
    holders: [gateway.networking.k8s.io/HTTPRoute]
    paths: ["spec.rules[].filters[].extensionRef"]
    when: { ./kind: [PluginConfig] }
    fields: *group-and-kind
    warnOnly: true

  # Gloo takes the name for that of a cloud function, and looks nothing up.
  - name: gateway-gloo-parameters
    source: solo-io/gloo projects/gateway2/translator/httproute/gateway_http_route_translator.go
    holders: [gateway.networking.k8s.io/HTTPRoute]
    paths: ["spec.rules[].backendRefs[].filters[].extensionRef"]
    when: { ./kind: [Parameter], ./group: [gloo.solo.io] }
    role: skip

  - name: gateway-route-backends
    source: kubernetes-sigs/gateway-api apis/v1/object_reference_types.go, apis/v1/httproute_types.go
    defaults: { kind: Service }
    <<: *backends

  - name: gateway-route-extensions
    source: kubernetes-sigs/gateway-api apis/v1/httproute_types.go, apis/v1/grpcroute_types.go
    holders: ["gateway.networking.k8s.io/{HTTP,GRPC}Route"]
    paths: ["spec.rules[].{filters[],backendRefs[].filters[]}.extensionRef"]
    fields: *group-and-kind

  - name: gateway-certificates
    source: kubernetes-sigs/gateway-api apis/v1/gateway_types.go
    holders: &gateways ["gateway.networking.k8s.io/{Gateway,ListenerSet}", gateway.networking.x-k8s.io/XListenerSet]
    paths: ["spec.listeners[].tls.certificateRefs[]", spec.tls.backend.clientCertificateRef]
    fields: *group-and-kind
    defaults: { kind: Secret }

  - name: gateway-settings
    source: kubernetes-sigs/gateway-api apis/v1/gateway_types.go
    holders: [gateway.networking.k8s.io/Gateway]
    paths:
      - "spec.tls.frontend.{default,perPort[].tls}.validation.caCertificateRefs[]"
      - spec.infrastructure.parametersRef
    fields: *group-and-kind

  - name: gateway-allowed-routes
    source: kubernetes-sigs/gateway-api apis/v1/gateway_types.go
    holders: *gateways
    paths: ["spec.listeners[].allowedRoutes.kinds[]"]
    role: selector
    fields: *group-and-kind
    defaults: { group: gateway.networking.k8s.io }

  - name: gateway-listener-set-parent
    source: kubernetes-sigs/gateway-api apis/v1/listenerset_types.go
    holders: [gateway.networking.k8s.io/ListenerSet, gateway.networking.x-k8s.io/XListenerSet]
    paths: [spec.parentRef]
    fields: *group-and-kind
    defaults: *gateway

  - name: gateway-class-parameters
    source: kubernetes-sigs/gateway-api apis/v1/gatewayclass_types.go
    holders: [gateway.networking.k8s.io/GatewayClass]
    paths: [spec.parametersRef]
    fields: *group-and-kind

  - name: gateway-reference-grant
    source: kubernetes-sigs/gateway-api apis/v1/referencegrant_types.go
    holders: [gateway.networking.k8s.io/ReferenceGrant]
    paths: ["spec.{from,to}[]"]
    role: selector
    fields: *group-and-kind

  - name: gateway-policy-targets
    source: kubernetes-sigs/gateway-api apis/v1/policy_types.go, apis/v1/backendtlspolicy_types.go
    holders: [gateway.networking.k8s.io/BackendTLSPolicy, gateway.networking.x-k8s.io/XBackendTrafficPolicy]
    paths: ["spec.targetRefs[]", spec.targetRef, "spec.validation.caCertificateRefs[]"]
    fields: *group-and-kind
