# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: gateway.nginx.org, kind: UpstreamSettingsPolicy, versions: [v1alpha1] }
  - { group: gateway.nginx.org, kind: ClientSettingsPolicy, versions: [v1alpha1] }
  - { group: gateway.nginx.org, kind: NginxProxy, versions: [v1alpha2] }
  - { group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1] }
cases:
  - rule: nginx-gateway-fabric-core-services
    name: A Service in the group core
    verdict: silent
    object:
      apiVersion: gateway.nginx.org/v1alpha1
      kind: UpstreamSettingsPolicy
      spec: { targetRefs: [{ group: core, kind: Service, name: web }] }
  - rule: nginx-gateway-fabric-policy-targets
    name: A route whose CRD is not installed
    verdict: deny
    object:
      apiVersion: gateway.nginx.org/v1alpha1
      kind: ClientSettingsPolicy
      spec: { targetRef: { group: gateway.networking.k8s.io, kind: GRPCRoute, name: web } }
  - rule: nginx-gateway-fabric-policy-targets
    name: A route that is served
    verdict: silent
    object:
      apiVersion: gateway.nginx.org/v1alpha1
      kind: ClientSettingsPolicy
      spec: { targetRef: { group: gateway.networking.k8s.io, kind: HTTPRoute, name: web } }
  - rule: nginx-gateway-fabric-object-metric
    name: A metric of a route at a version that is not served
    verdict: warn
    object:
      apiVersion: gateway.nginx.org/v1alpha2
      kind: NginxProxy
      spec:
        kubernetes:
          deployment:
            autoscaling:
              enable: true
              metrics:
                - object:
                    describedObject: { apiVersion: gateway.networking.k8s.io/v1alpha2, kind: HTTPRoute, name: web }
  - rule: nginx-gateway-fabric-object-metric
    name: A metric of a Service
    verdict: silent
    object:
      apiVersion: gateway.nginx.org/v1alpha2
      kind: NginxProxy
      spec:
        kubernetes:
          deployment:
            autoscaling:
              enable: true
              metrics: [{ object: { describedObject: { apiVersion: v1, kind: Service, name: web } } }]
  - rule: nginx-gateway-fabric-unused-metric
    name: A metric of an absent kind while autoscaling is off
    verdict: silent
    object:
      apiVersion: gateway.nginx.org/v1alpha2
      kind: NginxProxy
      spec:
        kubernetes:
          deployment:
            autoscaling:
              enable: false
              metrics: [{ object: { describedObject: { apiVersion: shop.example.org/v1, kind: Queue, name: web } } }]
