operator: Vault Secrets Operator
upstream:
  repository: hashicorp/vault-secrets-operator
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go]
  manifests: [chart]
images:
  - name: vault-secrets-operator
    repositories: [hashicorp/vault-secrets-operator]
    tagSuffixes: [-ubi]
    readUpTo: 1.4.1
    # With these flags the program does one task and exits.
    unless: [{ flag: uninstall }, { flag: upgrade-crds }, { flag: finalizer-cleanup }]
    needs:
      - releases: 0.1.0 to 1.4.1
        source: v0.1.0 main.go; v1.4.1 main.go
        apis:
          - secrets.hashicorp.com/v1beta1/VaultAuth
          - secrets.hashicorp.com/v1beta1/VaultConnection
          - secrets.hashicorp.com/v1beta1/VaultDynamicSecret
          - secrets.hashicorp.com/v1beta1/VaultPKISecret
          - secrets.hashicorp.com/v1beta1/VaultStaticSecret
      - releases: 0.3.0 to 1.4.1
        source: v0.3.0 main.go; v1.4.1 main.go
        apis: [secrets.hashicorp.com/v1beta1/HCPAuth, secrets.hashicorp.com/v1beta1/HCPVaultSecretsApp]
      - releases: 0.5.0 to 1.4.1
        source: v0.5.0 main.go; v1.4.1 main.go
        apis: [secrets.hashicorp.com/v1beta1/SecretTransformation]
      - releases: 0.8.0 to 1.4.1
        source: v0.8.0 main.go; v1.4.1 main.go
        apis: [secrets.hashicorp.com/v1beta1/VaultAuthGlobal]
    optional:
      - releases: 1.0.0 to 1.4.1
        source: >-
          v1.0.0 main.go, controllers/csisecrets_controller.go; v1.4.1 main.go, controllers/csisecrets_controller.go
        kinds: [secrets.hashicorp.com/CSISecrets]
        why: The source has a controller for this kind, but the program never starts it.
