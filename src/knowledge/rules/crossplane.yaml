ecosystem: Crossplane

lookAlikes: ["*.fn.crossplane.io/*"]

rules:
  # The CRD appears only once the XRD is reconciled, so a Composition that is applied with it arrives first.
  - name: crossplane-composite-type
    source: crossplane/crossplane internal/controller/apiextensions/composite/api.go
    holders: &compositions ["apiextensions.crossplane.io/Composition{,Revision}"]
    paths: [spec.compositeTypeRef]
    case: strict
    warnOnly: true

  - name: crossplane-resources
    source: crossplane/crossplane apis/apiextensions/v1/composition_common.go (v1.20)
    holders: *compositions
    paths: ["spec.resources[].base"]
    role: created
    # The same holds for a composite within a composite. By convention its kind starts with X.
    mayArriveLater: &composites
      kinds: ["X*"]
      exceptInGroups: ["*.crossplane.io", "*.upbound.io"]

  - name: crossplane-function-input
    source: crossplane/crossplane internal/controller/apiextensions/composite/composition_functions.go
    holders: &pipelines
      - "apiextensions.crossplane.io/Composition{,Revision}"
      - "ops.crossplane.io/{,Cron,Watch}Operation"
    paths: ["{spec,spec.operationTemplate.spec}.pipeline[].input"]
    role: skip

  - name: crossplane-patch-and-transform
    source: crossplane-contrib/function-patch-and-transform input/v1beta1/resources_common.go
    holders: *pipelines
    paths: ["spec.pipeline[].input.resources[].base"]
    when: { ../../../apiVersion: ["pt.fn.crossplane.io/*"], ../../../kind: [Resources] }
    role: created
    mayArriveLater: *composites

  - name: crossplane-required-resources
    source: crossplane/crossplane internal/xfn/required_resources.go
    holders: *pipelines
    paths: ["spec.pipeline[].requirements.requiredResources[]"]
    case: mapper

  - name: crossplane-required-schemas
    source: crossplane/crossplane internal/xfn/required_schemas.go
    holders: *pipelines
    paths: ["spec.pipeline[].requirements.requiredSchemas[]"]
    role: selector

  # Crossplane writes these on composites of any kind. As with an owner, a controller's write only warns.
  - name: crossplane-composed-resources
    source: crossplane/crossplane internal/controller/apiextensions/composite/composition_functions.go
    holders: ["*"]
    paths: ["spec.resourceRefs[]"]
    when: { ../../compositionRef: ["?*"] }
    role: owner

  # This path of Crossplane 2 has not been seen in the source.
  - name: crossplane-2-composed-resources
    source: crossplane/crossplane internal/controller/apiextensions/composite/composition_functions.go
    holders: ["*"]
    paths: ["spec.crossplane.resourceRefs[]"]
    warnOnly: true

  # A claim's composite is got by its name, and the version here may be one that the XRD has since dropped.
  # The CRD of every claim fills in the delete policy.
  - name: crossplane-claimed-composite
    source: crossplane/crossplane internal/controller/apiextensions/claim/reconciler.go
    holders: ["*"]
    paths: [spec.resourceRef]
    unless: { spec.compositeDeletePolicy: [""] }
    role: skip

  - name: crossplane-usage
    source: crossplane/crossplane internal/controller/protection/usage/reconciler.go
    holders: ["protection.crossplane.io/{,Cluster}Usage", apiextensions.crossplane.io/Usage]
    paths: ["spec.{of,by}"]
    case: mapper

  # The ProviderConfig says which cluster, and the Object alone does not tell.
  - name: crossplane-object-manifest
    source: crossplane-contrib/provider-kubernetes pkg/kube/client/client.go
    holders: &objects ["kubernetes.{,m.}crossplane.io/Object"]
    paths: [spec.forProvider.manifest, spec.connectionDetails]
    role: remote

  # The default is the holder's own kind, which is served.
  - name: crossplane-object-references
    source: crossplane-contrib/provider-kubernetes internal/controller/cluster/object/object.go
    holders: *objects
    paths: ["spec.references[].{dependsOn,patchesFrom}"]
    when: { ./apiVersion: ["?*"] }
    defaults: { kind: Object }
    case: mapper
