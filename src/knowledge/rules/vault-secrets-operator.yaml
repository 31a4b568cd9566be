ecosystem: Vault Secrets Operator

rules:
  # The only kind on the CRD's list that may be absent. The secret is synced even if the restart fails.
  - name: vault-secrets-operator-rollouts
    source: hashicorp/vault-secrets-operator helpers/rollout_restart.go, controllers/vaultstaticsecret_controller.go
    holders: ["secrets.hashicorp.com/{HCPVaultSecretsApp,VaultDynamicSecret,VaultPKISecret,VaultStaticSecret}"]
    paths: ["spec.rolloutRestartTargets[]"]
    when: { ./kind: [argo.Rollout] }
    fields: {}
    defaults: { apiVersion: argoproj.io/v1alpha1, kind: Rollout }
    warnOnly: true
