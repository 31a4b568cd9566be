# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kafka.strimzi.io, kind: Kafka, versions: [v1] }
  - { group: kafka.strimzi.io, kind: KafkaUser, versions: [v1] }
  - { group: access.strimzi.io, kind: KafkaAccess, versions: [v1alpha1] }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1] }

cases:
  - rule: strimzi-listener-parents
    name: A ListenerSet without its CRD
    verdict: deny
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: Kafka
      spec:
        kafka:
          listeners: [{ configuration: { parentRefs: [{ kind: ListenerSet, name: brokers }] } }]

  - rule: strimzi-listener-parents
    name: A Gateway by default
    verdict: silent
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: Kafka
      spec:
        kafka:
          listeners: [{ configuration: { parentRefs: [{ name: public }] } }]

  - rule: strimzi-access-user
    name: A user whose kind is in lower case
    verdict: deny
    object:
      apiVersion: access.strimzi.io/v1alpha1
      kind: KafkaAccess
      spec: { user: { apiGroup: kafka.strimzi.io, kind: kafkauser, name: shop } }

  - rule: strimzi-access-user
    name: A KafkaUser
    verdict: silent
    object:
      apiVersion: access.strimzi.io/v1alpha1
      kind: KafkaAccess
      spec: { user: { apiGroup: kafka.strimzi.io, kind: KafkaUser, name: shop } }
