operator: Secrets Store CSI Driver
upstream:
  repository: kubernetes-sigs/secrets-store-csi-driver
  crds: ["config/crd/bases/*.yaml"]
  setUp: ["cmd/*.go", "controllers/*.go"]
  manifests: [deploy/secrets-store-csi-driver.yaml]
  placeholders: ["*/csi-secrets-store/driver:*"]
images:
  - name: secrets-store-csi-driver
    repositories: [csi-secrets-store/driver]
    readUpTo: 1.6.0
    needs:
      - releases: 1.0.0 to 1.6.0
        source: v1.0.0 controllers/secretproviderclasspodstatus_controller.go; v1.6.0 controllers/secretproviderclasspodstatus_controller.go
        apis: [secrets-store.csi.x-k8s.io/v1/SecretProviderClassPodStatus]
    optional:
      - releases: 1.0.0 to 1.6.0
        source: v1.6.0 controllers/secretproviderclasspodstatus_controller.go
        kinds: [secrets-store.csi.x-k8s.io/SecretProviderClass]
        why: It reads one only when a volume names it.
