# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: capsule.clastix.io, kind: TenantResource, versions: [v1beta2] }
  - { group: capsule.clastix.io, kind: CustomQuota, versions: [v1beta2] }
  - { group: capsule.clastix.io, kind: Tenant, versions: [v1beta2] }
cases:
  - rule: capsule-replicated-items
    name: Optional items of a misspelt kind
    verdict: deny
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: TenantResource
      spec: { resources: [{ namespacedItems: [{ apiVersion: v1, kind: Secrt, optional: true, selector: {} }] }] }
  - rule: capsule-replicated-items
    name: Secrets to replicate
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: TenantResource
      spec: { resources: [{ namespacedItems: [{ apiVersion: v1, kind: Secret, selector: {} }] }] }
  - rule: capsule-raw-items
    name: A raw item at a removed version
    verdict: deny
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: TenantResource
      spec: { resources: [{ rawItems: [{ apiVersion: policy/v1beta1, kind: PodDisruptionBudget, spec: {} }] }] }
  - rule: capsule-raw-items
    name: A raw ConfigMap
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: TenantResource
      spec: { resources: [{ rawItems: [{ apiVersion: v1, kind: ConfigMap, data: {} }] }] }
  - rule: capsule-quota-source-groups
    name: A source in the wrong group
    verdict: deny
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ apiVersion: batch, kind: Deployment }] }
  - rule: capsule-quota-source-groups
    name: A source with a group and no version
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ apiVersion: apps, kind: Deployment }] }
  - rule: capsule-quota-sources
    name: A source outside the core group with no apiVersion
    verdict: deny
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ kind: Deployment }] }
  - rule: capsule-quota-sources
    name: Pods with no apiVersion
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ kind: Pod }] }
  - rule: capsule-metadata-kinds
    name: A metadata rule with a version in its group
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: Tenant
      spec: { rules: [{ enforce: { metadata: [{ apiGroups: [apps/v1], kinds: [Deployment] }] } }] }
  - rule: capsule-quota-any-version
    name: A source in one version
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ apiVersion: apps/v1, kind: Deployment }] }
  - rule: capsule-quota-any-version
    name: A source in any version of a group
    verdict: warn
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ apiVersion: apps/*, kind: Deployment }] }
  - rule: capsule-quota-any-kind
    name: A source of one kind
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ apiVersion: apps/v1, kind: Deployment }] }
  - rule: capsule-quota-any-kind
    name: A source of any kind
    verdict: warn
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CustomQuota
      spec: { sources: [{ apiVersion: apps/v1, kind: "*" }] }
  - rule: capsule-metadata-kinds
    name: A metadata rule for a misspelt kind
    verdict: warn
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: Tenant
      spec: { rules: [{ enforce: { metadata: [{ kinds: [Servcie] }] } }] }
  - rule: capsule-tenant-settings
    name: Data that looks like a reference
    verdict: silent
    object:
      apiVersion: capsule.clastix.io/v1beta2
      kind: Tenant
      spec: { data: { mill: { apiVersion: mills.example.org/v1, kind: Mill, name: north } } }
