ecosystem: External Secrets

rules:
  - name: external-secrets-generator
    source: external-secrets/external-secrets runtime/esutils/resolvers/generator.go
    holders: &secrets ["external-secrets.io/{,Cluster}{External,Push}Secret"]
    paths:
      - "{spec,spec.externalSecretSpec}.dataFrom[].sourceRef.generatorRef"
      - "{spec,spec.pushSecretSpec}.selector.generatorRef"
    defaults: { apiVersion: generators.external-secrets.io/v1alpha1 }
    case: strict

  # The chart can leave this CRD out.
  - name: external-secrets-cluster-store
    source: external-secrets/external-secrets pkg/controllers/secretstore/client_manager.go
    holders: *secrets
    paths:
      - "{spec,spec.externalSecretSpec}.{secretStoreRef,data[].sourceRef.storeRef,dataFrom[].sourceRef.storeRef}"
      - "{spec,spec.pushSecretSpec}.secretStoreRefs[]"
    when: { ./kind: [ClusterSecretStore] }
    fields: { kind: kind }
    defaults: { group: external-secrets.io }

  # The controller reads this object before it writes it, and a missing group stops the sync.
  - name: external-secrets-target
    source: external-secrets/external-secrets pkg/controllers/externalsecret/externalsecret_controller_manifest.go
    holders: ["external-secrets.io/{,Cluster}ExternalSecret"]
    paths: ["{spec,spec.externalSecretSpec}.target.manifest"]
    case: mapper
    coreAliases: []

  - name: external-secrets-store-resource
    source: external-secrets/external-secrets providers/v1/crd/provider.go, runtime/esutils/k8s_rest_config.go
    holders: &stores ["external-secrets.io/{,Cluster}SecretStore"]
    paths: [spec.provider.crd.resource]
    when:
      ../authRef: [""]
      ../server.url: ["", kubernetes.default, "https://kubernetes.default", "https://kubernetes.default.svc"]
    fields: { group: group, version: version, kind: kind }
    case: mapper
    coreAliases: []

  - name: external-secrets-other-cluster
    source: external-secrets/external-secrets runtime/esutils/k8s_rest_config.go
    holders: *stores
    paths: [spec.provider.crd.resource]
    role: remote

  # The controller's own copy of a generator, kept in order to clean up after it.
  - name: external-secrets-generator-state
    source: external-secrets/external-secrets runtime/statemanager/statemanager.go, pkg/controllers/generatorstate/generatorstate_controller.go
    holders: [generators.external-secrets.io/GeneratorState]
    paths: [spec]
    role: skip
