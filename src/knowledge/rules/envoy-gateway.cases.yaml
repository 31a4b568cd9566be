# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: gateway.envoyproxy.io, kind: Backend, versions: [v1alpha1] }
  - { group: gateway.envoyproxy.io, kind: BackendTrafficPolicy, versions: [v1alpha1] }
  - { group: gateway.envoyproxy.io, kind: ClientTrafficPolicy, versions: [v1alpha1] }
  - { group: gateway.envoyproxy.io, kind: EnvoyExtensionPolicy, versions: [v1alpha1] }
  - { group: gateway.envoyproxy.io, kind: EnvoyProxy, versions: [v1alpha1] }
  - { group: gateway.envoyproxy.io, kind: SecurityPolicy, versions: [v1alpha1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1] }

cases:
  - rule: envoy-gateway-policy-targets
    name: A policy for a TCPRoute, whose CRD is not installed
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: BackendTrafficPolicy
      spec: { targetRefs: [{ group: gateway.networking.k8s.io, kind: TCPRoute, name: db }] }

  - rule: envoy-gateway-policy-targets
    name: A policy for an HTTPRoute
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: BackendTrafficPolicy
      spec: { targetRefs: [{ group: gateway.networking.k8s.io, kind: HTTPRoute, name: web }] }

  - rule: envoy-gateway-target-selectors
    name: A selector with a misspelt kind
    verdict: warn
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: BackendTrafficPolicy
      spec: { targetSelectors: [{ kind: HTTPRout, matchLabels: { app: web } }] }

  - rule: envoy-gateway-target-selectors
    name: A selector in the default group
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: BackendTrafficPolicy
      spec: { targetSelectors: [{ kind: HTTPRoute, matchLabels: { app: web } }] }

  - rule: envoy-gateway-backends
    name: A ServiceImport without its CRD
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec:
        extAuth:
          http: { backendRefs: [{ group: multicluster.x-k8s.io, kind: ServiceImport, name: auth }] }

  - rule: envoy-gateway-backends
    name: A Backend without its group
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec:
        extAuth: { http: { backendRefs: [{ kind: Backend, name: auth }] } }

  - rule: envoy-gateway-backends
    name: A Service by default
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec:
        extAuth: { http: { backendRefs: [{ name: auth, port: 80 }] } }

  - rule: envoy-gateway-backends-in-other-groups
    name: A Service in the group core
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec:
        oidc: { provider: { backendRefs: [{ group: core, kind: Service, name: login }] } }

  - rule: envoy-gateway-backends-in-other-groups
    name: A kind that is served but is no backend
    verdict: warn
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec:
        oidc: { provider: { backendRefs: [{ group: apps, kind: Deployment, name: login }] } }

  - rule: envoy-gateway-backends-in-other-groups
    name: A group that a template will fill in
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec:
        oidc:
          provider: { backendRefs: [{ group: "${GROUP}", kind: Backend, name: login }] }

  - rule: envoy-gateway-authorities-by-kind
    name: A ClusterTrustBundle where that API is off
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: ClientTrafficPolicy
      spec:
        tls: { clientValidation: { caCertificateRefs: [{ kind: ClusterTrustBundle, name: roots }] } }

  - rule: envoy-gateway-secrets
    name: An authority in a ConfigMap
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: ClientTrafficPolicy
      spec:
        tls: { clientValidation: { caCertificateRefs: [{ group: "", kind: ConfigMap, name: roots }] } }

  - rule: envoy-gateway-secrets
    name: A Secret in the group v1
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec: { basicAuth: { users: { group: v1, kind: Secret, name: users } } }

  - rule: envoy-gateway-secrets
    name: A Secret in lower case
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec: { basicAuth: { users: { kind: secret, name: users } } }

  - rule: envoy-gateway-secrets
    name: A Secret by default
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: SecurityPolicy
      spec: { basicAuth: { users: { name: users } } }

  - rule: envoy-gateway-authorities-by-kind
    name: An authority with a misspelt kind
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: Backend
      spec: { tls: { caCertificateRefs: [{ group: "", kind: ConfigMapp, name: roots }] } }

  - rule: envoy-gateway-authorities-by-kind
    name: An authority whose group is not read
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: Backend
      spec: { tls: { caCertificateRefs: [{ group: v1, kind: ConfigMap, name: roots }] } }

  - rule: envoy-gateway-values
    name: A script in a ConfigMap of the group v1
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: EnvoyExtensionPolicy
      spec: { lua: [{ valueRef: { group: v1, kind: ConfigMap, name: script } }] }

  - rule: envoy-gateway-object-metric
    name: A metric of an Ingress in a removed group
    verdict: deny
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: EnvoyProxy
      spec:
        provider:
          kubernetes:
            envoyHpa:
              metrics:
                - object: { describedObject: { apiVersion: extensions/v1beta1, kind: Ingress, name: web } }

  - rule: envoy-gateway-object-metric
    name: A metric of an Ingress at a removed version
    verdict: warn
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: EnvoyProxy
      spec:
        provider:
          kubernetes:
            envoyHpa:
              metrics:
                - object:
                    describedObject: { apiVersion: networking.k8s.io/v1beta1, kind: Ingress, name: web }

  - rule: envoy-gateway-object-metric
    name: A metric of a Service
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: EnvoyProxy
      spec:
        provider:
          kubernetes:
            envoyHpa:
              metrics: [{ object: { describedObject: { apiVersion: v1, kind: Service, name: web } } }]

  - rule: envoy-gateway-client-certificate
    name: A client certificate with a misspelt kind
    verdict: warn
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: Backend
      spec: { tls: { clientCertificateRef: { kind: Secert, name: client } } }

  - rule: envoy-gateway-client-certificate
    name: A client certificate in a Secret
    verdict: silent
    object:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      kind: Backend
      spec: { tls: { clientCertificateRef: { kind: Secret, name: client } } }
