# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: camel.apache.org, kind: Pipe, versions: [v1] }
  - { group: camel.apache.org, kind: Integration, versions: [v1] }
  - { group: camel.apache.org, kind: Kamelet, versions: [v1] }
  - { group: kafka.strimzi.io, kind: KafkaTopic, versions: [v1] }
  - { group: eventing.knative.dev, kind: Broker, versions: [v1] }
cases:
  - rule: camel-k-kamelets
    name: A Kamelet at an old version
    verdict: silent
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { source: { ref: { apiVersion: camel.apache.org/v1alpha1, kind: Kamelet, name: timer } } }
  - rule: camel-k-kamelets
    name: A misspelt Kamelet
    verdict: deny
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { source: { ref: { apiVersion: camel.apache.org/v1, kind: Kamlet, name: timer } } }
  - rule: camel-k-kafka-with-brokers
    name: A Kafka cluster whose brokers are given
    verdict: silent
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec:
        sink:
          ref: { apiVersion: kafka.strimzi.io/v1, kind: Kafka, name: main }
          properties: { brokers: "kafka:9092", topic: orders }
  - rule: camel-k-kafka
    name: A topic at an old version
    verdict: warn
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { sink: { ref: { apiVersion: kafka.strimzi.io/v1beta2, kind: KafkaTopic, name: orders } } }
  - rule: camel-k-kafka
    name: A topic with a misspelt kind
    verdict: deny
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { sink: { ref: { apiVersion: kafka.strimzi.io/v1, kind: KafkaTopc, name: orders } } }
  - rule: camel-k-kafka
    name: A served topic
    verdict: silent
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { sink: { ref: { apiVersion: kafka.strimzi.io/v1, kind: KafkaTopic, name: orders } } }
  - rule: camel-k-endpoints
    name: A Broker at a version that is not served
    verdict: deny
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { sink: { ref: { apiVersion: eventing.knative.dev/v1beta1, kind: Broker, name: main } } }
  - rule: camel-k-endpoints
    name: An error sink whose kind is in lower case
    verdict: deny
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { errorHandler: { sink: { endpoint: { ref: { apiVersion: v1, kind: service, name: errors } } } } }
  - rule: camel-k-endpoints
    name: A served Broker
    verdict: silent
    object:
      apiVersion: camel.apache.org/v1
      kind: Pipe
      spec: { sink: { ref: { apiVersion: eventing.knative.dev/v1, kind: Broker, name: main } } }
  - rule: camel-k-kit
    name: A kit at an old version
    verdict: silent
    object:
      apiVersion: camel.apache.org/v1
      kind: Integration
      spec: { integrationKit: { apiVersion: camel.apache.org/v1alpha1, kind: IntegrationKit, name: base } }
