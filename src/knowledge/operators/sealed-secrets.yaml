operator: Sealed Secrets
upstream:
  repository: bitnami-labs/sealed-secrets
  crds: ["helm/sealed-secrets/crds/*.yaml"]
  setUp: ["cmd/controller/*.go", "pkg/controller/*.go"]
  setUpLines: 'WaitForCacheSync|HasSynced\(\)|SealedSecrets\(\)'
  manifests: [helm/sealed-secrets]
  placeholders: ["*/sealed-secrets-controller:*"]
images:
  - name: sealed-secrets-controller
    repositories:
      - bitnami/sealed-secrets-controller
      - bitnami-labs/sealed-secrets-controller
      - bitnamilegacy/sealed-secrets-controller
    tagSuffixes: ["-debian-*"]
    readUpTo: 0.36.6
    needs:
      - releases: 0.17.1 to 0.36.6
        source: v0.17.1 cmd/controller/controller.go; v0.36.6 pkg/controller/controller.go
        apis: [bitnami.com/v1alpha1/SealedSecret]
