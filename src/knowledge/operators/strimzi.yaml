operator: Strimzi
upstream:
  repository: strimzi/strimzi-kafka-operator
  crds: ["install/cluster-operator/*Crd*.yaml"]
  setUp:
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/Main.java
    - cluster-operator/src/main/java/io/strimzi/operator/cluster/FeatureGates.java
    - api/src/main/java/io/strimzi/api/kafka/model/kafka/Kafka.java
  setUpLines: 'new \w+(AssemblyOperator|Controller)|featureGates\(\)|\.create\w*Watch\(|new FeatureGate\(|^@Version'
  manifests: ["install/cluster-operator/060-*.yaml"]
  placeholders: ["quay.io/strimzi/operator:*"]
images:
  # The topic operator, the user operator and the brokers' init container run this image with other scripts.
  - name: strimzi-cluster-operator
    repositories: [strimzi/operator]
    readUpTo: 1.2.0
    when: [{ word: ["*cluster_operator_run.sh"] }]
    needs:
      - releases: 0.27.0 to 0.51
        source: 0.27.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java; 0.51.0 api/src/main/java/io/strimzi/api/kafka/model/kafka/Kafka.java
        unless: [{ env: STRIMZI_POD_SET_RECONCILIATION_ONLY }]
        apis:
          - kafka.strimzi.io/v1beta2/Kafka
          - kafka.strimzi.io/v1beta2/KafkaBridge
          - kafka.strimzi.io/v1beta2/KafkaConnect
          - kafka.strimzi.io/v1beta2/KafkaConnector
          - kafka.strimzi.io/v1beta2/KafkaMirrorMaker2
          - kafka.strimzi.io/v1beta2/KafkaRebalance
      - releases: 0.27.0 to 0.45
        source: 0.27.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java; 0.45.2 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        unless: [{ env: STRIMZI_POD_SET_RECONCILIATION_ONLY }]
        apis: [kafka.strimzi.io/v1beta2/KafkaMirrorMaker]
      - releases: "0.27"
        source: 0.27.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        confirmed: false
        apis: [core.strimzi.io/v1beta2/StrimziPodSet]
      - releases: 0.28.0 to 0.29
        source: 0.28.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        when: [{ env: STRIMZI_FEATURE_GATES, is: ["*+UseStrimziPodSets*"] }]
        apis: [core.strimzi.io/v1beta2/StrimziPodSet]
      - releases: 0.30.0 to 0.34
        source: 0.34.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        unless: [{ env: STRIMZI_FEATURE_GATES, is: ["*-UseStrimziPodSets*"] }]
        apis: [core.strimzi.io/v1beta2/StrimziPodSet]
      - releases: 0.35.0 to 0.51
        source: 0.35.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        apis: [core.strimzi.io/v1beta2/StrimziPodSet]
      - releases: 0.36.0 to 0.38
        source: 0.36.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        when: [{ env: STRIMZI_FEATURE_GATES, is: ["*+KafkaNodePools*"] }]
        unless: [{ env: STRIMZI_POD_SET_RECONCILIATION_ONLY }]
        apis: [kafka.strimzi.io/v1beta2/KafkaNodePool]
      - releases: 0.39.0 to 0.40
        source: 0.39.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        unless:
          - { env: STRIMZI_POD_SET_RECONCILIATION_ONLY }
          - { env: STRIMZI_FEATURE_GATES, is: ["*-KafkaNodePools*"] }
        apis: [kafka.strimzi.io/v1beta2/KafkaNodePool]
      - releases: 0.41.0 to 0.51
        source: 0.41.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        unless: [{ env: STRIMZI_POD_SET_RECONCILIATION_ONLY }]
        apis: [kafka.strimzi.io/v1beta2/KafkaNodePool]
      - releases: 1.0.0 to 1.2.0
        source: 1.0.0 api/src/main/java/io/strimzi/api/kafka/model/kafka/Kafka.java; 1.2.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        unless: [{ env: STRIMZI_POD_SET_RECONCILIATION_ONLY }]
        apis:
          - kafka.strimzi.io/v1/Kafka
          - kafka.strimzi.io/v1/KafkaBridge
          - kafka.strimzi.io/v1/KafkaConnect
          - kafka.strimzi.io/v1/KafkaConnector
          - kafka.strimzi.io/v1/KafkaMirrorMaker2
          - kafka.strimzi.io/v1/KafkaRebalance
          - kafka.strimzi.io/v1/KafkaNodePool
      - releases: 1.0.0 to 1.2.0
        source: 1.2.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        apis: [core.strimzi.io/v1/StrimziPodSet]
    optional:
      - releases: 0.27.0 to 1.2.0
        source: 0.27.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java; 1.2.0 cluster-operator/src/main/java/io/strimzi/operator/cluster/ClusterOperator.java
        kinds: [kafka.strimzi.io/KafkaTopic, kafka.strimzi.io/KafkaUser]
        why: The cluster operator does not watch them.
