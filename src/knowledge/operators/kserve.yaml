operator: KServe
upstream:
  repository: kserve/kserve
  crds: ["config/crd/serving*.yaml", "config/crd/full/*.yaml"]
  setUp: ["cmd/*/main.go", "pkg/controller/*controller.go"]
  manifests: [config/manager/manager.yaml]
  placeholders: ["ko://github.com/kserve/kserve/cmd/manager"]
images:
  - name: kserve-controller
    repositories: [kserve/kserve-controller]
    readUpTo: 0.20.0
    needs:
      - releases: 0.7.0 to 0.20.0
        source: v0.7.0 cmd/manager/main.go; v0.20.0 cmd/manager/main.go
        apis: [serving.kserve.io/v1alpha1/TrainedModel, serving.kserve.io/v1beta1/InferenceService]
      - releases: 0.9.0 to 0.20.0
        source: v0.9.0 cmd/manager/main.go; v0.20.0 cmd/manager/main.go
        apis: [serving.kserve.io/v1alpha1/InferenceGraph]
      - releases: 0.16.0 to 0.20.0
        source: v0.16.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go; v0.20.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go
        apis: [serving.kserve.io/v1alpha1/ServingRuntime]
      - releases: 0.16.0 to 0.18
        source: v0.16.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go; v0.18.1 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go
        apis: [serving.kserve.io/v1alpha1/ClusterServingRuntime]
    optional:
      - releases: 0.8.0 to 0.15
        source: v0.8.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go; v0.15.2 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go
        kinds: [serving.kserve.io/ClusterServingRuntime, serving.kserve.io/ServingRuntime]
        why: It reads these only when an inference service calls for one.
      - releases: 0.19.0 to 0.20.0
        source: v0.19.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go; v0.20.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go
        kinds: [serving.kserve.io/ClusterServingRuntime]
        why: It asks discovery first.
      - releases: 0.11.1 to 0.20.0
        source: v0.11.1 cmd/manager/main.go; v0.20.0 cmd/manager/main.go
        kinds: [serving.kserve.io/ClusterStorageContainer]
        why: It reads these only when an inference service calls for one.
      - releases: 0.14.0 to 0.20.0
        source: v0.14.0 cmd/manager/main.go; v0.20.0 cmd/manager/main.go
        kinds: ["serving.kserve.io/*LocalModel*", "serving.kserve.io/LLMInferenceService*"]
        why: Their controllers are other programs.
      - releases: 0.7.0 to 0.12
        source: v0.7.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go; v0.12.1 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go
        kinds: [networking.istio.io/VirtualService, serving.knative.dev/Service]
        why: The deployment mode in its ConfigMap decides whether it watches them.
      - releases: 0.13.0 to 0.20.0
        source: v0.13.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go; v0.20.0 cmd/manager/main.go, pkg/controller/v1beta1/inferenceservice/controller.go
        kinds:
          - networking.istio.io/VirtualService
          - serving.knative.dev/Service
          - keda.sh/ScaledObject
          - opentelemetry.io/OpenTelemetryCollector
        why: It asks discovery first.
