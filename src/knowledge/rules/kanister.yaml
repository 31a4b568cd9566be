# In Kanister's references `apiVersion` is the bare version.
ecosystem: Kanister
edition: 2

rules:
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

  # Secrets, ConfigMaps, profiles and known workloads are got by name.
  - name: kanister-named-objects
    source: kanisterio/kanister pkg/param/param.go
    holders: ["cr.kanister.io/{ActionSet,Blueprint,Profile}"]
    paths: [spec.actions, "actions.*.{phases[],deferPhase}.objects", credential]
    role: skip
