ecosystem: NGINX Gateway Fabric

rules:
  # The project's own name for the core group.
  - name: nginx-gateway-fabric-core-services
    source: nginx/nginx-gateway-fabric internal/controller/state/graph/policies.go, internal/controller/state/graph/payloadprocessor.go
    holders: ["gateway.nginx.org/{UpstreamSettingsPolicy,PayloadProcessor}"]
    paths: ["spec.targetRefs[]", "spec.processors[].extProcess.backendRef"]
    when: { ./group: [core], ./kind: ["", Service] }
    role: skip

  - name: nginx-gateway-fabric-policy-targets
    source: nginx/nginx-gateway-fabric internal/controller/state/graph/policies.go
    holders: ["gateway.nginx.org/{ClientSettings,Observability,ProxySettings,RateLimit,Snippets,UpstreamSettings,WAF}Policy"]
    paths: [spec.targetRef, "spec.targetRefs[]"]
    fields: { group: group, kind: kind }
    case: strict
    coreAliases: [core]

  # Copied to a HorizontalPodAutoscaler, if there is to be one.
  - name: nginx-gateway-fabric-object-metric
    when: { spec.kubernetes.deployment.autoscaling.enable: ["true"] }
    resolve: any-version
    case: mapper
    coreAliases: []
    <<: &metric
      source: nginx/nginx-gateway-fabric internal/controller/provisioner/objects.go
      holders: [gateway.nginx.org/NginxProxy]
      paths: ["spec.kubernetes.deployment.autoscaling.metrics[].object.describedObject"]

  - name: nginx-gateway-fabric-unused-metric
    role: skip
    <<: *metric
