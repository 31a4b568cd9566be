ecosystem: Argo Events

rules:
  # A variable and a mounted file may be a kubeconfig for another cluster.
  - name: argo-events-watched-resources-maybe-elsewhere
    source: argoproj/argo-events pkg/eventsources/sources/resource/start.go
    when: { spec.template.container.env: ["?*"], spec.template.container.volumeMounts: ["?*"] }
    warnOnly: true
    <<: &watched
      holders: [argoproj.io/EventSource]
      paths: ["spec.resource.*"]
      fields: { group: group, version: version, resource: resource }
      coreAliases: []

  - name: argo-events-watched-resources
    source: argoproj/argo-events pkg/eventsources/sources/resource/start.go
    <<: *watched

  # A Sensor takes a kubeconfig in the same way.
  - name: argo-events-triggered-object-maybe-elsewhere
    source: argoproj/argo-events pkg/sensors/cmd/start.go, pkg/reconciler/sensor/resource.go
    when: { spec.template.container.env: ["?*"], spec.template.container.volumeMounts: ["?*"] }
    warnOnly: true
    <<: &triggered
      holders: &sensor [argoproj.io/Sensor]
      paths: ["spec.triggers[]{,.dlqTrigger}.template.k8s.source.resource"]
      role: created

  # A trigger's own parameters may replace the apiVersion and the kind before they are read.
  - name: argo-events-triggered-object-with-parameters
    source: argoproj/argo-events pkg/sensors/listener.go, pkg/sensors/triggers/params.go
    when: { ../../../../parameters: ["?*"] }
    warnOnly: true
    <<: *triggered

  # Argo Workflows shares its group with Argo Events, and is needed only once the trigger fires.
  - name: argo-events-triggered-object
    source: argoproj/argo-events pkg/sensors/triggers/triggers.go, pkg/sensors/triggers/standard-k8s/standard-k8s.go
    coreAliases: []
    mayArriveLater: { kinds: ["*Workflow*"], exceptInGroups: ["*"] }
    <<: *triggered

  # The argo command line tool decides what it takes.
  - name: argo-events-triggered-workflow
    source: argoproj/argo-events pkg/sensors/triggers/argo-workflow/argo-workflow.go
    holders: *sensor
    paths: ["spec.triggers[]{,.dlqTrigger}.template.argoWorkflow.source.resource"]
    role: created
    warnOnly: true

  # Old Sensors have a group, version and resource here, which are no longer read.
  - name: argo-events-old-trigger-keys
    source: argoproj/argo-events pkg/apis/events/v1alpha1/sensor_types.go
    holders: *sensor
    paths: ["spec.triggers[]{,.dlqTrigger}.template.{k8s,argoWorkflow}"]
    role: skip
