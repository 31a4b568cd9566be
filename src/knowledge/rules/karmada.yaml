# The cluster of these rules is the Karmada API server.
ecosystem: Karmada

rules:
  # The target is only a key for the hooks, which lie dormant without the API.
  - name: karmada-interpreter-target
    source: karmada-io/karmada pkg/resourceinterpreter/customized/declarative/configmanager/manager.go
    holders: [config.karmada.io/ResourceInterpreterCustomization]
    paths: [spec.target]
    role: selector
    case: strict

  - name: karmada-interpreter-webhook-rules
    source: karmada-io/karmada pkg/util/interpreter/matcher.go
    holders: [config.karmada.io/ResourceInterpreterWebhookConfiguration]
    paths: ["webhooks[].rules[]"]
    role: selector
    fields: { group: apiGroups, version: apiVersions, kind: kinds }
    lists: true
    case: strict

  # Unlike in a HorizontalPodAutoscaler, the version counts. A FederatedHPA as the target needs no scale.
  - name: karmada-scale-target
    source: karmada-io/karmada pkg/controllers/federatedhpa/federatedhpa_controller.go, pkg/controllers/cronfederatedhpa/cronfederatedhpa_job.go
    holders: ["autoscaling.karmada.io/{,Cron}FederatedHPA"]
    paths: [spec.scaleTargetRef]
    unless: { ./kind: [FederatedHPA] }
    scale: true
    case: mapper
    coreAliases: []

  - name: karmada-object-metric
    source: karmada-io/karmada pkg/controllers/federatedhpa/metrics/client.go
    holders: [autoscaling.karmada.io/FederatedHPA]
    paths: ["spec.metrics[].object.describedObject"]
    resolve: any-version
    case: mapper
    coreAliases: []

  # The binding's name is made from the kind and the name alone.
  - name: karmada-rebalanced-workloads
    source: karmada-io/karmada pkg/controllers/workloadrebalancer/workloadrebalancer_controller.go
    holders: [apps.karmada.io/WorkloadRebalancer]
    paths: ["spec.workloads[]"]
    fields: { kind: kind }
    defaults: { group: "*" }

  # The ingress controller, which is no part of Karmada, decides what these mean.
  - name: karmada-ingress-resource-backend
    source: karmada-io/karmada pkg/apis/networking/v1alpha1/ingress_types.go
    holders: [networking.karmada.io/MultiClusterIngress]
    paths: [spec.defaultBackend.resource, "spec.rules[].http.paths[].backend.resource"]
    fields: { group: apiGroup, kind: kind }
    warnOnly: true

  # The detector writes these about objects that it has seen.
  - name: karmada-bindings
    source: karmada-io/karmada pkg/detector/detector.go
    holders: ["work.karmada.io/{,Cluster}ResourceBinding"]
    paths: [spec.resource]
    role: skip

  - name: karmada-member-objects
    source: karmada-io/karmada pkg/apis/work/v1alpha1/work_types.go, pkg/apis/policy/v1alpha1/override_types.go
    holders: [work.karmada.io/Work, "policy.karmada.io/{,Cluster}OverridePolicy"]
    paths: [spec.workload, "{spec,spec.overrideRules[]}.overriders"]
    role: remote
