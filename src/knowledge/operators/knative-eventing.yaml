operator: Knative Eventing
upstream:
  repository: knative/eventing
  tags: 'knative-v(\d+)\.(\d+)\.(\d+)'
  crds: ["config/core/resources/*.yaml", "config/channels/in-memory-channel/resources/*.yaml"]
  setUp: ["cmd/*/main.go", "pkg/reconciler/*controller.go"]
  manifests: ["config/*/deployments/*.yaml"]
  placeholders:
    knative-eventing-controller: ["ko://knative.dev/eventing/cmd/controller"]
    knative-eventing-webhook: ["ko://knative.dev/eventing/cmd/webhook"]
    knative-eventing-mtchannel-broker: ["ko://knative.dev/eventing/cmd/mtchannel_broker"]
    knative-eventing-channel-controller: ["ko://knative.dev/eventing/cmd/in_memory/channel_controller"]
images:
  # Each program waits for the informer of every kind whose injection package it imports, directly or not.
  - name: knative-eventing-controller
    repositories: [knative.dev/eventing/cmd/controller]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.22.2
    needs:
      - releases: 1.1.0 to 1.22.2
        source: knative-v1.1.0 cmd/controller/main.go; knative-v1.22.2 cmd/controller/main.go
        apis:
          - eventing.knative.dev/v1/Broker
          - flows.knative.dev/v1/Parallel
          - flows.knative.dev/v1/Sequence
          - messaging.knative.dev/v1/Channel
          - messaging.knative.dev/v1/Subscription
          - sources.knative.dev/v1/ApiServerSource
          - sources.knative.dev/v1/ContainerSource
          - sources.knative.dev/v1/PingSource
          - sources.knative.dev/v1/SinkBinding
      - releases: 1.1.0 to 1.10
        source: knative-v1.1.0 cmd/controller/main.go; knative-v1.10.5 cmd/controller/main.go
        apis: [eventing.knative.dev/v1beta1/EventType]
      - releases: 1.4.0 to 1.22.2
        source: knative-v1.4.0 cmd/controller/main.go; knative-v1.22.2 cmd/controller/main.go
        apis: [eventing.knative.dev/v1/Trigger]
      - releases: 1.11.0 to 1.22.2
        source: knative-v1.11.0 cmd/controller/main.go; knative-v1.22.2 cmd/controller/main.go
        apis: [eventing.knative.dev/v1beta2/EventType]
      - releases: 1.15.0 to 1.22.2
        source: knative-v1.15.0 cmd/controller/main.go; knative-v1.22.2 cmd/controller/main.go
        apis:
          - eventing.knative.dev/v1alpha1/EventPolicy
          - eventing.knative.dev/v1beta3/EventType
          - sinks.knative.dev/v1alpha1/JobSink
      - releases: 1.17.0 to 1.22.2
        source: knative-v1.17.0 cmd/controller/main.go; knative-v1.22.2 cmd/controller/main.go
        apis: [sinks.knative.dev/v1alpha1/IntegrationSink, sources.knative.dev/v1alpha1/IntegrationSource]
      - releases: 1.18.0 to 1.22.2
        source: knative-v1.18.0 cmd/controller/main.go; knative-v1.22.2 cmd/controller/main.go
        apis: [eventing.knative.dev/v1alpha1/EventTransform]
      - releases: 1.20.0 to 1.22.2
        source: knative-v1.20.0 cmd/controller/main.go; knative-v1.22.2 cmd/controller/main.go
        apis: [eventing.knative.dev/v1alpha1/RequestReply]
    optional:
      - releases: 1.17.0 to 1.19
        source: knative-v1.17.0 cmd/controller/main.go; knative-v1.19.8 cmd/controller/main.go
        kinds: [eventing.knative.dev/RequestReply]
        why: Its controller is not started yet.
  - name: knative-eventing-webhook
    repositories: [knative.dev/eventing/cmd/webhook]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.22.2
    needs:
      - releases: 1.1.0 to 1.22.2
        source: knative-v1.1.0 cmd/webhook/main.go; knative-v1.22.2 cmd/webhook/main.go
        apis: [sources.knative.dev/v1/SinkBinding]
      - releases: 1.15.0 to 1.15
        source: knative-v1.15.0 cmd/webhook/main.go; knative-v1.15.5 cmd/webhook/main.go
        apis: [eventing.knative.dev/v1alpha1/EventPolicy]
  - name: knative-eventing-mtchannel-broker
    repositories: [knative.dev/eventing/cmd/mtchannel_broker]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.22.2
    needs:
      - releases: 1.1.0 to 1.22.2
        source: knative-v1.1.0 cmd/mtchannel_broker/main.go; knative-v1.22.2 cmd/mtchannel_broker/main.go
        apis: [eventing.knative.dev/v1/Broker, eventing.knative.dev/v1/Trigger, messaging.knative.dev/v1/Subscription]
      - releases: 1.15.0 to 1.22.2
        source: knative-v1.15.0 cmd/mtchannel_broker/main.go; knative-v1.22.2 cmd/mtchannel_broker/main.go
        apis: [eventing.knative.dev/v1alpha1/EventPolicy]
  - name: knative-eventing-channel-controller
    repositories: [knative.dev/eventing/cmd/in_memory/channel_controller]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.22.2
    needs:
      - releases: 1.1.0 to 1.22.2
        source: knative-v1.1.0 cmd/in_memory/channel_controller/main.go; knative-v1.22.2 cmd/in_memory/channel_controller/main.go
        apis: [messaging.knative.dev/v1/InMemoryChannel]
      - releases: 1.15.0 to 1.22.2
        source: knative-v1.15.0 cmd/in_memory/channel_controller/main.go; knative-v1.22.2 cmd/in_memory/channel_controller/main.go
        apis: [eventing.knative.dev/v1alpha1/EventPolicy]
