ecosystem: k0s

# The configuration files of k0s and k0sctl. k0smotron holds the first inline, for the cluster that it makes.
lookAlikes: ["k0s.k0sproject.io/ClusterConfig", "k0sctl.k0sproject.io/*"]

rules:
  # Unlike kubeadm's control plane, this one uses the version that is written.
  - name: k0s-machine-template
    source: k0sproject/k0smotron internal/controller/controlplane/util.go
    holders: [controlplane.cluster.x-k8s.io/K0sControlPlane]
    paths: [spec.machineTemplate.infrastructureRef]
    when: { ./apiVersion: ["?*"] }
    case: mapper
