# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: cert-manager.io, kind: Certificate, versions: [v1] }
  - { group: cert-manager.io, kind: Issuer, versions: [v1] }
  - { group: cert-manager.io, kind: ClusterIssuer, versions: [v1] }
  - { group: acme.cert-manager.io, kind: Order, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }

cases:
  - rule: cert-manager-issuer
    name: An external issuer that is not installed
    verdict: deny
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      spec: { issuerRef: { group: ca.example.org, kind: VaultIssuer, name: main } }

  - rule: cert-manager-issuer
    name: An external kind without its group
    verdict: deny
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      spec: { issuerRef: { kind: VaultIssuer, name: main } }

  - rule: cert-manager-issuer
    name: An empty group means cert-manager's own
    verdict: silent
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      spec: { issuerRef: { group: "", kind: ClusterIssuer, name: main } }

  - rule: cert-manager-issuer-annotations
    name: An Ingress that names an absent issuer kind
    verdict: deny
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        annotations: { cert-manager.io/issuer-group: ca.example.org, cert-manager.io/issuer-kind: VaultIssuer }

  - rule: cert-manager-issuer-annotations
    name: An Ingress that names a ClusterIssuer
    verdict: silent
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: { annotations: { cert-manager.io/issuer-kind: ClusterIssuer } }

  - rule: cert-manager-acme
    name: An Order that the controller wrote
    verdict: silent
    object:
      apiVersion: acme.cert-manager.io/v1
      kind: Order
      spec: { issuerRef: { group: ca.example.org, kind: VaultIssuer, name: main } }

  - rule: cert-manager-solver-parents
    name: A solver's parent without its CRD
    verdict: warn
    object:
      apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      spec:
        acme:
          solvers:
            - http01: { gatewayHTTPRoute: { parentRefs: [{ kind: ListenerSet, name: public }] } }

  - rule: cert-manager-solver-parents
    name: A Gateway by default
    verdict: silent
    object:
      apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      spec:
        acme:
          solvers:
            - http01: { gatewayHTTPRoute: { parentRefs: [{ name: public }] } }
