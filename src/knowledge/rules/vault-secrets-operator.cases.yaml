# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: secrets.hashicorp.com, kind: VaultStaticSecret, versions: [v1beta1] }
cases:
  - rule: vault-secrets-operator-rollouts
    name: A Rollout to restart where Argo Rollouts is not installed
    verdict: warn
    object:
      apiVersion: secrets.hashicorp.com/v1beta1
      kind: VaultStaticSecret
      spec: { rolloutRestartTargets: [{ kind: argo.Rollout, name: web }] }
  - rule: vault-secrets-operator-rollouts
    name: A Deployment to restart
    verdict: silent
    object:
      apiVersion: secrets.hashicorp.com/v1beta1
      kind: VaultStaticSecret
      spec: { rolloutRestartTargets: [{ kind: Deployment, name: web }] }
