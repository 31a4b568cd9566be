operator: NVIDIA GPU Operator
upstream:
  repository: NVIDIA/gpu-operator
  crds: ["config/crd/bases/*.yaml"]
  setUp: [main.go, cmd/gpu-operator/main.go, "controllers/*_controller.go"]
  manifests: [deployments/gpu-operator]
images:
  # The validators on the nodes run from this image too.
  - name: nvidia-gpu-operator
    repositories: [nvidia/gpu-operator]
    readUpTo: 26.7.0
    when: [{ word: [gpu-operator, "*/gpu-operator"] }]
    needs:
      - releases: 1.9.0 to 26.7.0
        source: v1.9.0 main.go, controllers/clusterpolicy_controller.go; v26.7.0 cmd/gpu-operator/main.go, controllers/clusterpolicy_controller.go
        apis: [nvidia.com/v1/ClusterPolicy]
      - releases: 23.9.0 to 26.7.0
        source: v23.9.0 main.go, controllers/nvidiadriver_controller.go; v26.7.0 cmd/gpu-operator/main.go, controllers/nvidiadriver_controller.go
        apis: [nvidia.com/v1alpha1/NVIDIADriver]
      - releases: 26.7.0
        source: v26.7.0 cmd/gpu-operator/main.go, controllers/gpucluster_controller.go
        apis: [nvidia.com/v1alpha1/GPUCluster]
