operator: Istio
upstream:
  repository: istio/istio
  crds: ["manifests/charts/base/crds/*.yaml", manifests/charts/base/files/crd-all.gen.yaml]
  setUp: [pilot/pkg/config/kube/crdclient/client.go]
  setUpLines: 'knownCRDs|NewDelayedInformer|NewUntypedInformer|IsBuiltin'
  manifests: [manifests/charts/istio-control/istio-discovery]
  placeholders: ["*/pilot:*"]
images:
  - name: istiod
    repositories: [istio/pilot, istio-release/pilot]
    tagSuffixes: ["-distroless", "-debug"]
    readUpTo: 1.30.3
    optional:
      - releases: 1.12.1 to 1.30.3
        source: 1.12.1 pilot/pkg/config/kube/crdclient/client.go; 1.19.0 pilot/pkg/config/kube/crdclient/client.go; 1.30.3 pilot/pkg/config/kube/crdclient/client.go
        kinds:
          - "extensions.istio.io/*"
          - "networking.istio.io/*"
          - "security.istio.io/*"
          - "telemetry.istio.io/*"
          - "gateway.networking.k8s.io/*"
        why: It starts each informer only once the CRD exists.
      - releases: 1.12.1 to 1.23
        source: 1.12.1 pilot/pkg/config/kube/crdclient/client.go
        kinds: [install.istio.io/IstioOperator]
        why: Istiod does not watch it.
