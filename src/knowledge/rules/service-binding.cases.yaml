# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: servicebinding.io, kind: ServiceBinding, versions: [v1] }
  - { group: binding.operators.coreos.com, kind: ServiceBinding, versions: [v1alpha1] }
cases:
  - rule: service-binding-service-and-workload
    name: A service whose API is not installed
    verdict: deny
    object:
      apiVersion: servicebinding.io/v1
      kind: ServiceBinding
      spec: { service: { apiVersion: shop.example.org/v1, kind: Database, name: orders } }
  - rule: service-binding-service-and-workload
    name: Workloads by label, at a removed version
    verdict: deny
    object:
      apiVersion: servicebinding.io/v1
      kind: ServiceBinding
      spec: { workload: { apiVersion: batch/v1beta1, kind: CronJob, selector: { matchLabels: { app: web } } } }
  - rule: service-binding-service-and-workload
    name: A Secret as the service
    verdict: silent
    object:
      apiVersion: servicebinding.io/v1
      kind: ServiceBinding
      spec: { service: { apiVersion: v1, kind: Secret, name: orders } }
  - rule: service-binding-operator-resources
    name: An application with a misspelt resource
    verdict: deny
    object:
      apiVersion: binding.operators.coreos.com/v1alpha1
      kind: ServiceBinding
      spec: { application: { group: apps, version: v1, resource: deploymnts, name: web } }
  - rule: service-binding-operator-resources
    name: A served resource beside a wrong kind
    verdict: silent
    object:
      apiVersion: binding.operators.coreos.com/v1alpha1
      kind: ServiceBinding
      spec: { application: { group: apps, version: v1, resource: deployments, kind: Deploy, name: web } }
  - rule: service-binding-operator-kinds
    name: A service of a kind that is not installed
    verdict: deny
    object:
      apiVersion: binding.operators.coreos.com/v1alpha1
      kind: ServiceBinding
      spec: { services: [{ group: shop.example.org, version: v1, kind: Database, name: orders }] }
  - rule: service-binding-operator-kinds
    name: A Secret among the services
    verdict: silent
    object:
      apiVersion: binding.operators.coreos.com/v1alpha1
      kind: ServiceBinding
      spec: { services: [{ group: "", version: v1, kind: Secret, name: orders }] }
