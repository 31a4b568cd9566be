ecosystem: Capsule
edition: 2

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

  # Without a slash, any apiVersion but v1 is a group.
  - name: capsule-quota-source-groups
    source: &quotas projectcapsule/capsule internal/controllers/customquotas/calculation.go, pkg/api/runtime/version_kind_types.go
    when: { ./apiVersion: ["?*"] }
    unless: { ./apiVersion: [v1, "*/*"] }
    fields: { group: apiVersion, kind: kind }
    <<: &sources
      holders: ["capsule.clastix.io/{,Global}CustomQuota"]
      paths: ["spec.sources[]"]

  - name: capsule-quota-sources
    source: *quotas
    defaults: { apiVersion: v1 }
    defaultWhenEmpty: true
    <<: *sources

  # These apiGroups may hold versions too, and Capsule checks them itself. A tenant's data is only for templates.
  - name: capsule-tenant-settings
    source: projectcapsule/capsule pkg/api/runtime/version_kind_types.go, api/v1beta2/tenant_types.go
    holders: ["capsule.clastix.io/{Tenant,RuleStatus}"]
    paths: ["{spec.rules,spec}[].enforce.metadata", spec.data]
    role: skip
