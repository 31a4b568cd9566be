ecosystem: Tekton Triggers

rules:
  # The key is decoded in any case, and both spellings are in use.
  - name: tekton-triggers-resource-templates
    source: tektoncd/triggers pkg/resources/create.go
    holders: ["triggers.tekton.dev/{TriggerTemplate,Trigger,EventListener}"]
    paths: ["{spec,spec.template.spec,spec.triggers[].template.spec}.{resourcetemplates,resourceTemplates}[]"]
    role: created
    case: strict
    coreAliases: []

  - name: tekton-triggers-listener-workload
    source: tektoncd/triggers pkg/reconciler/eventlistener/eventlistener.go
    holders: [triggers.tekton.dev/EventListener]
    paths: [spec.resources.customResource]
    role: created
    resolve: guess
    coreAliases: []

  # Another kind is refused, or leaves the interceptor without an address.
  - name: tekton-triggers-kinds
    source: tektoncd/triggers pkg/apis/triggers/v1beta1/trigger_validation.go, pkg/sink/sink.go
    holders: ["triggers.tekton.dev/{Trigger,EventListener}"]
    paths: ["{spec,spec.triggers[]}.bindings[]", "{spec,spec.triggers[],spec.triggerGroups[]}.interceptors[].ref"]
    unless: { ./kind: [NamespacedInterceptor] }
    fields: { kind: kind }
    defaults: { group: triggers.tekton.dev }
    accepts: [triggers.tekton.dev/TriggerBinding, triggers.tekton.dev/ClusterTriggerBinding, triggers.tekton.dev/ClusterInterceptor]
    warnOnly: true

  # NamespacedInterceptor is no API, and the apiVersion is never read. Parameters are data.
  - name: tekton-triggers-interceptors
    source: tektoncd/triggers pkg/sink/sink.go
    holders: ["triggers.tekton.dev/{Trigger,EventListener}"]
    paths: ["{spec,spec.triggers[],spec.triggerGroups[]}.interceptors[].{ref,params}"]
    role: skip
