# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: keda.sh, kind: ScaledObject, versions: [v1alpha1] }
  - { group: shop.example.org, kind: Fleet, versions: [-v1alpha1, v1], scale: true }
  - { group: shop.example.org, kind: Till, versions: [v1] }

cases:
  - rule: keda-built-in-target
    name: A Deployment in a removed group
    verdict: deny
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      spec: { scaleTargetRef: { apiVersion: extensions/v1beta1, kind: Deployment, name: web } }

  - rule: keda-built-in-target
    name: A Deployment at a removed version
    verdict: warn
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      spec: { scaleTargetRef: { apiVersion: apps/v1beta2, kind: Deployment, name: web } }

  - rule: keda-built-in-target
    name: A Deployment by default
    verdict: silent
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      spec: { scaleTargetRef: { name: web } }

  - rule: keda-target
    name: A custom workload at a version that is no longer served
    verdict: deny
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      spec: { scaleTargetRef: { apiVersion: shop.example.org/v1alpha1, kind: Fleet, name: web } }

  - rule: keda-target
    name: A kind without a scale subresource
    verdict: deny
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      spec: { scaleTargetRef: { apiVersion: shop.example.org/v1, kind: Till, name: web } }

  - rule: keda-target
    name: A custom workload that scales
    verdict: silent
    object:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      spec: { scaleTargetRef: { apiVersion: shop.example.org/v1, kind: Fleet, name: web } }
