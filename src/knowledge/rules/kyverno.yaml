ecosystem: Kyverno

rules:
  - name: kyverno-kinds
    source: kyverno/kyverno pkg/utils/kube/kind.go, pkg/validation/policy/validate.go
    holders: ["kyverno.io/{ClusterPolicy,Policy,ClusterCleanupPolicy,CleanupPolicy,PolicyException}"]
    paths: ["{spec,spec.rules[]}.{match,exclude}{,.any[],.all[]}.resources.kinds[]"]
    role: selector
    case: strict
    text: &kind-grammar
      dotsInLastPiece: true
      forms:
        - kind
        - version/kind
        - kind/subresource
        - version/kind/subresource
        - group/version/kind
        - group/version/kind/subresource
    advice: Kyverno reads group/version/Kind; in group/Kind and Kind.group it takes the last part for a subresource.

  - name: kyverno-generate
    source: kyverno/kyverno pkg/clients/dclient/client.go, pkg/policy/generate/validate.go
    holders: &policies ["kyverno.io/{ClusterPolicy,Policy}"]
    paths: ["spec.rules[].generate{,.foreach[]}"]
    role: created
    defaults: { group: "*" }

  - name: kyverno-clone-list
    source: kyverno/kyverno pkg/background/generate/clone.go
    holders: *policies
    paths: ["spec.rules[].generate{,.foreach[]}.cloneList.kinds[]"]
    case: mapper
    text: { forms: [kind, version/kind, group/version/kind] }

  - name: kyverno-mutate-targets
    source: kyverno/kyverno pkg/engine/handlers/mutation/load_targets.go
    holders: *policies
    paths: ["spec.rules[].mutate.targets[]"]
    case: strict
    text: *kind-grammar

  # Patterns, patches and variables hold parts of objects, which need not exist.
  - name: kyverno-rule-bodies
    source: kyverno/kyverno api/kyverno/v1/rule_types.go
    holders: *policies
    paths: ["spec.rules[]"]
    role: skip
