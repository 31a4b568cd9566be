# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kyverno.io, kind: ClusterPolicy, versions: [v1] }

cases:
  - rule: kyverno-kinds
    name: A group and a kind without a version
    verdict: warn
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules:
          - match: { any: [{ resources: { kinds: [apps/Deployment] } }] }

  - rule: kyverno-kinds
    name: A removed version
    verdict: warn
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules:
          - match: { any: [{ resources: { kinds: [batch/v1beta1/CronJob] } }] }

  - rule: kyverno-kinds
    name: A group, a version and a kind
    verdict: silent
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules:
          - match: { any: [{ resources: { kinds: [apps/v1/Deployment] } }] }

  - rule: kyverno-kinds
    name: A subresource
    verdict: silent
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules:
          - match: { any: [{ resources: { kinds: [Pod/exec] } }] }

  - rule: kyverno-generate
    name: A generated object at a removed version
    verdict: deny
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec: { rules: [{ generate: { apiVersion: policy/v1beta1, kind: PodDisruptionBudget, name: web } }] }

  - rule: kyverno-generate
    name: A generated object of a group that may yet be installed
    verdict: warn
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec: { rules: [{ generate: { apiVersion: mills.example.org/v1, kind: Mill, name: main } }] }

  - rule: kyverno-generate
    name: A generated object by its kind alone
    verdict: silent
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec: { rules: [{ generate: { kind: NetworkPolicy, name: closed } }] }

  - rule: kyverno-clone-list
    name: A cloned kind that is misspelt
    verdict: deny
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules: [{ generate: { cloneList: { kinds: [v1/Secrett] } } }]

  - rule: kyverno-clone-list
    name: Cloned Secrets
    verdict: silent
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules: [{ generate: { cloneList: { kinds: [v1/Secret] } } }]

  - rule: kyverno-mutate-targets
    name: A target at a removed version
    verdict: deny
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules: [{ mutate: { targets: [{ apiVersion: apps/v1beta2, kind: Deployment }] } }]

  - rule: kyverno-mutate-targets
    name: A target whose v1 stands for any group
    verdict: silent
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules: [{ mutate: { targets: [{ apiVersion: v1, kind: Deployment }] } }]

  - rule: kyverno-rule-bodies
    name: A pattern that names an absent API
    verdict: silent
    object:
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      spec:
        rules:
          - validate:
              pattern: { spec: { scaleTargetRef: { apiVersion: mills.example.org/v1, kind: Mill } } }
