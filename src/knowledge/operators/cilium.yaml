# Sources name the commit of each release. The gaps between the ranges are releases that were not read.
operator: Cilium
installsOwnCrds: true
upstream:
  repository: cilium/cilium
  crds: ["pkg/k8s/apis/cilium.io/client/crds/*.yaml"]
  setUp: [operator/main.go, operator/cmd/root.go, pkg/k8s/apis/cell.go, operator/pkg/gateway-api/cell.go]
  setUpLines: 'RegisterCRDs|SkipCRDCreation|check\w*CRDs\(|isTransientError\('
  manifests: [install/kubernetes/cilium]
images:
  # With skip-crd-creation, which the chart sets in a ConfigMap, the operator creates no CRDs.
  # In 1.13 and 1.14 it starts its Gateway API controller without a check, if that ConfigMap enables it.
  - name: cilium-operator
    repositories:
      - cilium/operator
      - cilium/operator-alibabacloud
      - cilium/operator-aws
      - cilium/operator-azure
      - cilium/operator-generic
    readUpTo: 1.19.4
    optional:
      - releases: 1.11.0 to 1.11.17
        source: 27e0848cc52f operator/main.go; e86fde32d829 operator/main.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.12.0 to 1.12.14
        source: 9447cd1bfab4 operator/main.go; d1f9752aef74 operator/main.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.13.0 to 1.13.7
        source: c9723a8df3cf operator/cmd/root.go; e1eb268701d7 operator/cmd/root.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.14.0 to 1.14.6
        source: b5013e1562db pkg/k8s/apis/cell.go; 4a4fa0587d1b pkg/k8s/apis/cell.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.15.0 to 1.15.14
        source: 2db45c468981 pkg/k8s/apis/cell.go; 779ce3086029 pkg/k8s/apis/cell.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.16.0 to 1.16.8
        source: 82999990bc95 pkg/k8s/apis/cell.go; dc65ba9bb5f8 pkg/k8s/apis/cell.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.17.0 to 1.17.10
        source: c2bbf787eab9 pkg/k8s/apis/cell.go; 2661dea2811d pkg/k8s/apis/cell.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.18.0 to 1.18.10
        source: 274205f001bb pkg/k8s/apis/cell.go; 6bf2fe83d2fc pkg/k8s/apis/cell.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.19.0 to 1.19.4
        source: 7c6667e1e707 pkg/k8s/apis/cell.go; 827cf5537d74 pkg/k8s/apis/cell.go
        kinds: ["cilium.io/*"]
        why: It creates its CRDs at start-up.
      - releases: 1.15.0 to 1.15.14
        source: 2db45c468981 operator/pkg/gateway-api/cell.go; 779ce3086029 operator/pkg/gateway-api/cell.go
        kinds: ["gateway.networking.k8s.io/*"]
        why: If a CRD is missing, it logs an error and runs without its Gateway API controllers.
      - releases: 1.16.0 to 1.16.8
        source: 82999990bc95 operator/pkg/gateway-api/cell.go; dc65ba9bb5f8 operator/pkg/gateway-api/cell.go
        kinds: ["gateway.networking.k8s.io/*"]
        why: If a CRD is missing, it logs an error and runs without its Gateway API controllers.
      - releases: 1.17.0 to 1.17.10
        source: c2bbf787eab9 operator/pkg/gateway-api/cell.go; 2661dea2811d operator/pkg/gateway-api/cell.go
        kinds: ["gateway.networking.k8s.io/*"]
        why: If a CRD is missing, it logs an error and runs without its Gateway API controllers.
      - releases: 1.18.0 to 1.18.10
        source: 274205f001bb operator/pkg/gateway-api/cell.go; 6bf2fe83d2fc operator/pkg/gateway-api/cell.go
        kinds: ["gateway.networking.k8s.io/*"]
        why: If a CRD is missing, it logs an error and runs without its Gateway API controllers.
      - releases: 1.19.0 to 1.19.4
        source: 7c6667e1e707 operator/pkg/gateway-api/cell.go; 827cf5537d74 operator/pkg/gateway-api/cell.go
        kinds: ["gateway.networking.k8s.io/*"]
        why: If a CRD is missing, it logs an error and runs without its Gateway API controllers.
