# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: fleet.cattle.io, kind: Bundle, versions: [v1alpha1] }
  - { group: fleet.cattle.io, kind: BundleDeployment, versions: [v1alpha1] }
cases:
  - rule: fleet-downstream-clusters
    name: An ignored difference in a downstream kind
    verdict: silent
    object:
      apiVersion: fleet.cattle.io/v1alpha1
      kind: Bundle
      spec: { diff: { comparePatches: [{ apiVersion: shop.example.org/v1, kind: Cart, name: web }] } }
  - rule: fleet-downstream-clusters
    name: The controller's copy for one cluster
    verdict: silent
    object:
      apiVersion: fleet.cattle.io/v1alpha1
      kind: BundleDeployment
      spec: { options: { diff: { comparePatches: [{ apiVersion: shop.example.org/v1, kind: Cart, name: web }] } } }
