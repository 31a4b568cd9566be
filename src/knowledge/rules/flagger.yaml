ecosystem: Flagger

rules:
  - name: flagger-knative-target
    source: fluxcd/flagger pkg/canary/factory.go, pkg/controller/controller.go
    holders: &canary [flagger.app/Canary]
    paths: [spec.targetRef]
    when: { ./apiVersion: ["serving.knative.dev/*"] }

  # Here and in the next two, the client is typed: it needs one API, whatever apiVersion is written.
  - name: flagger-scaled-object
    source: fluxcd/flagger pkg/canary/scaled_object_reconciler.go
    holders: *canary
    paths: [spec.autoscalerRef]
    when: { ./kind: [ScaledObject] }
    fields: { kind: kind }
    defaults: { group: keda.sh, version: v1alpha1 }

  - name: flagger-apisix-route
    source: fluxcd/flagger pkg/router/apisix.go
    holders: *canary
    paths: [spec.routeRef]
    when: { spec.provider: [apisix] }
    fields: { kind: kind }
    defaults: { group: apisix.apache.org, version: v2 }

  - name: flagger-gloo-upstream
    source: fluxcd/flagger pkg/router/gloo.go
    holders: *canary
    paths: [spec.upstreamRef]
    when: { spec.provider: ["gloo*"] }
    fields: { kind: kind }
    defaults: { group: gloo.solo.io, version: v1 }

  # The CRD lists the kinds, and the apiVersion is never read.
  - name: flagger-fixed-kinds
    source: fluxcd/flagger pkg/canary/factory.go, pkg/canary/hpa_reconciler.go, pkg/router/ingress.go
    holders: *canary
    paths: ["spec.{targetRef,autoscalerRef,ingressRef,routeRef,upstreamRef}"]
    role: skip

  # Flagger's own examples write this for Linkerd, which takes it.
  - name: flagger-linkerd-parent
    source: fluxcd/flagger pkg/router/gateway_api.go; linkerd/linkerd2 policy-controller/k8s/api/src/policy.rs
    holders: *canary
    paths: ["spec.service.gatewayRefs[]"]
    when: { ./group: [core], ./kind: [Service] }
    role: skip

  # No other provider reads these. An empty one stands for a flag of the controller.
  - name: flagger-unused-gateways
    source: fluxcd/flagger pkg/router/factory.go, pkg/controller/scheduler.go
    holders: *canary
    paths: ["spec.service.gatewayRefs[]"]
    unless: { spec.provider: ["", "gatewayapi*"] }
    role: skip

  # Copied to the parents of an HTTPRoute.
  - name: flagger-gateways
    source: fluxcd/flagger pkg/router/gateway_api.go
    holders: *canary
    paths: ["spec.service.gatewayRefs[]"]
    fields: { group: group, kind: kind }
    defaults: { group: gateway.networking.k8s.io, kind: Gateway }
