# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: triggers.tekton.dev, kind: TriggerTemplate, versions: [v1beta1] }
  - { group: triggers.tekton.dev, kind: Trigger, versions: [v1beta1] }
  - { group: triggers.tekton.dev, kind: EventListener, versions: [v1beta1] }
  - { group: tekton.dev, kind: PipelineRun, versions: [-v1beta1, v1] }
  - { group: serving.knative.dev, kind: Service, versions: [v1] }
  - { group: triggers.tekton.dev, kind: ClusterTriggerBinding, versions: [v1beta1] }

cases:
  - rule: tekton-triggers-resource-templates
    name: A PipelineRun at a version that is no longer served
    verdict: deny
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: TriggerTemplate
      spec: { resourcetemplates: [{ apiVersion: tekton.dev/v1beta1, kind: PipelineRun, spec: {} }] }

  - rule: tekton-triggers-resource-templates
    name: An object of a group that may yet be installed
    verdict: warn
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: TriggerTemplate
      spec: { resourcetemplates: [{ apiVersion: shop.example.org/v1, kind: Till, spec: {} }] }

  - rule: tekton-triggers-resource-templates
    name: A PipelineRun at a served version
    verdict: silent
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: TriggerTemplate
      spec: { resourcetemplates: [{ apiVersion: tekton.dev/v1, kind: PipelineRun, spec: {} }] }

  - rule: tekton-triggers-resource-templates
    name: An inline template with a removed kind
    verdict: deny
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: EventListener
      spec:
        triggers:
          - template:
              spec:
                resourceTemplates: [{ apiVersion: tekton.dev/v1alpha1, kind: PipelineResource, spec: {} }]

  - rule: tekton-triggers-listener-workload
    name: A Knative Service at a version that is not served
    verdict: deny
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: EventListener
      spec:
        resources: { customResource: { apiVersion: serving.knative.dev/v1alpha1, kind: Service, spec: {} } }

  - rule: tekton-triggers-listener-workload
    name: A Knative Service
    verdict: silent
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: EventListener
      spec:
        resources: { customResource: { apiVersion: serving.knative.dev/v1, kind: Service, spec: {} } }

  - rule: tekton-triggers-interceptors
    name: An interceptor kind that is no API
    verdict: silent
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: Trigger
      spec:
        interceptors:
          - ref: { apiVersion: triggers.tekton.dev/v1alpha1, kind: NamespacedInterceptor, name: filter }

  - rule: tekton-triggers-kinds
    name: A binding with a misspelt kind
    verdict: warn
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: Trigger
      spec: { bindings: [{ kind: ClusterTrigerBinding, ref: push }] }

  - rule: tekton-triggers-kinds
    name: A binding for the whole cluster
    verdict: silent
    object:
      apiVersion: triggers.tekton.dev/v1beta1
      kind: Trigger
      spec: { bindings: [{ kind: ClusterTriggerBinding, ref: push }] }
