operator: Cluster API control plane provider for Talos
upstream:
  repository: siderolabs/cluster-api-control-plane-provider-talos
  crds: [config/crd/bases/*.yaml]
  setUp: [main.go, controllers/*.go]
  manifests: [config/default]
  placeholders: ["controller:latest"]
images:
  - name: talos-control-plane
    repositories:
      - siderolabs/cluster-api-control-plane-talos-controller
      - talos-systems/cluster-api-control-plane-talos-controller
    readUpTo: 0.5.12
    needs:
      # With a webhook port these releases run no controller.
      - releases: 0.1.1 to 0.2
        source: >-
          v0.1.1 main.go, controllers/taloscontrolplane_controller.go; v0.2.0 main.go,
          controllers/taloscontrolplane_controller.go
        unless: [{ flag: webhook-port, is: ["*"] }]
        apis:
          - cluster.x-k8s.io/v1alpha3/Cluster
          - cluster.x-k8s.io/v1alpha3/Machine
          - controlplane.cluster.x-k8s.io/v1alpha3/TalosControlPlane
      - releases: 0.3.0 to 0.5.12
        source: v0.3.0 controllers/taloscontrolplane_controller.go; v0.5.12 controllers/taloscontrolplane_controller.go
        apis: [controlplane.cluster.x-k8s.io/v1alpha3/TalosControlPlane]
      - releases: "0.3"
        source: v0.3.0 controllers/taloscontrolplane_controller.go; v0.3.1 controllers/taloscontrolplane_controller.go
        apis: [cluster.x-k8s.io/v1alpha4/Cluster, cluster.x-k8s.io/v1alpha4/Machine]
      - releases: 0.4.0 to 0.5.12
        source: v0.4.0 controllers/taloscontrolplane_controller.go; v0.5.12 controllers/taloscontrolplane_controller.go
        apis: [cluster.x-k8s.io/v1beta1/Cluster, cluster.x-k8s.io/v1beta1/Machine]
