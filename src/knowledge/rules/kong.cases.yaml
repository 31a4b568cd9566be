# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: configuration.konghq.com, kind: KongReferenceGrant, versions: [v1alpha1] }
  - { group: configuration.konghq.com, kind: KongCustomEntity, versions: [v1alpha1] }
  - { group: configuration.konghq.com, kind: KongPlugin, versions: [v1] }
  - { group: gateway-operator.konghq.com, kind: DataPlane, versions: [v1beta1] }
  - { group: gateway-operator.konghq.com, kind: KongPluginInstallation, versions: [v1alpha1] }
  - { group: konnect.konghq.com, kind: KonnectExtension, versions: [v1alpha2] }
cases:
  - rule: kong-core-references
    name: A grant to Secrets in the group core
    verdict: silent
    object:
      apiVersion: configuration.konghq.com/v1alpha1
      kind: KongReferenceGrant
      spec: { to: [{ group: core, kind: Secret }] }
  - rule: kong-reference-grant
    name: A grant to a named object of an absent kind
    verdict: warn
    object:
      apiVersion: configuration.konghq.com/v1alpha1
      kind: KongReferenceGrant
      spec: { to: [{ group: konnect.konghq.com, kind: KonnectGatewayControlPlane, name: main }] }
  - rule: kong-reference-grant
    name: A grant to plugins
    verdict: silent
    object:
      apiVersion: configuration.konghq.com/v1alpha1
      kind: KongReferenceGrant
      spec: { to: [{ group: configuration.konghq.com, kind: KongPlugin }] }
  - rule: kong-custom-entity-parent
    name: A parent without its group
    verdict: warn
    object:
      apiVersion: configuration.konghq.com/v1alpha1
      kind: KongCustomEntity
      spec: { parentRef: { kind: KongPlugin, name: graphql } }
  - rule: kong-custom-entity-parent
    name: A parent in its group
    verdict: silent
    object:
      apiVersion: configuration.konghq.com/v1alpha1
      kind: KongCustomEntity
      spec: { parentRef: { group: configuration.konghq.com, kind: KongPlugin, name: graphql } }
  - rule: kong-extensions
    name: A KonnectExtension in the default group
    verdict: deny
    object:
      apiVersion: gateway-operator.konghq.com/v1beta1
      kind: DataPlane
      spec: { extensions: [{ kind: KonnectExtension, name: main }] }
  - rule: kong-extensions
    name: A KonnectExtension in its group
    verdict: silent
    object:
      apiVersion: gateway-operator.konghq.com/v1beta1
      kind: DataPlane
      spec: { extensions: [{ group: konnect.konghq.com, kind: KonnectExtension, name: main }] }
  - rule: kong-plugin-pull-secret
    name: A pull secret in the group core
    verdict: deny
    object:
      apiVersion: gateway-operator.konghq.com/v1alpha1
      kind: KongPluginInstallation
      spec: { imagePullSecretRef: { group: core, kind: Secret, name: registry } }
  - rule: kong-plugin-pull-secret
    name: A pull secret with only a name
    verdict: silent
    object:
      apiVersion: gateway-operator.konghq.com/v1alpha1
      kind: KongPluginInstallation
      spec: { imagePullSecretRef: { name: registry } }
  - rule: kong-object-metric
    name: A metric of an Ingress at a removed version
    verdict: warn
    object:
      apiVersion: gateway-operator.konghq.com/v1beta1
      kind: DataPlane
      spec:
        deployment:
          scaling:
            horizontal:
              metrics:
                - { object: { describedObject: { apiVersion: networking.k8s.io/v1beta1, kind: Ingress, name: web } } }
  - rule: kong-object-metric
    name: A metric of a Service
    verdict: silent
    object:
      apiVersion: gateway-operator.konghq.com/v1beta1
      kind: DataPlane
      spec:
        deployment:
          scaling:
            horizontal: { metrics: [{ object: { describedObject: { apiVersion: v1, kind: Service, name: web } } }] }
