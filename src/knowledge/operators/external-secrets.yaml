operator: External Secrets Operator
upstream:
  repository: external-secrets/external-secrets
  crds: [config/crds/bases/*.yaml, deploy/crds/external-secrets.io_*.yaml]
  setUp: [main.go, cmd/root.go, cmd/controller/root.go, pkg/controllers/*controller.go]
  manifests: [deploy/charts/external-secrets]
images:
  - name: external-secrets
    repositories: [external-secrets/external-secrets]
    tagSuffixes: [-ubi, "-ubi-*"]
    readUpTo: 2.9.0
    unless: [{ word: [webhook, certcontroller] }]
    needs:
      - releases: 0.3.10 to 0.4
        source: v0.3.10 main.go; v0.4.4 main.go
        apis: [external-secrets.io/v1alpha1/ExternalSecret, external-secrets.io/v1alpha1/SecretStore]
      - releases: 0.4.2 to 0.4
        source: v0.4.2 main.go; v0.4.4 main.go
        apis: [external-secrets.io/v1alpha1/ClusterSecretStore]
      - releases: 0.5.0 to 0.15
        source: v0.5.0 cmd/root.go; v0.15.1 cmd/controller/root.go
        apis: [external-secrets.io/v1beta1/ExternalSecret, external-secrets.io/v1beta1/SecretStore]
      - releases: 0.5.0 to 0.15
        source: v0.5.0 cmd/root.go; v0.15.1 cmd/controller/root.go
        unless: [{ flag: enable-cluster-store-reconciler, is: ["false"] }]
        apis: [external-secrets.io/v1beta1/ClusterSecretStore]
      - releases: 0.5.0 to 0.15
        source: v0.5.0 cmd/root.go; v0.15.1 cmd/controller/root.go
        unless: [{ flag: enable-cluster-external-secret-reconciler, is: ["false"] }]
        apis: [external-secrets.io/v1beta1/ClusterExternalSecret]
      - releases: 0.16.0 to 2.9.0
        source: v0.16.0 cmd/controller/root.go; v2.9.0 cmd/controller/root.go
        apis: [external-secrets.io/v1/ExternalSecret]
      - releases: 0.16.0 to 1.1
        source: v0.16.0 cmd/controller/root.go; v1.1.1 cmd/controller/root.go
        apis: [external-secrets.io/v1/SecretStore]
      - releases: 1.2.0 to 2.9.0
        source: v1.2.0 cmd/controller/root.go; v2.9.0 cmd/controller/root.go
        unless: [{ flag: enable-secret-store-reconciler, is: ["false"] }]
        apis: [external-secrets.io/v1/SecretStore]
      - releases: 0.16.0 to 2.9.0
        source: v0.16.0 cmd/controller/root.go; v2.9.0 cmd/controller/root.go
        unless: [{ flag: enable-cluster-store-reconciler, is: ["false"] }]
        apis: [external-secrets.io/v1/ClusterSecretStore]
      - releases: 0.16.0 to 2.9.0
        source: v0.16.0 cmd/controller/root.go; v2.9.0 cmd/controller/root.go
        unless: [{ flag: enable-cluster-external-secret-reconciler, is: ["false"] }]
        apis: [external-secrets.io/v1/ClusterExternalSecret]
      - releases: 0.7.0 to 2.9.0
        source: v0.7.0 cmd/root.go; v2.9.0 cmd/controller/root.go
        unless: [{ flag: enable-push-secret-reconciler, is: ["false"] }]
        apis: [external-secrets.io/v1alpha1/PushSecret]
      - releases: 0.15.0 to 2.9.0
        source: >-
          v0.15.0 cmd/controller/root.go, pkg/controllers/clusterpushsecret/clusterpushsecret_controller.go; v2.9.0
          cmd/controller/root.go, pkg/controllers/clusterpushsecret/clusterpushsecret_controller.go
        unless: [{ flag: enable-cluster-push-secret-reconciler, is: ["false"] }]
        apis: [external-secrets.io/v1alpha1/ClusterPushSecret, external-secrets.io/v1alpha1/PushSecret]
      # This controller starts even with --enable-generator-state=false.
      - releases: 0.14.0 to 2.9.0
        source: v0.14.0 cmd/controller/root.go; v2.9.0 cmd/controller/root.go
        apis: [generators.external-secrets.io/v1alpha1/GeneratorState]
    optional:
      - releases: 0.3.10 to 0.4.1
        source: v0.3.10 main.go; v0.4.1 main.go
        kinds: [external-secrets.io/ClusterSecretStore]
        why: It reads this kind only when an ExternalSecret names one.
      - releases: 0.7.0 to 2.9.0
        source: v0.7.0 cmd/root.go; v2.9.0 cmd/controller/root.go
        kinds:
          - generators.external-secrets.io/ACRAccessToken
          - generators.external-secrets.io/BeyondtrustWorkloadCredentialsDynamicSecret
          - generators.external-secrets.io/CloudsmithAccessToken
          - generators.external-secrets.io/ClusterGenerator
          - generators.external-secrets.io/ECRAuthorizationToken
          - generators.external-secrets.io/Fake
          - generators.external-secrets.io/GCRAccessToken
          - generators.external-secrets.io/GithubAccessToken
          - generators.external-secrets.io/GitlabDeployToken
          - generators.external-secrets.io/Grafana
          - generators.external-secrets.io/MFA
          - generators.external-secrets.io/Password
          - generators.external-secrets.io/QuayAccessToken
          - generators.external-secrets.io/SSHKey
          - generators.external-secrets.io/STSSessionToken
          - generators.external-secrets.io/UUID
          - generators.external-secrets.io/VaultDynamicSecret
          - generators.external-secrets.io/Webhook
        why: It reads a generator only when an object names one.
