# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: apiextensions.crossplane.io, kind: Composition, versions: [v1] }
  - { group: protection.crossplane.io, kind: Usage, versions: [v1beta1] }
  - { group: kubernetes.crossplane.io, kind: Object, versions: [v1alpha2] }
  - { group: s3.aws.upbound.io, kind: Bucket, versions: [v1beta1] }
  - { group: platform.example.org, kind: XShop, versions: [v1] }
  - { group: platform.example.org, kind: Shop, versions: [v1] }

cases:
  - rule: crossplane-composite-type
    name: A composite whose definition may be on its way
    verdict: warn
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec: { compositeTypeRef: { apiVersion: platform.example.org/v1, kind: XNetwork } }

  - rule: crossplane-composite-type
    name: A composite that is served
    verdict: silent
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec: { compositeTypeRef: { apiVersion: platform.example.org/v1, kind: XShop } }

  - rule: crossplane-resources
    name: A managed resource at a version that is not served
    verdict: deny
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        resources: [{ base: { apiVersion: s3.aws.upbound.io/v1alpha1, kind: Bucket, spec: {} } }]

  - rule: crossplane-resources
    name: A nested composite that may be on its way
    verdict: warn
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        resources: [{ base: { apiVersion: platform.example.org/v1, kind: XNetwork, spec: {} } }]

  - rule: crossplane-resources
    name: A managed resource that is served
    verdict: silent
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        resources: [{ base: { apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, spec: {} } }]

  - rule: crossplane-function-input
    name: The input of a function is no API
    verdict: silent
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        pipeline: [{ input: { apiVersion: functions.example.org/v1, kind: Settings, metadata: { name: a } } }]

  - rule: crossplane-patch-and-transform
    name: A base with a misspelt kind
    verdict: deny
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        pipeline:
          - input:
              apiVersion: pt.fn.crossplane.io/v1beta1
              kind: Resources
              resources: [{ base: { apiVersion: s3.aws.upbound.io/v1beta1, kind: Buckett } }]

  - rule: crossplane-patch-and-transform
    name: A base that is served
    verdict: silent
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        pipeline:
          - input:
              apiVersion: pt.fn.crossplane.io/v1beta1
              kind: Resources
              resources: [{ base: { apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket } }]

  - rule: crossplane-required-resources
    name: A required resource of an absent group
    verdict: deny
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        pipeline:
          - requirements:
              requiredResources: [{ apiVersion: mills.example.org/v1, kind: Mill, name: main }]

  - rule: crossplane-required-resources
    name: A required ConfigMap
    verdict: silent
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        pipeline: [{ requirements: { requiredResources: [{ apiVersion: v1, kind: ConfigMap, name: main }] } }]

  - rule: crossplane-required-schemas
    name: The schema of an absent kind
    verdict: warn
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        pipeline: [{ requirements: { requiredSchemas: [{ apiVersion: mills.example.org/v1, kind: Mill }] } }]

  - rule: crossplane-required-schemas
    name: The schema of a Deployment
    verdict: silent
    object:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      spec:
        pipeline: [{ requirements: { requiredSchemas: [{ apiVersion: apps/v1, kind: Deployment }] } }]

  - rule: crossplane-composed-resources
    name: A composed resource at a version that is not served
    verdict: deny
    object:
      apiVersion: platform.example.org/v1
      kind: XShop
      spec:
        compositionRef: { name: shop }
        resourceRefs: [{ apiVersion: s3.aws.upbound.io/v1alpha1, kind: Bucket, name: files }]

  - rule: crossplane-composed-resources
    name: A composed resource that is served
    verdict: silent
    object:
      apiVersion: platform.example.org/v1
      kind: XShop
      spec:
        compositionRef: { name: shop }
        resourceRefs: [{ apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, name: files }]

  - rule: crossplane-2-composed-resources
    name: A version that is not served, in Crossplane 2
    verdict: warn
    object:
      apiVersion: platform.example.org/v1
      kind: XShop
      spec:
        crossplane: { resourceRefs: [{ apiVersion: s3.aws.upbound.io/v1alpha1, kind: Bucket, name: files }] }

  - rule: crossplane-2-composed-resources
    name: A served version, in Crossplane 2
    verdict: silent
    object:
      apiVersion: platform.example.org/v1
      kind: XShop
      spec:
        crossplane: { resourceRefs: [{ apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, name: files }] }

  - rule: crossplane-usage
    name: The use of a version that is not served
    verdict: deny
    object:
      apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      spec: { of: { apiVersion: s3.aws.upbound.io/v1alpha1, kind: Bucket, resourceRef: { name: files } } }

  - rule: crossplane-usage
    name: The use of a served kind
    verdict: silent
    object:
      apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      spec: { of: { apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, resourceRef: { name: files } } }

  - rule: crossplane-object-manifest
    name: A manifest that may be for another cluster
    verdict: silent
    object:
      apiVersion: kubernetes.crossplane.io/v1alpha2
      kind: Object
      spec:
        forProvider: { manifest: { apiVersion: mills.example.org/v1, kind: Mill, metadata: { name: a } } }

  - rule: crossplane-object-references
    name: A dependency on an Object at a version that is not served
    verdict: deny
    object:
      apiVersion: kubernetes.crossplane.io/v1alpha2
      kind: Object
      spec: { references: [{ dependsOn: { apiVersion: kubernetes.crossplane.io/v1, name: first } }] }

  - rule: crossplane-object-references
    name: A dependency on a ConfigMap
    verdict: silent
    object:
      apiVersion: kubernetes.crossplane.io/v1alpha2
      kind: Object
      spec: { references: [{ dependsOn: { apiVersion: v1, kind: ConfigMap, name: first } }] }

  - rule: crossplane-claimed-composite
    name: A claim that names its composite in a dropped version
    verdict: silent
    object:
      apiVersion: platform.example.org/v1
      kind: Shop
      spec:
        compositeDeletePolicy: Background
        resourceRef: { apiVersion: platform.example.org/v1alpha9, kind: XShop, name: north }

  - rule: crossplane-claimed-composite
    name: The same field in an object that is no claim
    verdict: deny
    object:
      apiVersion: platform.example.org/v1
      kind: Shop
      spec:
        resourceRef: { apiVersion: platform.example.org/v1alpha9, kind: XShop, name: north }
