ecosystem: Contour

rules:
  # The apiVersion is compared with a constant, on hosts that end TLS.
  - name: contour-authorization-service
    source: projectcontour/contour internal/dag/httpproxy_processor.go
    holders: [projectcontour.io/HTTPProxy]
    paths: [spec.virtualhost.authorization.extensionRef]
    when: { spec.virtualhost.tls.secretName: ["?*"], ./name: ["?*"] }
    fields: { apiVersion: apiVersion }
    defaults: { apiVersion: projectcontour.io/v1alpha1, kind: ExtensionService }
    defaultWhenEmpty: true
