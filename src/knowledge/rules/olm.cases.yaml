# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: operators.coreos.com, kind: ClusterServiceVersion, versions: [v1alpha1] }
cases:
  - rule: olm-owned-and-required-apis
    name: An API that the operator will serve
    verdict: silent
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      spec: { apiservicedefinitions: { owned: [{ group: shop.example.org, version: v1, kind: Cart, name: carts }] } }
  - rule: olm-owned-and-required-apis
    name: An API that OLM will install first
    verdict: silent
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      spec: { apiservicedefinitions: { required: [{ group: shop.example.org, version: v1, kind: Cart, name: carts }] } }
  - rule: olm-native-apis
    name: A native API that was removed
    verdict: warn
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      spec: { nativeAPIs: [{ group: policy, version: v1beta1, kind: PodSecurityPolicy }] }
  - rule: olm-native-apis
    name: A native API that is served
    verdict: silent
    object:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      spec: { nativeAPIs: [{ group: apps, version: v1, kind: Deployment }] }
