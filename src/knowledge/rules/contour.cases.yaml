# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: projectcontour.io, kind: HTTPProxy, versions: [v1] }
  - { group: projectcontour.io, kind: ExtensionService, versions: [v1alpha1] }
cases:
  - rule: contour-authorization-service
    name: An authorization service at the proxy's own version
    verdict: deny
    object:
      apiVersion: projectcontour.io/v1
      kind: HTTPProxy
      spec:
        virtualhost:
          tls: { secretName: web }
          authorization: { extensionRef: { apiVersion: projectcontour.io/v1, name: auth } }
  - rule: contour-authorization-service
    name: An authorization service with only a name
    verdict: silent
    object:
      apiVersion: projectcontour.io/v1
      kind: HTTPProxy
      spec: { virtualhost: { tls: { secretName: web }, authorization: { extensionRef: { name: auth } } } }
