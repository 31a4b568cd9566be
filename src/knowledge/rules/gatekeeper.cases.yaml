# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: config.gatekeeper.sh, kind: Config, versions: [v1alpha1] }
  - { group: constraints.gatekeeper.sh, kind: RequiredOwner, versions: [v1beta1] }
  - { group: mutations.gatekeeper.sh, kind: Assign, versions: [v1] }
  - { group: expansion.gatekeeper.sh, kind: ExpansionTemplate, versions: [v1beta1] }

cases:
  - rule: gatekeeper-sync
    name: A synced Ingress in a removed group
    verdict: deny
    object:
      apiVersion: config.gatekeeper.sh/v1alpha1
      kind: Config
      spec: { sync: { syncOnly: [{ group: extensions, version: v1beta1, kind: Ingress }] } }

  - rule: gatekeeper-sync
    name: Synced Namespaces
    verdict: silent
    object:
      apiVersion: config.gatekeeper.sh/v1alpha1
      kind: Config
      spec: { sync: { syncOnly: [{ version: v1, kind: Namespace }] } }

  - rule: gatekeeper-traces
    name: A trace of a removed version
    verdict: warn
    object:
      apiVersion: config.gatekeeper.sh/v1alpha1
      kind: Config
      spec:
        validation: { traces: [{ kind: { group: batch, version: v1beta1, kind: CronJob } }] }

  - rule: gatekeeper-traces
    name: A trace of Pods
    verdict: silent
    object:
      apiVersion: config.gatekeeper.sh/v1alpha1
      kind: Config
      spec:
        validation: { traces: [{ kind: { group: "", version: v1, kind: Pod } }] }

  - rule: gatekeeper-match
    name: A Deployment in the core group
    verdict: warn
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: RequiredOwner
      spec: { match: { kinds: [{ apiGroups: [""], kinds: [Deployment] }] } }

  - rule: gatekeeper-match
    name: A misspelt kind in any group
    verdict: warn
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: RequiredOwner
      spec: { match: { kinds: [{ kinds: [Deploymnt] }] } }

  - rule: gatekeeper-match
    name: An Ingress in its old group and its new one
    verdict: silent
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: RequiredOwner
      spec: { match: { kinds: [{ apiGroups: [extensions, networking.k8s.io], kinds: [Ingress] }] } }

  - rule: gatekeeper-apply-to
    name: A mutation for a removed version alone
    verdict: warn
    object:
      apiVersion: mutations.gatekeeper.sh/v1
      kind: Assign
      spec: { applyTo: [{ groups: [batch], versions: [v1beta1], kinds: [CronJob] }] }

  - rule: gatekeeper-apply-to
    name: A mutation for an old version and a new one
    verdict: silent
    object:
      apiVersion: mutations.gatekeeper.sh/v1
      kind: Assign
      spec: { applyTo: [{ groups: [batch], versions: [v1beta1, v1], kinds: [CronJob] }] }

  - rule: gatekeeper-data
    name: A parameter that names a removed API
    verdict: silent
    object:
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: RequiredOwner
      spec: { parameters: { owners: [{ apiVersion: extensions/v1beta1, kind: Deployment }] } }

  - rule: gatekeeper-data
    name: A generated kind that exists only in memory
    verdict: silent
    object:
      apiVersion: expansion.gatekeeper.sh/v1beta1
      kind: ExpansionTemplate
      spec: { generatedGVK: { group: mills.example.org, version: v1, kind: Mill } }
