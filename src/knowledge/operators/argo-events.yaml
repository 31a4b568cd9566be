operator: Argo Events
upstream:
  repository: argoproj/argo-events
  crds: ["manifests/base/crds/*.yaml"]
  setUp: ["controllers/*cmd/*.go", "pkg/reconciler/cmd/*.go"]
  manifests: [manifests/install.yaml]
  placeholders: ["quay.io/argoproj/argo-events:*"]
images:
  # Event sources, sensors and the webhook run this image with other subcommands.
  - name: argo-events
    repositories: [argoproj/argo-events]
    readUpTo: 1.9.11
    when: [{ word: [controller, eventbus-controller, eventsource-controller, sensor-controller] }]
    needs:
      - releases: 1.5.5 to 1.6
        source: v1.5.5 controllers/eventbus/cmd/start.go
        when: [{ word: [eventbus-controller] }]
        apis: [argoproj.io/v1alpha1/EventBus]
      - releases: 1.5.5 to 1.6
        source: v1.5.5 controllers/eventsource/cmd/start.go
        when: [{ word: [eventsource-controller] }]
        apis: [argoproj.io/v1alpha1/EventSource]
      - releases: 1.5.5 to 1.6
        source: v1.5.5 controllers/sensor/cmd/start.go
        when: [{ word: [sensor-controller] }]
        apis: [argoproj.io/v1alpha1/Sensor]
      - releases: 1.7.0 to 1.9.11
        source: v1.7.0 controllers/cmd/start.go; v1.9.11 pkg/reconciler/cmd/start.go
        when: [{ word: [controller] }]
        apis: [argoproj.io/v1alpha1/EventBus, argoproj.io/v1alpha1/EventSource, argoproj.io/v1alpha1/Sensor]
