# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: k8s.mariadb.com, kind: MariaDB, versions: [v1alpha1] }
  - { group: cert-manager.io, kind: Issuer, versions: [v1] }
  - { group: cert-manager.io, kind: ClusterIssuer, versions: [v1] }
  - { group: k8s.mariadb.com, kind: ExternalMariaDB, versions: [v1alpha1] }
  - { group: k8s.mariadb.com, kind: Database, versions: [v1alpha1] }
cases:
  - rule: mariadb-operator-issuers
    name: An issuer with a misspelt kind
    verdict: deny
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      spec: { tls: { enabled: true, serverCertIssuerRef: { kind: ClusterIsuer, name: ca } } }
  - rule: mariadb-operator-issuers
    name: An issuer with only a name
    verdict: silent
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      spec: { tls: { enabled: true, serverCertIssuerRef: { name: ca } } }
  - rule: mariadb-operator-unused-issuers
    name: An absent issuer while TLS is off
    verdict: silent
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: MariaDB
      spec: { tls: { enabled: false, serverCertIssuerRef: { group: shop.example.org, kind: Signer, name: ca } } }
  - rule: mariadb-operator-server
    name: A server with a misspelt kind
    verdict: warn
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Database
      spec: { mariaDbRef: { kind: ExternlMariaDB, name: shop } }
  - rule: mariadb-operator-server
    name: An external server
    verdict: silent
    object:
      apiVersion: k8s.mariadb.com/v1alpha1
      kind: Database
      spec: { mariaDbRef: { kind: ExternalMariaDB, name: shop } }
