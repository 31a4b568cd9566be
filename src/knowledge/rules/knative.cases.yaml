# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: eventing.knative.dev, kind: Broker, versions: [v1] }
  - { group: eventing.knative.dev, kind: Trigger, versions: [v1] }
  - { group: messaging.knative.dev, kind: Channel, versions: [v1] }
  - { group: messaging.knative.dev, kind: InMemoryChannel, versions: [v1] }
  - { group: messaging.knative.dev, kind: Subscription, versions: [v1] }
  - { group: sources.knative.dev, kind: ApiServerSource, versions: [v1] }
  - { group: sources.knative.dev, kind: SinkBinding, versions: [v1] }
  - { group: serving.knative.dev, kind: Service, versions: [v1] }
  - { group: shop.example.org, kind: Factory, versions: [v1] }
  - { group: shop.example.org, kind: Shelf, versions: [v1], plural: shelves }

cases:
  - rule: knative-subscription-by-group
    name: A subscriber in a group that is not installed
    verdict: deny
    object:
      apiVersion: messaging.knative.dev/v1
      kind: Subscription
      spec: { subscriber: { ref: { group: mills.example.org, kind: Mill, name: main } } }

  - rule: knative-subscription-by-group
    name: A subscriber by its group alone
    verdict: silent
    object:
      apiVersion: messaging.knative.dev/v1
      kind: Subscription
      spec: { subscriber: { ref: { group: serving.knative.dev, kind: Service, name: web } } }

  - rule: knative-destinations
    name: A subscriber at a version that is not served
    verdict: deny
    object:
      apiVersion: eventing.knative.dev/v1
      kind: Trigger
      spec: { subscriber: { ref: { apiVersion: serving.knative.dev/v1alpha1, kind: Service, name: web } } }

  - rule: knative-destinations
    name: A kind whose plural Knative guesses wrongly
    verdict: deny
    object:
      apiVersion: eventing.knative.dev/v1
      kind: Trigger
      spec: { subscriber: { ref: { apiVersion: shop.example.org/v1, kind: Shelf, name: top } } }

  - rule: knative-destinations
    name: A Knative Service
    verdict: silent
    object:
      apiVersion: eventing.knative.dev/v1
      kind: Trigger
      spec: { subscriber: { ref: { apiVersion: serving.knative.dev/v1, kind: Service, name: web } } }

  - rule: knative-subscription-channel
    name: A channel whose CRD is not installed
    verdict: deny
    object:
      apiVersion: messaging.knative.dev/v1
      kind: Subscription
      spec: { channel: { apiVersion: messaging.knative.dev/v1beta1, kind: KafkaChannel, name: orders } }

  - rule: knative-subscription-channel
    name: A channel that is served
    verdict: silent
    object:
      apiVersion: messaging.knative.dev/v1
      kind: Subscription
      spec: { channel: { apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel, name: orders } }

  - rule: knative-channel-template
    name: A template whose CRD is not installed
    verdict: deny
    object:
      apiVersion: messaging.knative.dev/v1
      kind: Channel
      spec: { channelTemplate: { apiVersion: messaging.knative.dev/v1beta1, kind: KafkaChannel, spec: {} } }

  - rule: knative-channel-template
    name: A template that is served
    verdict: silent
    object:
      apiVersion: messaging.knative.dev/v1
      kind: Channel
      spec: { channelTemplate: { apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel } }

  - rule: knative-watched-resources
    name: A watch on a removed version
    verdict: deny
    object:
      apiVersion: sources.knative.dev/v1
      kind: ApiServerSource
      spec: { resources: [{ apiVersion: batch/v1beta1, kind: CronJob }] }

  - rule: knative-watched-resources
    name: A watch on Events
    verdict: silent
    object:
      apiVersion: sources.knative.dev/v1
      kind: ApiServerSource
      spec: { resources: [{ apiVersion: v1, kind: Event }] }

  - rule: knative-watched-owner
    name: An owner at a removed version
    verdict: warn
    object:
      apiVersion: sources.knative.dev/v1
      kind: ApiServerSource
      spec: { owner: { apiVersion: apps/v1beta2, kind: ReplicaSet } }

  - rule: knative-watched-owner
    name: An owner by its kind alone
    verdict: silent
    object:
      apiVersion: sources.knative.dev/v1
      kind: ApiServerSource
      spec: { owner: { kind: ReplicaSet } }

  - rule: knative-binding-subject
    name: A subject whose plural ends in ies
    verdict: deny
    object:
      apiVersion: sources.knative.dev/v1
      kind: SinkBinding
      spec: { subject: { apiVersion: shop.example.org/v1, kind: Factory, name: main } }

  - rule: knative-binding-subject
    name: A Deployment as the subject
    verdict: silent
    object:
      apiVersion: sources.knative.dev/v1
      kind: SinkBinding
      spec: { subject: { apiVersion: apps/v1, kind: Deployment, name: web } }

  - rule: knative-broker-config
    name: Settings of a kind that is not installed
    verdict: warn
    object:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      spec: { config: { apiVersion: queues.example.org/v1, kind: QueueSettings, name: main } }

  - rule: knative-broker-config
    name: Settings in a ConfigMap
    verdict: silent
    object:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      spec: { config: { apiVersion: v1, kind: ConfigMap, name: main } }
