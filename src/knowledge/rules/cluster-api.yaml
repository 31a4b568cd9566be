ecosystem: Cluster API

rules:
  # v1beta2 writes apiGroup where v1beta1 wrote apiVersion.
  - name: cluster-api-provider-objects
    source: kubernetes-sigs/cluster-api internal/contract/version.go, controllers/external/util.go
    holders: ["cluster.x-k8s.io/{Cluster,Machine,MachineSet,MachineDeployment,MachinePool}"]
    paths:
      - spec.controlPlaneRef
      - "{spec,spec.template.spec}.{infrastructureRef,bootstrap.configRef}"
    <<: &by-contract
      fields: { apiVersion: apiVersion, group: apiGroup, kind: kind }
      resolve: contract
      case: mapper
      # The installed release decides which labels count, whatever the holder's own version.
      contract: &contract
        - ifServed: cluster.x-k8s.io/v1beta2
          labels: [cluster.x-k8s.io/v1beta2, cluster.x-k8s.io/v1beta1]
        - ifServed: cluster.x-k8s.io/v1beta1
          labels: [cluster.x-k8s.io/v1beta1]
        - ifServed: cluster.x-k8s.io/v1alpha4
          labels: [cluster.x-k8s.io/v1alpha4]
        - ifServed: cluster.x-k8s.io/v1alpha3
          labels: [cluster.x-k8s.io/v1alpha3]

  - name: cluster-api-control-plane-machines
    source: kubernetes-sigs/cluster-api controlplane/kubeadm/reconcilers/kubeadmcontrolplane/
    holders: [controlplane.cluster.x-k8s.io/KubeadmControlPlane]
    paths: ["spec.{machineTemplate,machineTemplate.spec}.infrastructureRef", spec.infrastructureTemplate]
    <<: *by-contract

  - name: cluster-api-class-templates
    source: kubernetes-sigs/cluster-api core/reconcilers/clusterclass/clusterclass_controller.go
    holders: [cluster.x-k8s.io/ClusterClass]
    paths:
      - "spec.{infrastructure,controlPlane,controlPlane.machineInfrastructure}.{ref,templateRef}"
      - "spec.workers.{machineDeployments,machinePools}[].template.{bootstrap,infrastructure}.ref"
      - "spec.workers.{machineDeployments,machinePools}[].{bootstrap,infrastructure}.templateRef"
    case: mapper
    contract: *contract

  - name: cluster-api-class-patches
    source: kubernetes-sigs/cluster-api core/reconcilers/topology/cluster/patches/inline/json_patch_generator.go
    holders: [cluster.x-k8s.io/ClusterClass]
    paths: ["spec.patches[].definitions[].selector"]
    role: selector
    case: strict

  - name: cluster-api-remediation
    source: kubernetes-sigs/cluster-api core/reconcilers/machinehealthcheck/machinehealthcheck_controller.go
    holders: [cluster.x-k8s.io/MachineHealthCheck]
    paths: [spec.remediationTemplate, spec.remediation.templateRef]
    case: mapper

  # That these are copied into a MachineHealthCheck unchanged has not been seen in the source.
  - name: cluster-api-topology-remediation
    source: kubernetes-sigs/cluster-api api/core/v1beta2/cluster_types.go, api/core/v1beta2/clusterclass_types.go
    holders: ["cluster.x-k8s.io/{Cluster,ClusterClass}"]
    paths:
      - "{spec,spec.topology}.{controlPlane,workers.machineDeployments[]}.{machineHealthCheck.remediationTemplate,healthCheck.remediation.templateRef}"
    warnOnly: true

  # These describe the cluster that is being made.
  - name: cluster-api-workload-cluster-data
    source: kubernetes-sigs/cluster-api api/core/v1beta2/cluster_types.go
    holders: ["cluster.x-k8s.io/{Cluster,ClusterClass}"]
    paths: ["spec.{variables,topology.variables}", "spec.patches[].definitions[].jsonPatches"]
    role: skip

  - name: cluster-api-kubeadm-configuration
    source: kubernetes-sigs/cluster-api api/bootstrap/kubeadm/v1beta1/
    holders:
      - "bootstrap.cluster.x-k8s.io/KubeadmConfig{,Template}"
      - "controlplane.cluster.x-k8s.io/KubeadmControlPlane{,Template}"
    paths: ["{spec,spec.template.spec}{,.kubeadmConfigSpec}.{cluster,init,join}Configuration"]
    role: skip

  - name: talos-machine-template
    source: siderolabs/cluster-api-control-plane-provider-talos controllers/taloscontrolplane_controller.go
    holders: [controlplane.cluster.x-k8s.io/TalosControlPlane]
    paths: [spec.infrastructureTemplate]
    case: mapper

  - name: talos-configuration
    source: siderolabs/cluster-api-control-plane-provider-talos api/v1alpha3/taloscontrolplane_types.go
    holders: [controlplane.cluster.x-k8s.io/TalosControlPlane]
    paths: [spec.controlPlaneConfig]
    role: remote
