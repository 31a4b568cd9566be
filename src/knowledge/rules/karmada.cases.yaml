# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: policy.karmada.io, kind: OverridePolicy, versions: [v1alpha1] }
  - { group: config.karmada.io, kind: ResourceInterpreterCustomization, versions: [v1alpha1] }
  - { group: config.karmada.io, kind: ResourceInterpreterWebhookConfiguration, versions: [v1alpha1] }
  - { group: autoscaling.karmada.io, kind: FederatedHPA, versions: [v1alpha1] }
  - { group: autoscaling.karmada.io, kind: CronFederatedHPA, versions: [v1alpha1] }
  - { group: apps.karmada.io, kind: WorkloadRebalancer, versions: [v1alpha1] }
  - { group: networking.karmada.io, kind: MultiClusterIngress, versions: [v1alpha1] }
  - { group: work.karmada.io, kind: Work, versions: [v1alpha1] }
  - { group: work.karmada.io, kind: ResourceBinding, versions: [v1alpha2] }
  - { group: shop.example.org, kind: Till, versions: [v1] }

cases:
  - rule: karmada-interpreter-target
    name: Hooks for a group that is not installed
    verdict: warn
    object:
      apiVersion: config.karmada.io/v1alpha1
      kind: ResourceInterpreterCustomization
      spec: { target: { apiVersion: mills.example.org/v1, kind: Mill } }

  - rule: karmada-interpreter-target
    name: Hooks for a served kind
    verdict: silent
    object:
      apiVersion: config.karmada.io/v1alpha1
      kind: ResourceInterpreterCustomization
      spec: { target: { apiVersion: shop.example.org/v1, kind: Till } }

  - rule: karmada-interpreter-webhook-rules
    name: A webhook for a version that is not served
    verdict: warn
    object:
      apiVersion: config.karmada.io/v1alpha1
      kind: ResourceInterpreterWebhookConfiguration
      webhooks: [{ rules: [{ apiGroups: [shop.example.org], apiVersions: [v1alpha1], kinds: [Till] }] }]

  - rule: karmada-interpreter-webhook-rules
    name: A webhook for any version
    verdict: silent
    object:
      apiVersion: config.karmada.io/v1alpha1
      kind: ResourceInterpreterWebhookConfiguration
      webhooks: [{ rules: [{ apiGroups: [shop.example.org], apiVersions: ["*"], kinds: [Till] }] }]

  - rule: karmada-scale-target
    name: A Deployment at a removed version
    verdict: deny
    object:
      apiVersion: autoscaling.karmada.io/v1alpha1
      kind: FederatedHPA
      spec: { scaleTargetRef: { apiVersion: apps/v1beta2, kind: Deployment, name: web } }

  - rule: karmada-scale-target
    name: A kind without a scale subresource
    verdict: deny
    object:
      apiVersion: autoscaling.karmada.io/v1alpha1
      kind: FederatedHPA
      spec: { scaleTargetRef: { apiVersion: shop.example.org/v1, kind: Till, name: web } }

  - rule: karmada-scale-target
    name: A Deployment
    verdict: silent
    object:
      apiVersion: autoscaling.karmada.io/v1alpha1
      kind: FederatedHPA
      spec: { scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web } }

  - rule: karmada-scale-target
    name: A schedule for a FederatedHPA
    verdict: silent
    object:
      apiVersion: autoscaling.karmada.io/v1alpha1
      kind: CronFederatedHPA
      spec: { scaleTargetRef: { apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, name: web } }

  - rule: karmada-object-metric
    name: A metric of an Ingress in a removed group
    verdict: deny
    object:
      apiVersion: autoscaling.karmada.io/v1alpha1
      kind: FederatedHPA
      spec:
        metrics:
          - object: { describedObject: { apiVersion: extensions/v1beta1, kind: Ingress, name: web } }

  - rule: karmada-object-metric
    name: A metric of an Ingress at a removed version
    verdict: warn
    object:
      apiVersion: autoscaling.karmada.io/v1alpha1
      kind: FederatedHPA
      spec:
        metrics:
          - object: { describedObject: { apiVersion: networking.k8s.io/v1beta1, kind: Ingress, name: web } }

  - rule: karmada-object-metric
    name: A metric of a Service
    verdict: silent
    object:
      apiVersion: autoscaling.karmada.io/v1alpha1
      kind: FederatedHPA
      spec:
        metrics: [{ object: { describedObject: { apiVersion: v1, kind: Service, name: web } } }]

  - rule: karmada-rebalanced-workloads
    name: A workload with a misspelt kind
    verdict: deny
    object:
      apiVersion: apps.karmada.io/v1alpha1
      kind: WorkloadRebalancer
      spec: { workloads: [{ apiVersion: apps/v1, kind: Deploymnt, name: web }] }

  - rule: karmada-rebalanced-workloads
    name: A workload at a removed version
    verdict: silent
    object:
      apiVersion: apps.karmada.io/v1alpha1
      kind: WorkloadRebalancer
      spec: { workloads: [{ apiVersion: apps/v1beta2, kind: Deployment, name: web }] }

  - rule: karmada-ingress-resource-backend
    name: A backend in a group that is not installed
    verdict: warn
    object:
      apiVersion: networking.karmada.io/v1alpha1
      kind: MultiClusterIngress
      spec: { defaultBackend: { resource: { apiGroup: mills.example.org, kind: Mill, name: main } } }

  - rule: karmada-ingress-resource-backend
    name: A backend of a served kind
    verdict: silent
    object:
      apiVersion: networking.karmada.io/v1alpha1
      kind: MultiClusterIngress
      spec: { defaultBackend: { resource: { apiGroup: shop.example.org, kind: Till, name: main } } }

  - rule: karmada-bindings
    name: The binding of an object whose CRD is gone
    verdict: silent
    object:
      apiVersion: work.karmada.io/v1alpha2
      kind: ResourceBinding
      spec: { resource: { apiVersion: mills.example.org/v1, kind: Mill, name: main } }

  - rule: karmada-member-objects
    name: An object for a member cluster
    verdict: silent
    object:
      apiVersion: work.karmada.io/v1alpha1
      kind: Work
      spec:
        workload: { manifests: [{ apiVersion: mills.example.org/v1, kind: Mill, spec: {} }] }

  - rule: karmada-member-objects
    name: A reference that is set only in a member cluster
    verdict: silent
    object:
      apiVersion: policy.karmada.io/v1alpha1
      kind: OverridePolicy
      spec:
        overrideRules:
          - overriders:
              plaintext: [{ value: { apiVersion: mills.example.org/v1, kind: Mill, name: main } }]
