# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: gateway.networking.k8s.io, kind: GatewayClass, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: ListenerSet, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: ReferenceGrant, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: BackendTLSPolicy, versions: [v1] }
  - { group: traefik.io, kind: TraefikService, versions: [v1alpha1] }
  - { group: traefik.io, kind: Middleware, versions: [v1alpha1] }
  - { group: gateway.envoyproxy.io, kind: Backend, versions: [v1alpha1] }
  - { group: apisix.apache.org, kind: PluginConfig, versions: [v1alpha1] }

cases:
  - rule: gateway-route-parents
    name: A Service as the parent, left in the default group
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { parentRefs: [{ kind: Service, name: web }] }

  - rule: gateway-route-parents
    name: A Service in the group core
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { parentRefs: [{ group: core, kind: Service, name: web }] }

  - rule: gateway-route-parents
    name: A Gateway by default
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { parentRefs: [{ name: public }] }

  - rule: gateway-traefik-internal-backends
    name: A Traefik service of another provider
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec:
        rules: [{ backendRefs: [{ group: traefik.containo.us, kind: TraefikService, name: api@internal }] }]

  - rule: gateway-traefik-backends
    name: A TraefikService in Traefik's old group
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ group: traefik.containo.us, kind: TraefikService, name: web }] }] }

  - rule: gateway-traefik-backends
    name: A TraefikService that is served
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ group: traefik.io, kind: TraefikService, name: web }] }] }

  - rule: gateway-istio-hostname-backends
    name: Istio's Hostname has no CRD
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec:
        rules: [{ backendRefs: [{ group: networking.istio.io, kind: Hostname, name: shop.example.org }] }]

  - rule: gateway-label-delegation
    name: Delegation by label has no CRD
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ group: delegation.kgateway.dev, kind: label, name: shop }] }] }

  - rule: gateway-aws-target-group-backends
    name: An AWS target group by its name
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ kind: TargetGroupName, name: shop }] }] }

  - rule: gateway-backends-in-any-group
    name: A Service in the group that HAProxy expects
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ group: networking.k8s.io, kind: Service, name: web }] }] }

  - rule: gateway-backends-in-any-group
    name: A Service in the core group
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ group: "", kind: Service, name: web }] }] }

  - rule: gateway-lattice-service-imports
    name: A ServiceImport without a group
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ kind: ServiceImport, name: web }] }] }

  - rule: gateway-lattice-service-imports
    name: A backend without a group or a kind
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ name: web }] }] }

  - rule: gateway-idle-backends
    name: A missing kind of backend that gets no traffic
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ group: later.example.org, kind: Pool, name: next, weight: 0 }] }] }

  - rule: gateway-idle-backends
    name: A Service that gets no traffic
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ name: next, weight: 0 }] }] }

  - rule: gateway-envoy-backends
    name: A Backend without a group
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ kind: Backend, name: web }] }] }

  - rule: gateway-envoy-backends
    name: A Backend in Envoy Gateway's group
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ group: gateway.envoyproxy.io, kind: Backend, name: web }] }] }

  - rule: gateway-envoy-trust-bundles
    name: A ClusterTrustBundle where that API is off
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: BackendTLSPolicy
      spec: { validation: { caCertificateRefs: [{ group: "", kind: ClusterTrustBundle, name: roots }] } }

  - rule: gateway-envoy-trust-bundles
    name: An authority in a ConfigMap
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: BackendTLSPolicy
      spec: { validation: { caCertificateRefs: [{ group: "", kind: ConfigMap, name: roots }] } }

  - rule: gateway-apisix-plugins
    name: A PluginConfig in a group that APISIX does not read
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec:
        rules:
          - filters: [{ extensionRef: { group: apisix.example.org, kind: PluginConfig, name: limits } }]

  - rule: gateway-apisix-plugins
    name: A PluginConfig in its own group
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec:
        rules:
          - filters: [{ extensionRef: { group: apisix.apache.org, kind: PluginConfig, name: limits } }]

  - rule: gateway-gloo-parameters
    name: The name of a function, for Gloo
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec:
        rules:
          - backendRefs:
              - { name: functions, filters: [{ extensionRef: { group: gloo.solo.io, kind: Parameter, name: resize } }] }
  - rule: gateway-gloo-parameters
    name: A Parameter on the rule, where Gloo does not read it
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ filters: [{ extensionRef: { group: gloo.solo.io, kind: Parameter, name: resize } }] }] }
  - rule: gateway-route-backends
    name: A backend with a misspelt kind
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ kind: Servcie, name: web }] }] }

  - rule: gateway-route-backends
    name: A Service by default
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { rules: [{ backendRefs: [{ name: web, port: 80 }] }] }

  - rule: gateway-route-extensions
    name: A filter without its group
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec:
        rules: [{ filters: [{ extensionRef: { group: "", kind: Middleware, name: limits } }] }]

  - rule: gateway-route-extensions
    name: A filter that is served
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec:
        rules: [{ filters: [{ extensionRef: { group: traefik.io, kind: Middleware, name: limits } }] }]

  - rule: gateway-certificates
    name: A Certificate in place of its Secret
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      spec:
        listeners: [{ tls: { certificateRefs: [{ kind: Certificate, name: web }] } }]

  - rule: gateway-certificates
    name: A Secret by default
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      spec:
        listeners: [{ tls: { certificateRefs: [{ name: web }] } }]

  - rule: gateway-settings
    name: Settings of a kind that the core group lacks
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      spec: { infrastructure: { parametersRef: { group: "", kind: ProxySettings, name: large } } }

  - rule: gateway-settings
    name: Settings in a ConfigMap
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      spec: { infrastructure: { parametersRef: { group: "", kind: ConfigMap, name: large } } }

  - rule: gateway-allowed-routes
    name: An allowed route whose CRD is not installed
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      spec:
        listeners: [{ allowedRoutes: { kinds: [{ kind: TCPRoute }] } }]

  - rule: gateway-allowed-routes
    name: An allowed HTTPRoute
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      spec:
        listeners: [{ allowedRoutes: { kinds: [{ kind: HTTPRoute }] } }]

  - rule: gateway-listener-set-parent
    name: A parent with a misspelt kind
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: ListenerSet
      spec: { parentRef: { kind: Gatway, name: public } }

  - rule: gateway-listener-set-parent
    name: A Gateway by default
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: ListenerSet
      spec: { parentRef: { name: public } }

  - rule: gateway-class-parameters
    name: Parameters of an implementation that is not installed
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: GatewayClass
      spec: { parametersRef: { group: proxy.example.org, kind: ProxySettings, name: main } }

  - rule: gateway-class-parameters
    name: Parameters in a ConfigMap
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: GatewayClass
      spec: { parametersRef: { group: "", kind: ConfigMap, name: main } }

  - rule: gateway-reference-grant
    name: A grant to one object of an absent kind
    verdict: warn
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: ReferenceGrant
      spec: { to: [{ group: mills.example.org, kind: Mill, name: main }] }

  - rule: gateway-reference-grant
    name: A grant to Services
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: ReferenceGrant
      spec: { to: [{ group: "", kind: Service }] }

  - rule: gateway-policy-targets
    name: A target with a misspelt kind
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: BackendTLSPolicy
      spec: { targetRefs: [{ group: "", kind: Servcie, name: web }] }

  - rule: gateway-policy-targets
    name: A Service as the target
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: BackendTLSPolicy
      spec: { targetRefs: [{ group: "", kind: Service, name: web }] }

  - rule: gateway-istio-hostname-parents
    name: A host of a ServiceEntry as the parent
    verdict: silent
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { parentRefs: [{ group: networking.istio.io, kind: Hostname, name: web.example.org }] }

  - rule: gateway-istio-hostname-parents
    name: A ServiceEntry as the parent, without Istio
    verdict: deny
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      spec: { parentRefs: [{ group: networking.istio.io, kind: ServiceEntry, name: web.example.org }] }
