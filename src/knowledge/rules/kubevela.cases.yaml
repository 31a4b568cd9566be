# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: core.oam.dev, kind: Application, versions: [v1beta1] }
  - { group: core.oam.dev, kind: ResourceTracker, versions: [v1beta1] }
  - { group: core.oam.dev, kind: ComponentDefinition, versions: [v1beta1] }
  - { group: core.oam.dev, kind: Workflow, versions: [v1alpha1] }
cases:
  - rule: kubevela-local-objects
    name: A local object at a removed version
    verdict: warn
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: Application
      spec:
        components: [{ type: k8s-objects, properties: { objects: [{ apiVersion: batch/v1beta1, kind: CronJob }] } }]
  - rule: kubevela-local-objects
    name: A local Job
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: Application
      spec: { components: [{ type: k8s-objects, properties: { objects: [{ apiVersion: batch/v1, kind: Job }] } }] }
  - rule: kubevela-properties
    name: An object that a policy sends to other clusters
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: Application
      spec:
        components: [{ type: k8s-objects, properties: { objects: [{ apiVersion: shop.example.org/v1, kind: Cart }] } }]
        policies: [{ type: topology, properties: { clusters: [edge] } }]
  - rule: kubevela-properties
    name: A step that reads what an earlier step installs
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1alpha1
      kind: Workflow
      steps: [{ type: read-object, properties: { apiVersion: shop.example.org/v1, kind: Cart, name: web } }]
  - rule: kubevela-records
    name: A tracked object whose API is gone
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: ResourceTracker
      spec: { managedResources: [{ apiVersion: shop.example.org/v1, kind: Cart, name: web }] }
  - rule: kubevela-component-workload
    name: A workload that this cluster does not serve
    verdict: warn
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: ComponentDefinition
      spec: { workload: { definition: { apiVersion: shop.example.org/v1, kind: Cart } } }
  - rule: kubevela-component-workload
    name: A Deployment as the workload
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: ComponentDefinition
      spec: { workload: { definition: { apiVersion: apps/v1, kind: Deployment } } }
  - rule: kubevela-child-kinds
    name: A child kind at a removed version
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: ComponentDefinition
      spec: { childResourceKinds: [{ apiVersion: extensions/v1beta1, kind: Ingress }] }
  - rule: kubevela-applied-object
    name: A step that applies a removed API here
    verdict: warn
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: Application
      spec:
        workflow:
          steps: [{ type: apply-object, properties: { value: { apiVersion: batch/v1beta1, kind: CronJob } } }]
  - rule: kubevela-applied-object
    name: The same step for another cluster
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: Application
      spec:
        workflow:
          steps: [{ type: apply-object, properties: { cluster: far, value: { apiVersion: batch/v1beta1, kind: CronJob } } }]
  - rule: kubevela-read-object
    name: A step that reads a misspelt kind
    verdict: warn
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: Application
      spec: { workflow: { steps: [{ type: read-object, properties: { apiVersion: v1, kind: ConfgMap, name: shop } }] } }
  - rule: kubevela-read-object
    name: A step that reads a ConfigMap
    verdict: silent
    object:
      apiVersion: core.oam.dev/v1beta1
      kind: Application
      spec: { workflow: { steps: [{ type: read-object, properties: { apiVersion: v1, kind: ConfigMap, name: shop } }] } }
