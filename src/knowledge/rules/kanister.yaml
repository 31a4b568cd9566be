# In Kanister's references `apiVersion` is the bare version.
ecosystem: Kanister

rules:
  # Without a resource, Kanister refuses every kind but those that it knows.
  - name: kanister-action-kind
    source: kanisterio/kanister pkg/validate/validate.go
    holders: [cr.kanister.io/ActionSet]
    paths: ["spec.actions[].object"]
    when: { ./resource: [""] }
    unless:
      ./kind: ["?eployment", "?eployment?onfig", "?tateful?et", "?amespace", "?nstructured", pvc, Pvc, PVC]
    <<: &by-kind
      fields: { kind: kind }
      defaults: { group: "*" }
      warnOnly: true

  # For the kinds that Kanister knows, in any case, it reads none of the three fields.
  - name: kanister-action-object
    source: kanisterio/kanister pkg/param/param.go
    holders: [cr.kanister.io/ActionSet]
    paths: ["spec.actions[].object"]
    unless:
      ./kind: ["?eployment", "?eployment?onfig", "?tateful?et", "?amespace", pvc, Pvc, PVC]
    fields: &resource { group: group, version: apiVersion, resource: resource }
    coreAliases: []

  # Looked up when the phase runs, so an earlier phase may install the API.
  - name: kanister-phase-objects
    source: kanisterio/kanister pkg/function/wait.go, pkg/function/kubeops.go
    holders: [cr.kanister.io/Blueprint]
    paths: ["actions.*.{phases[],deferPhase}.args{,.conditions.anyOf[],.conditions.allOf[]}.objectReference"]
    fields: *resource
    warnOnly: true

  # A phase is handed its Secrets and ConfigMaps, in any case. It silently goes without an object of another kind.
  - name: kanister-phase-inputs
    source: kanisterio/kanister pkg/param/param.go
    holders: [cr.kanister.io/Blueprint]
    paths: ["actions.*.{phases[],deferPhase}.objects.*"]
    unless: { ./kind: ["?ecret", "?onfig?ap"] }
    <<: *by-kind

  - name: kanister-scaled-workload
    source: kanisterio/kanister pkg/function/scale_workload.go
    holders: [cr.kanister.io/Blueprint]
    paths: ["actions.*.{phases[],deferPhase}.args"]
    when: { ../func: [ScaleWorkload] }
    unless: { ./kind: ["?eployment", "?eployment?onfig", "?tateful?et"] }
    <<: *by-kind

  # Secrets, ConfigMaps, profiles and known workloads are got by name.
  - name: kanister-named-objects
    source: kanisterio/kanister pkg/param/param.go
    holders: ["cr.kanister.io/{ActionSet,Blueprint,Profile}"]
    paths: [spec.actions, "actions.*.{phases[],deferPhase}.objects", credential]
    role: skip
