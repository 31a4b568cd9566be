# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: external-secrets.io, kind: ExternalSecret, versions: [v1] }
  - { group: external-secrets.io, kind: SecretStore, versions: [v1] }
  - { group: external-secrets.io, kind: PushSecret, versions: [v1alpha1] }
  - { group: generators.external-secrets.io, kind: Password, versions: [v1alpha1] }
  - { group: generators.external-secrets.io, kind: GeneratorState, versions: [v1alpha1] }

cases:
  - rule: external-secrets-generator
    name: A generator at a version that is not served
    verdict: deny
    object:
      apiVersion: external-secrets.io/v1alpha1
      kind: PushSecret
      spec:
        selector:
          generatorRef: { apiVersion: generators.external-secrets.io/v1, kind: Password, name: db }

  - rule: external-secrets-generator
    name: A generator whose CRD is not installed
    verdict: deny
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      spec:
        dataFrom: [{ sourceRef: { generatorRef: { kind: ClusterGenerator, name: db } } }]

  - rule: external-secrets-generator
    name: A generator at the default version
    verdict: silent
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      spec:
        dataFrom: [{ sourceRef: { generatorRef: { kind: Password, name: db } } }]

  - rule: external-secrets-cluster-store
    name: A ClusterSecretStore without its CRD
    verdict: deny
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      spec: { secretStoreRef: { kind: ClusterSecretStore, name: vault } }

  - rule: external-secrets-cluster-store
    name: A store in the namespace
    verdict: silent
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      spec: { secretStoreRef: { kind: SecretStore, name: vault } }

  - rule: external-secrets-target
    name: A target in a group that is not installed
    verdict: deny
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      spec: { target: { manifest: { apiVersion: shop.example.org/v1, kind: Till } } }

  - rule: external-secrets-target
    name: A ConfigMap as the target
    verdict: silent
    object:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      spec: { target: { manifest: { apiVersion: v1, kind: ConfigMap } } }

  - rule: external-secrets-store-resource
    name: A store that reads an absent kind here
    verdict: deny
    object:
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      spec:
        provider: { crd: { resource: { group: shop.example.org, version: v1, kind: Till } } }

  - rule: external-secrets-store-resource
    name: The same, with the default server written out
    verdict: deny
    object:
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      spec:
        provider:
          crd:
            server: { url: kubernetes.default }
            resource: { group: shop.example.org, version: v1, kind: Till }

  - rule: external-secrets-store-resource
    name: A store that reads ConfigMaps
    verdict: silent
    object:
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      spec:
        provider: { crd: { resource: { group: "", version: v1, kind: ConfigMap } } }

  - rule: external-secrets-other-cluster
    name: A store that reads from another server
    verdict: silent
    object:
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      spec:
        provider:
          crd:
            server: { url: "https://far.example.org" }
            resource: { group: shop.example.org, version: v1, kind: Till }

  - rule: external-secrets-other-cluster
    name: A store with a kubeconfig
    verdict: silent
    object:
      apiVersion: external-secrets.io/v1
      kind: SecretStore
      spec:
        provider:
          crd:
            authRef: { name: far, key: config }
            resource: { group: shop.example.org, version: v1, kind: Till }

  - rule: external-secrets-generator-state
    name: The copy of a generator whose CRD is not installed
    verdict: silent
    object:
      apiVersion: generators.external-secrets.io/v1alpha1
      kind: GeneratorState
      spec: { resource: { apiVersion: generators.external-secrets.io/v1alpha1, kind: Grafana, spec: {} } }
