# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kro.run, kind: ResourceGraphDefinition, versions: [v1alpha1] }
  - { group: internal.kro.run, kind: GraphRevision, versions: [v1alpha1] }
  - { group: shop.example.org, kind: Database, versions: [-v1alpha1, v1] }
cases:
  - rule: kro-schemas-and-revisions
    name: The API that a definition makes
    verdict: silent
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { schema: { apiVersion: v1alpha1, group: kro.run, kind: WebApp, spec: { name: string } } }
  - rule: kro-schemas-and-revisions
    name: A revision with a removed API
    verdict: silent
    object:
      apiVersion: internal.kro.run/v1alpha1
      kind: GraphRevision
      spec:
        snapshot: { spec: { resources: [{ template: { apiVersion: batch/v1beta1, kind: CronJob, spec: {} } }] } }
  - rule: kro-chained-resources
    name: A kind that another definition has yet to make
    verdict: warn
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ template: { apiVersion: kro.run/v1alpha1, kind: WebApp } }] }
  - rule: kro-chained-resources
    name: A kind to come that is spelt almost like a served one
    verdict: warn
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ template: { apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition2 } }] }
  - rule: kro-chained-resources
    name: A served kind in kro's group
    verdict: silent
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ externalRef: { apiVersion: kro.run/v1alpha1, kind: ResourceGraphDefinition } }] }
  - rule: kro-templates
    name: A template at a removed version
    verdict: deny
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ template: { apiVersion: batch/v1beta1, kind: CronJob, spec: {} } }] }
  - rule: kro-templates
    name: A template at a version that the CRD no longer serves
    verdict: deny
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ template: { apiVersion: shop.example.org/v1alpha1, kind: Database, spec: {} } }] }
  - rule: kro-templates
    name: A template whose kind another definition may make
    verdict: warn
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ template: { apiVersion: shop.example.org/v1, kind: Storefront, spec: {} } }] }
  - rule: kro-templates
    name: A template of a Deployment
    verdict: silent
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ template: { apiVersion: apps/v1, kind: Deployment, spec: {} } }] }
  - rule: kro-external-references
    name: An external reference with a misspelt kind
    verdict: deny
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ externalRef: { apiVersion: v1, kind: ConfigMpa, metadata: { name: settings } } }] }
  - rule: kro-external-references
    name: An external reference to a group that is not installed
    verdict: warn
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ externalRef: { apiVersion: mail.example.org/v1, kind: Relay, metadata: { name: out } } }] }
  - rule: kro-external-references
    name: An external ConfigMap
    verdict: silent
    object:
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      spec: { resources: [{ externalRef: { apiVersion: v1, kind: ConfigMap, metadata: { name: settings } } }] }
