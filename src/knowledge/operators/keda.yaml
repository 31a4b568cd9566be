operator: KEDA
upstream:
  repository: kedacore/keda
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, adapter/main.go, cmd/*/main.go, controllers/*.go]
  manifests: [config/default]
images:
  - name: keda
    repositories: [kedacore/keda]
    readUpTo: 2.20.2
    needs:
      - releases: 2.0.0 to 2.20.2
        source: v2.0.0 main.go; v2.20.2 cmd/operator/main.go
        apis: [keda.sh/v1alpha1/ScaledJob, keda.sh/v1alpha1/ScaledObject]
      - releases: 2.2.0 to 2.20.2
        source: v2.2.0 main.go; v2.20.2 cmd/operator/main.go
        apis: [keda.sh/v1alpha1/ClusterTriggerAuthentication, keda.sh/v1alpha1/TriggerAuthentication]
      - releases: 2.0.0 to 2.8
        source: v2.0.0 controllers/scaledobject_controller.go; v2.8.2 controllers/keda/scaledobject_controller.go
        apis: [autoscaling/v2beta2/HorizontalPodAutoscaler]
      - releases: 2.9.0 to 2.20.2
        source: v2.9.0 controllers/keda/scaledobject_controller.go; v2.20.2 controllers/keda/scaledobject_controller.go
        apis: [autoscaling/v2/HorizontalPodAutoscaler]
      - releases: 2.13.0 to 2.20.2
        source: v2.13.0 cmd/operator/main.go; v2.20.2 cmd/operator/main.go
        apis: [eventing.keda.sh/v1alpha1/CloudEventSource]
      - releases: 2.16.0 to 2.20.2
        source: v2.16.0 cmd/operator/main.go; v2.20.2 cmd/operator/main.go
        apis: [eventing.keda.sh/v1alpha1/ClusterCloudEventSource]
    optional:
      - releases: 2.0.0 to 2.1
        source: v2.0.0 main.go; v2.1.0 main.go
        kinds: [keda.sh/ClusterTriggerAuthentication, keda.sh/TriggerAuthentication]
        why: No controller watches these kinds yet.
  - name: keda-metrics-apiserver
    repositories: [kedacore/keda-metrics-apiserver]
    readUpTo: 2.20.2
    needs:
      - releases: 2.5.0 to 2.10
        source: >-
          v2.5.0 adapter/main.go, controllers/keda/metrics_adapter_controller.go; v2.10.1 cmd/adapter/main.go,
          controllers/keda/metrics_adapter_controller.go
        apis: [keda.sh/v1alpha1/ScaledObject]
