ecosystem: Camel K

rules:
  # Group and kind are compared with constants, and the name goes into a URI.
  - name: camel-k-kamelets
    source: apache/camel-k pkg/util/bindings/kamelet.go
    when: { ./kind: [Kamelet], ./apiVersion: ["camel.apache.org/*"] }
    role: skip
    <<: &endpoints
      holders: [camel.apache.org/Pipe]
      paths: ["spec.{source,sink,steps[],errorHandler.sink.endpoint}.ref"]

  # Strimzi is asked only for the brokers' address.
  - name: camel-k-kafka-with-brokers
    source: apache/camel-k pkg/util/bindings/strimzi.go
    when: { ./apiVersion: &strimzi ["kafka.strimzi.io/*"], ../properties.brokers: ["?*"] }
    role: skip
    <<: *endpoints

  # The operator uses the version that it was built with.
  - name: camel-k-kafka
    source: apache/camel-k pkg/util/bindings/strimzi.go
    when: { ./apiVersion: *strimzi }
    resolve: any-version
    case: strict
    <<: *endpoints

  - name: camel-k-endpoints
    source: apache/camel-k pkg/util/bindings/knative_ref.go, pkg/util/bindings/service_ref.go
    case: strict
    coreAliases: []
    <<: *endpoints

  # Only the name and the namespace are read.
  - name: camel-k-kit
    source: apache/camel-k pkg/controller/integration/initialize.go
    holders: ["camel.apache.org/{Integration,Pipe}"]
    paths: ["spec{,.integration}.integrationKit"]
    role: skip
