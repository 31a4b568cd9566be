operator: OpenTelemetry Operator
upstream:
  repository: open-telemetry/opentelemetry-operator
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, cmd/operator/*.go, controllers/*.go, internal/controllers/*.go]
  manifests: [config/default]
  placeholders: [controller, "controller:*"]
images:
  - name: opentelemetry-operator
    repositories: [opentelemetry-operator/opentelemetry-operator, otel/opentelemetry-operator]
    readUpTo: 0.158.0
    unless: [{ word: [webhook-server] }]
    configFlags: [config-file]
    needs:
      - releases: 0.41.1 to 0.98
        source: >-
          v0.41.1 controllers/opentelemetrycollector_controller.go; v0.98.0
          controllers/opentelemetrycollector_controller.go
        apis: [opentelemetry.io/v1alpha1/OpenTelemetryCollector]
      - releases: 0.99.0 to 0.124
        source: >-
          v0.99.0 controllers/opentelemetrycollector_controller.go; v0.124.0
          controllers/opentelemetrycollector_controller.go
        apis: [opentelemetry.io/v1beta1/OpenTelemetryCollector]
      - releases: 0.86.0 to 0.124
        source: >-
          v0.86.0 controllers/opentelemetrycollector_controller.go; v0.124.0
          controllers/opentelemetrycollector_controller.go
        apis: [autoscaling/v2/HorizontalPodAutoscaler, policy/v1/PodDisruptionBudget]
      # The program asks discovery for the collector kind, but exits if it is missing.
      - releases: 0.125.0 to 0.158.0
        source: >-
          v0.125.0 main.go, internal/controllers/opentelemetrycollector_controller.go; v0.158.0 main.go,
          cmd/operator/operator.go, internal/controllers/opentelemetrycollector_controller.go
        unless: [{ flag: ignore-missing-collector-crds }, { env: IGNORE_MISSING_COLLECTOR_CRDS }]
        apis:
          - opentelemetry.io/v1beta1/OpenTelemetryCollector
          - autoscaling/v2/HorizontalPodAutoscaler
          - policy/v1/PodDisruptionBudget
      # A task lists this kind at start-up, and its failure stops the manager.
      - releases: 0.41.1 to 0.151
        source: >-
          v0.41.1 main.go, pkg/instrumentation/upgrade/upgrade.go; v0.151.0 main.go,
          internal/instrumentation/upgrade/upgrade.go
        apis: [opentelemetry.io/v1alpha1/Instrumentation]
      # Only the config file can switch that task off.
      - releases: 0.152.0 to 0.158.0
        source: >-
          v0.152.0 main.go, internal/instrumentation/upgrade/upgrade.go; v0.158.0 main.go, cmd/operator/operator.go,
          internal/instrumentation/upgrade/upgrade.go
        unless: [{ flag: config-file, is: ["*"] }]
        apis: [opentelemetry.io/v1alpha1/Instrumentation]
      - releases: 0.88.0 to 0.127
        source: v0.88.0 main.go; v0.127.0 main.go
        apis: [opentelemetry.io/v1alpha1/OpAMPBridge]
      - releases: 0.113.0 to 0.117
        source: v0.113.0 main.go, pkg/featuregate/featuregate.go; v0.117.0 main.go, pkg/featuregate/featuregate.go
        when: [{ flag: feature-gates, is: ["*operator.collector.targetallocatorcr*"] }]
        unless: [{ flag: feature-gates, is: ["*-operator.collector.targetallocatorcr*"] }]
        apis: [opentelemetry.io/v1alpha1/TargetAllocator]
      # The collector's controller watches this kind, whatever discovery says of it.
      - releases: 0.127.0 to 0.137
        source: >-
          v0.127.0 internal/controllers/opentelemetrycollector_controller.go, pkg/featuregate/featuregate.go; v0.137.0
          internal/controllers/opentelemetrycollector_controller.go, pkg/featuregate/featuregate.go
        unless:
          - { flag: ignore-missing-collector-crds }
          - { env: IGNORE_MISSING_COLLECTOR_CRDS }
          - { flag: feature-gates, is: ["*-operator.collector.targetallocatorcr*"] }
        apis: [opentelemetry.io/v1alpha1/TargetAllocator]
      - releases: 0.138.0 to 0.158.0
        source: >-
          v0.138.0 internal/controllers/opentelemetrycollector_controller.go; v0.158.0
          internal/controllers/opentelemetrycollector_controller.go
        unless: [{ flag: ignore-missing-collector-crds }, { env: IGNORE_MISSING_COLLECTOR_CRDS }]
        apis: [opentelemetry.io/v1alpha1/TargetAllocator]
      - releases: 0.145.0 to 0.158.0
        source: >-
          v0.145.0 main.go, pkg/featuregate/featuregate.go; v0.158.0 main.go, cmd/operator/operator.go,
          pkg/featuregate/featuregate.go
        when: [{ flag: feature-gates, is: ["*operator.clusterobservability*"] }]
        unless: [{ flag: feature-gates, is: ["*-operator.clusterobservability*"] }]
        apis: [opentelemetry.io/v1alpha1/ClusterObservability]
      - releases: 0.82.0 to 0.96
        source: >-
          v0.82.0 controllers/opentelemetrycollector_controller.go, pkg/featuregate/featuregate.go; v0.96.0
          controllers/opentelemetrycollector_controller.go, pkg/featuregate/featuregate.go
        when: [{ flag: feature-gates, is: ["*operator.observability.prometheus*"] }]
        unless: [{ flag: feature-gates, is: ["*-operator.observability.prometheus*"] }]
        apis: [monitoring.coreos.com/v1/ServiceMonitor]
      - releases: 0.90.0 to 0.96
        source: >-
          v0.90.0 controllers/opentelemetrycollector_controller.go, pkg/featuregate/featuregate.go; v0.96.0
          controllers/opentelemetrycollector_controller.go, pkg/featuregate/featuregate.go
        when: [{ flag: feature-gates, is: ["*operator.observability.prometheus*"] }]
        unless: [{ flag: feature-gates, is: ["*-operator.observability.prometheus*"] }]
        apis: [monitoring.coreos.com/v1/PodMonitor]
      # This release has the gate on by default and does not ask discovery yet.
      - releases: 0.97.0
        source: v0.97.0 controllers/opentelemetrycollector_controller.go, pkg/featuregate/featuregate.go
        unless: [{ flag: feature-gates, is: ["*-operator.observability.prometheus*"] }]
        apis: [monitoring.coreos.com/v1/PodMonitor, monitoring.coreos.com/v1/ServiceMonitor]
    optional:
      - releases: 0.99.0 to 0.112
        source: v0.99.0 main.go; v0.112.0 main.go
        kinds: [opentelemetry.io/TargetAllocator]
        why: No controller for it is started.
      - releases: 0.118.0 to 0.126
        source: v0.118.0 main.go; v0.126.0 main.go
        kinds: [opentelemetry.io/TargetAllocator]
        why: It asks discovery first.
      - releases: 0.128.0 to 0.158.0
        source: v0.129.1 main.go; v0.158.0 main.go, cmd/operator/operator.go
        kinds: [opentelemetry.io/OpAMPBridge]
        why: It asks discovery first.
      - releases: 0.97.1 to 0.158.0
        source: >-
          v0.97.1 controllers/opentelemetrycollector_controller.go; v0.158.0
          internal/controllers/opentelemetrycollector_controller.go
        kinds: [monitoring.coreos.com/*]
        why: It asks discovery first.
