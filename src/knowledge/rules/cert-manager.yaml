ecosystem: cert-manager

rules:
  - name: cert-manager-issuer
    source: cert-manager/cert-manager internal/apis/certmanager/validation/certificate.go, internal/webhook/admission/certificaterequest/approval/
    holders: ["cert-manager.io/{Certificate,CertificateRequest}"]
    paths: [spec.issuerRef]
    fields: { group: group, kind: kind }
    <<: &issuer
      defaults: { group: cert-manager.io, kind: Issuer }
      defaultWhenEmpty: true
      case: strict

  - name: cert-manager-issuer-annotations
    source: cert-manager/cert-manager pkg/controller/certificate-shim/sync.go
    holders: [networking.k8s.io/Ingress, gateway.networking.k8s.io/Gateway]
    paths: [metadata.annotations]
    fields: { group: cert-manager.io/issuer-group, kind: cert-manager.io/issuer-kind }
    optional: true
    <<: *issuer

  - name: cert-manager-acme
    source: cert-manager/cert-manager pkg/apis/acme/v1/
    holders: ["acme.cert-manager.io/{Order,Challenge}"]
    paths: [spec.issuerRef, spec.solver]
    role: skip

  # Solvers are templates for routes and pods that are made only when a challenge selects them.
  - name: cert-manager-solver-parents
    source: cert-manager/cert-manager pkg/apis/acme/v1/types_issuer.go
    holders: ["cert-manager.io/{Issuer,ClusterIssuer}"]
    paths: ["spec.acme.solvers[].http01.gatewayHTTPRoute.parentRefs[]"]
    role: embedded
    fields: { group: group, kind: kind }
    defaults: { group: gateway.networking.k8s.io, kind: Gateway }
