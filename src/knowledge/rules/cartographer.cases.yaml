# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: carto.run, kind: ClusterTemplate, versions: [v1alpha1] }
  - { group: carto.run, kind: Runnable, versions: [v1alpha1] }
  - { group: carto.run, kind: Workload, versions: [v1alpha1] }
cases:
  - rule: cartographer-templates
    name: A template at a removed version
    verdict: deny
    object:
      apiVersion: carto.run/v1alpha1
      kind: ClusterTemplate
      spec: { template: { apiVersion: batch/v1beta1, kind: CronJob, spec: {} } }
  - rule: cartographer-templates
    name: A template for a tool that is not installed
    verdict: warn
    object:
      apiVersion: carto.run/v1alpha1
      kind: ClusterTemplate
      spec: { template: { apiVersion: build.example.org/v1, kind: Image, spec: {} } }
  - rule: cartographer-templates
    name: A template whose kind is a parameter
    verdict: silent
    object:
      apiVersion: carto.run/v1alpha1
      kind: ClusterTemplate
      spec: { template: { apiVersion: apps/v1, kind: "$(params.kind)$", spec: {} } }
  - rule: cartographer-runnable-selector
    name: A selector for a kind that is not served
    verdict: deny
    object:
      apiVersion: carto.run/v1alpha1
      kind: Runnable
      spec: { selector: { resource: { apiVersion: tekton.dev/v1, kind: Pipeline } } }
  - rule: cartographer-runnable-selector
    name: A selector for ConfigMaps
    verdict: silent
    object:
      apiVersion: carto.run/v1alpha1
      kind: Runnable
      spec: { selector: { resource: { apiVersion: v1, kind: ConfigMap } } }
  - rule: cartographer-template-inputs
    name: A claim on a service that only the run cluster has
    verdict: silent
    object:
      apiVersion: carto.run/v1alpha1
      kind: Workload
      spec: { serviceClaims: [{ name: db, ref: { apiVersion: shop.example.org/v1, kind: Database, name: orders } }] }
