ecosystem: APISIX

rules:
  - name: apisix-policy-targets
    source: apache/apisix-ingress-controller internal/controller/indexer/indexer.go, internal/controller/httproutepolicy.go, internal/controller/policies.go
    holders: ["apisix.apache.org/{HTTPRoutePolicy,L4RoutePolicy}"]
    paths: ["spec.targetRefs[]"]
    <<: &compared
      fields: { group: group, kind: kind }
      case: strict

  # A wrong group or kind hides a Consumer only until its Gateway changes or the controller restarts.
  - name: apisix-consumer-gateway
    source: apache/apisix-ingress-controller internal/controller/utils.go, internal/controller/consumer_controller.go
    holders: [apisix.apache.org/Consumer]
    paths: [spec.gatewayRef]
    defaults: { group: gateway.networking.k8s.io, kind: Gateway }
    accepts: [gateway.networking.k8s.io/Gateway]
    warnOnly: true
    <<: *compared
