# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: policy.kruise.io, kind: PodUnavailableBudget, versions: [v1alpha1] }
  - { group: apps.kruise.io, kind: CloneSet, versions: [v1beta1] }
  - { group: apps.kruise.io, kind: WorkloadSpread, versions: [v1beta1] }
  - { group: shop.example.org, kind: Fleet, versions: [-v1alpha1, v1] }

cases:
  - rule: openkruise-known-target
    name: A Deployment in a removed group
    verdict: deny
    object:
      apiVersion: policy.kruise.io/v1alpha1
      kind: PodUnavailableBudget
      spec: { targetRef: { apiVersion: extensions/v1beta1, kind: Deployment, name: web } }

  - rule: openkruise-known-target
    name: A CloneSet at a version that is not served
    verdict: warn
    object:
      apiVersion: policy.kruise.io/v1alpha1
      kind: PodUnavailableBudget
      spec: { targetRef: { apiVersion: apps.kruise.io/v1, kind: CloneSet, name: web } }

  - rule: openkruise-known-target
    name: A CloneSet
    verdict: silent
    object:
      apiVersion: policy.kruise.io/v1alpha1
      kind: PodUnavailableBudget
      spec: { targetRef: { apiVersion: apps.kruise.io/v1beta1, kind: CloneSet, name: web } }

  - rule: openkruise-target
    name: A custom workload at a version that is no longer served
    verdict: deny
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      spec: { targetRef: { apiVersion: shop.example.org/v1alpha1, kind: Fleet, name: web } }

  - rule: openkruise-target
    name: A custom workload without a scale subresource
    verdict: silent
    object:
      apiVersion: apps.kruise.io/v1beta1
      kind: WorkloadSpread
      spec: { targetRef: { apiVersion: shop.example.org/v1, kind: Fleet, name: web } }
