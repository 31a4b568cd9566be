# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: metacontroller.k8s.io, kind: CompositeController, versions: [v1alpha1] }
  - { group: metacontroller.k8s.io, kind: DecoratorController, versions: [v1alpha1] }
  - { group: metacontroller.k8s.io, kind: ControllerRevision, versions: [v1alpha1] }
  - { group: shop.example.org, kind: Till, versions: [v1] }

cases:
  - rule: metacontroller-resources
    name: A parent at a version that is not served
    verdict: deny
    object:
      apiVersion: metacontroller.k8s.io/v1alpha1
      kind: CompositeController
      spec: { parentResource: { apiVersion: shop.example.org/v2, resource: tills } }

  - rule: metacontroller-resources
    name: A parent that is served
    verdict: silent
    object:
      apiVersion: metacontroller.k8s.io/v1alpha1
      kind: CompositeController
      spec: { parentResource: { apiVersion: shop.example.org/v1, resource: tills } }

  - rule: metacontroller-resources
    name: A misspelt resource in the core group
    verdict: deny
    object:
      apiVersion: metacontroller.k8s.io/v1alpha1
      kind: DecoratorController
      spec: { attachments: [{ apiVersion: v1, resource: secretts }] }

  - rule: metacontroller-resources
    name: Secrets as attachments
    verdict: silent
    object:
      apiVersion: metacontroller.k8s.io/v1alpha1
      kind: DecoratorController
      spec: { attachments: [{ apiVersion: v1, resource: secrets }] }

  - rule: metacontroller-revisions
    name: A past spec with a removed version
    verdict: silent
    object:
      apiVersion: metacontroller.k8s.io/v1alpha1
      kind: ControllerRevision
      parentPatch: { spec: { targetRef: { apiVersion: apps/v1beta2, kind: Deployment, name: web } } }
