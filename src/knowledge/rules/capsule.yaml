ecosystem: Capsule

rules:
  # `optional` excuses a missing object, but no missing API.
  - name: capsule-replicated-items
    source: projectcapsule/capsule pkg/template/reference.go
    holders: &replications ["capsule.clastix.io/{,Global}TenantResource"]
    paths: ["spec.resources[].{namespacedItems,context.resources}[]"]
    coreAliases: []

  - name: capsule-raw-items
    source: projectcapsule/capsule internal/controllers/resources/collect.go, pkg/api/processor/processor_func.go
    holders: *replications
    paths: ["spec.resources[].rawItems[]"]
    role: created

  # The type's description allows a star for the version or the kind, but the controller looks it up as it is written.
  # Nothing else here is one character long.
  - name: capsule-quota-any-version
    source: &quotas projectcapsule/capsule internal/controllers/customquotas/calculation.go, pkg/api/runtime/version_kind_types.go
    when: { ./apiVersion: ["*/?"] }
    warnOnly: true
    <<: &sources
      holders: ["capsule.clastix.io/{,Global}CustomQuota"]
      paths: ["spec.sources[]"]

  - name: capsule-quota-any-kind
    source: *quotas
    when: { ./kind: ["?"] }
    warnOnly: true
    <<: *sources

  # Without a slash, any apiVersion but v1 is a group.
  - name: capsule-quota-source-groups
    source: *quotas
    when: { ./apiVersion: ["?*"] }
    unless: { ./apiVersion: [v1, "*/*"] }
    fields: { group: apiVersion, kind: kind }
    <<: *sources

  - name: capsule-quota-sources
    source: *quotas
    defaults: { apiVersion: v1 }
    defaultWhenEmpty: true
    <<: *sources

  # The apiGroups beside these kinds may hold versions too, so any group will do.
  - name: capsule-metadata-kinds
    source: projectcapsule/capsule pkg/api/runtime/version_kind_types.go
    holders: &tenants ["capsule.clastix.io/{Tenant,RuleStatus}"]
    paths: ["{spec.rules,spec}[].enforce.metadata[]"]
    role: selector
    fields: { kind: kinds }
    lists: true

  # A tenant's data is only for templates.
  - name: capsule-tenant-settings
    source: projectcapsule/capsule api/v1beta2/tenant_types.go
    holders: *tenants
    paths: [spec.data]
    role: skip
