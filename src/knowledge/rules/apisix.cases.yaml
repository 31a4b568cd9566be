# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: apisix.apache.org, kind: HTTPRoutePolicy, versions: [v1alpha1] }
  - { group: apisix.apache.org, kind: Consumer, versions: [v1alpha1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }
cases:
  - rule: apisix-policy-targets
    name: An Ingress in the core group
    verdict: deny
    object:
      apiVersion: apisix.apache.org/v1alpha1
      kind: HTTPRoutePolicy
      spec: { targetRefs: [{ group: "", kind: Ingress, name: web }] }
  - rule: apisix-policy-targets
    name: An Ingress in its group
    verdict: silent
    object:
      apiVersion: apisix.apache.org/v1alpha1
      kind: HTTPRoutePolicy
      spec: { targetRefs: [{ group: networking.k8s.io, kind: Ingress, name: web }] }
  - rule: apisix-consumer-gateway
    name: A gateway in lower case
    verdict: warn
    object:
      apiVersion: apisix.apache.org/v1alpha1
      kind: Consumer
      spec: { gatewayRef: { kind: gateway, name: main } }
  - rule: apisix-consumer-gateway
    name: A gateway with only a name
    verdict: silent
    object:
      apiVersion: apisix.apache.org/v1alpha1
      kind: Consumer
      spec: { gatewayRef: { name: main } }
