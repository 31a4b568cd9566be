ecosystem: Gatekeeper

rules:
  - name: gatekeeper-sync
    source: open-policy-agent/gatekeeper pkg/watch/manager.go, pkg/cachemanager/cachemanager.go
    holders: [config.gatekeeper.sh/Config, syncset.gatekeeper.sh/SyncSet]
    paths: ["spec.sync.syncOnly[]", "spec.gvks[]"]
    fields: &group-version-kind { group: group, version: version, kind: kind }
    case: mapper
    coreAliases: []
    advice: Or simply remove this entry, from which Gatekeeper can sync nothing.

  - name: gatekeeper-traces
    source: open-policy-agent/gatekeeper apis/config/v1alpha1/config_types.go
    holders: [config.gatekeeper.sh/Config]
    paths: ["spec.validation.traces[].kind"]
    role: selector
    fields: *group-version-kind

  - name: gatekeeper-match
    source: open-policy-agent/gatekeeper pkg/mutation/match/match.go
    holders: ["{constraints,mutations}.gatekeeper.sh/*"]
    paths: ["spec.match.kinds[]"]
    role: selector
    fields: { group: apiGroups, kind: kinds }
    lists: true
    case: strict
    coreAliases: []

  - name: gatekeeper-apply-to
    source: open-policy-agent/gatekeeper pkg/mutation/match/apply_to.go, pkg/expansion/system.go
    holders: ["mutations.gatekeeper.sh/{Assign,AssignImage,ModifySet}", expansion.gatekeeper.sh/ExpansionTemplate]
    paths: ["spec.applyTo[]"]
    role: selector
    fields: { group: groups, version: versions, kind: kinds }
    lists: true
    case: strict
    coreAliases: []

  # generatedGVK never leaves Gatekeeper's memory, and parameters are data for policies and mutators.
  - name: gatekeeper-data
    source: open-policy-agent/gatekeeper pkg/expansion/system.go
    holders: ["{constraints,mutations,expansion}.gatekeeper.sh/*"]
    paths: [spec.generatedGVK, spec.parameters]
    role: skip
