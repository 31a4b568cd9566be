ecosystem: Strimzi

rules:
  # Copied to the parents of the TLSRoutes that the operator makes.
  - name: strimzi-listener-parents
    source: strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaCluster.java
    holders: [kafka.strimzi.io/Kafka]
    paths: ["spec.kafka.listeners[].configuration.parentRefs[]"]
    fields: { group: group, kind: kind }
    defaults: { group: gateway.networking.k8s.io, kind: Gateway }

  - name: strimzi-access-user
    source: strimzi/kafka-access-operator operator/src/main/java/io/strimzi/kafka/access/SecretDependentResource.java
    holders: [access.strimzi.io/KafkaAccess]
    paths: [spec.user]
    fields: { group: apiGroup, kind: kind }
    accepts: [kafka.strimzi.io/KafkaUser]
    case: strict
    coreAliases: []
