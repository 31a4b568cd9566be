ecosystem: Kong

rules:
  # A grant works only if it calls the core group `core`. A binding may.
  - name: kong-core-references
    source: Kong/kong-operator internal/utils/crossnamespace/kongreferencegrant.go, config/crd/kong-operator/configuration.konghq.com_kongpluginbindings.yaml
    holders: ["configuration.konghq.com/{KongReferenceGrant,KongPluginBinding}"]
    paths: ["spec.to[]", spec.targets.serviceRef]
    when: { ./group: [core], ./kind: [Secret, Service] }
    role: skip

  - name: kong-reference-grant
    source: Kong/kong-operator internal/utils/crossnamespace/kongreferencegrant.go
    holders: [configuration.konghq.com/KongReferenceGrant]
    paths: ["spec.{from,to}[]"]
    role: selector
    fields: &group-and-kind { group: group, kind: kind }

  # The entity is still made, without a parent.
  - name: kong-custom-entity-parent
    source: Kong/kong-operator ingress-controller/internal/dataplane/kongstate/customentity.go
    holders: [configuration.konghq.com/KongCustomEntity]
    paths: [spec.parentRef]
    fields: *group-and-kind
    warnOnly: true

  - name: kong-extensions
    source: Kong/kong-operator controller/pkg/extensions/validate.go
    holders: ["gateway-operator.konghq.com/{ControlPlane,DataPlane,GatewayConfiguration}"]
    paths: ["{spec,spec.controlPlaneOptions,spec.dataPlaneOptions}.extensions[]"]
    fields: *group-and-kind
    defaults: { group: gateway-operator.konghq.com }
    case: strict

  - name: kong-plugin-pull-secret
    source: Kong/kong-operator controller/pkg/secrets/ref/ref.go
    holders: [gateway-operator.konghq.com/KongPluginInstallation]
    paths: [spec.imagePullSecretRef]
    fields: *group-and-kind
    defaults: { kind: Secret }
    accepts: [v1/Secret]
    case: strict
    coreAliases: []

  # Copied to a HorizontalPodAutoscaler.
  - name: kong-object-metric
    source: Kong/kong-operator pkg/utils/kubernetes/resources/hpas.go
    holders: ["gateway-operator.konghq.com/{DataPlane,GatewayConfiguration}"]
    paths: ["{spec,spec.dataPlaneOptions}.deployment.scaling.horizontal.metrics[].object.describedObject"]
    resolve: any-version
    case: mapper
    coreAliases: []
