# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: flagger.app, kind: Canary, versions: [v1beta1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }

cases:
  - rule: flagger-knative-target
    name: A Knative Service without Knative
    verdict: deny
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { targetRef: { apiVersion: serving.knative.dev/v1, kind: Service, name: web } }

  - rule: flagger-knative-target
    name: A plain Service
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { targetRef: { apiVersion: v1, kind: Service, name: web } }

  - rule: flagger-scaled-object
    name: A ScaledObject without KEDA
    verdict: deny
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { autoscalerRef: { apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web } }

  - rule: flagger-scaled-object
    name: A HorizontalPodAutoscaler needs no KEDA
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { autoscalerRef: { apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, name: web } }

  - rule: flagger-apisix-route
    name: An ApisixRoute without APISIX
    verdict: deny
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { provider: apisix, routeRef: { apiVersion: apisix.apache.org/v2, kind: ApisixRoute, name: web } }

  - rule: flagger-apisix-route
    name: A route that another provider never reads
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { provider: nginx, routeRef: { apiVersion: apisix.apache.org/v2, kind: ApisixRoute, name: web } }

  - rule: flagger-gloo-upstream
    name: An Upstream without Gloo
    verdict: deny
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { provider: gloo, upstreamRef: { apiVersion: gloo.solo.io/v1, kind: Upstream, name: web } }

  - rule: flagger-gloo-upstream
    name: An Upstream that another provider never reads
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { provider: nginx, upstreamRef: { apiVersion: gloo.solo.io/v1, kind: Upstream, name: web } }

  - rule: flagger-fixed-kinds
    name: A Deployment in the core group
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { targetRef: { apiVersion: v1, kind: Deployment, name: web } }

  - rule: flagger-fixed-kinds
    name: An autoscaler at a removed version
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { autoscalerRef: { apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, name: web } }

  - rule: flagger-fixed-kinds
    name: An Ingress in a removed group
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { ingressRef: { apiVersion: extensions/v1beta1, kind: Ingress, name: web } }

  - rule: flagger-gateways
    name: A Service as the parent, left in the default group
    verdict: deny
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { service: { gatewayRefs: [{ kind: Service, name: web }] } }

  - rule: flagger-gateways
    name: A Gateway by default
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { service: { gatewayRefs: [{ name: public }] } }

  - rule: flagger-linkerd-parent
    name: A Service in the group core, as Linkerd takes it
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { service: { gatewayRefs: [{ group: core, kind: Service, name: web }] } }

  - rule: flagger-unused-gateways
    name: An absent parent that another provider never reads
    verdict: silent
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { provider: "istio", service: { gatewayRefs: [{ kind: ListenerSet, name: public }] } }

  - rule: flagger-unused-gateways
    name: An absent parent with Gateway API as the provider
    verdict: deny
    object:
      apiVersion: flagger.app/v1beta1
      kind: Canary
      spec: { provider: "gatewayapi:v1", service: { gatewayRefs: [{ kind: ListenerSet, name: public }] } }
