ecosystem: MariaDB operator

rules:
  # Copied to a Certificate, so cert-manager's defaults hold.
  - name: mariadb-operator-issuers
    source: mariadb-operator/mariadb-operator pkg/builder/certificate_builder.go, internal/controller/mariadb_controller_tls.go
    when: { spec.tls.enabled: ["true"] }
    fields: { group: group, kind: kind }
    defaults: { group: cert-manager.io, kind: Issuer }
    defaultWhenEmpty: true
    case: strict
    <<: &issuers
      holders: ["k8s.mariadb.com/{MariaDB,MaxScale}"]
      paths: ["spec.tls.{admin,client,listener,server}CertIssuerRef"]

  - name: mariadb-operator-unused-issuers
    source: mariadb-operator/mariadb-operator internal/controller/mariadb_controller_tls.go, internal/controller/maxscale_controller_tls.go
    role: skip
    <<: *issuers

  # Every kind but ExternalMariaDB is taken for MariaDB, so a typo may well work.
  - name: mariadb-operator-server
    source: mariadb-operator/mariadb-operator pkg/refresolver/refresolver.go, internal/controller/connection_controller.go
    holders: ["k8s.mariadb.com/{Backup,Connection,Database,Grant,SqlJob,User}"]
    paths: [spec.mariaDbRef]
    fields: { kind: kind }
    defaults: { group: k8s.mariadb.com }
    warnOnly: true
