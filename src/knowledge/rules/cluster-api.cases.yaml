# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: cluster.x-k8s.io, kind: Cluster, versions: [v1beta1, v1beta2] }
  - { group: cluster.x-k8s.io, kind: ClusterClass, versions: [v1beta1, v1beta2] }
  - { group: cluster.x-k8s.io, kind: MachineDeployment, versions: [v1beta1, v1beta2] }
  - { group: cluster.x-k8s.io, kind: MachineHealthCheck, versions: [v1beta1, v1beta2] }
  - { group: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, versions: [v1beta1, v1beta2] }
  - { group: controlplane.cluster.x-k8s.io, kind: TalosControlPlane, versions: [v1alpha3] }
  - { group: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, versions: [v1beta1, v1beta2] }
  - { group: infrastructure.cluster.x-k8s.io, kind: BarnCluster, versions: [-v1alpha1, v1beta1], labels: { cluster.x-k8s.io/v1beta1: v1beta1 } }
  - { group: infrastructure.cluster.x-k8s.io, kind: BarnClusterTemplate, versions: [-v1alpha1, v1beta1], labels: { cluster.x-k8s.io/v1beta1: v1beta1 } }
  - { group: infrastructure.cluster.x-k8s.io, kind: BarnMachineTemplate, versions: [-v1alpha1, v1beta1], labels: { cluster.x-k8s.io/v1beta1: v1beta1 } }
  - { group: infrastructure.cluster.x-k8s.io, kind: ShedCluster, versions: [v1beta1] }
  - { group: infrastructure.cluster.x-k8s.io, kind: ShedClusterTemplate, versions: [v1beta1] }
  - { group: infrastructure.cluster.x-k8s.io, kind: ShedMachineTemplate, versions: [v1beta1] }
  - { group: infrastructure.cluster.x-k8s.io, kind: ShedRemediationTemplate, versions: [v1beta1] }

cases:
  - rule: cluster-api-provider-objects
    name: A provider whose CRD has no contract label
    verdict: deny
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      spec:
        infrastructureRef: { apiGroup: infrastructure.cluster.x-k8s.io, kind: ShedCluster, name: main }

  - rule: cluster-api-provider-objects
    name: A provider with the label
    verdict: silent
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      spec:
        infrastructureRef: { apiGroup: infrastructure.cluster.x-k8s.io, kind: BarnCluster, name: main }

  - rule: cluster-api-provider-objects
    name: An old version, which the label overrides
    verdict: warn
    object:
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: MachineDeployment
      spec:
        template:
          spec:
            infrastructureRef:
              apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
              kind: BarnMachineTemplate
              name: workers

  - rule: cluster-api-control-plane-machines
    name: A machine template without a contract label
    verdict: deny
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      spec:
        machineTemplate:
          spec:
            infrastructureRef: { apiGroup: infrastructure.cluster.x-k8s.io, kind: ShedMachineTemplate, name: main }

  - rule: cluster-api-control-plane-machines
    name: A machine template with the label
    verdict: silent
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      spec:
        machineTemplate:
          spec:
            infrastructureRef: { apiGroup: infrastructure.cluster.x-k8s.io, kind: BarnMachineTemplate, name: main }

  - rule: cluster-api-class-templates
    name: A template at a version that is no longer served
    verdict: deny
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      spec:
        infrastructure:
          templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: BarnClusterTemplate, name: main }

  - rule: cluster-api-class-templates
    name: A template without a contract label
    verdict: deny
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      spec:
        infrastructure:
          templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: ShedClusterTemplate, name: main }

  - rule: cluster-api-class-templates
    name: A served template with the label
    verdict: silent
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      spec:
        infrastructure:
          templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: BarnClusterTemplate, name: main }

  - rule: cluster-api-class-patches
    name: A patch for a version that is no longer served
    verdict: warn
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      spec:
        patches:
          - definitions:
              - selector: { apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: BarnClusterTemplate }

  - rule: cluster-api-class-patches
    name: A patch that leaves out the apiVersion
    verdict: warn
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      spec:
        patches: [{ definitions: [{ selector: { kind: BarnClusterTemplate } }] }]

  - rule: cluster-api-class-patches
    name: A patch for a served template
    verdict: silent
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      spec:
        patches:
          - definitions:
              - selector: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: BarnClusterTemplate }

  - rule: cluster-api-remediation
    name: A remediation at a version that is not served
    verdict: deny
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineHealthCheck
      spec:
        remediation:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
            kind: ShedRemediationTemplate
            name: reboot

  - rule: cluster-api-remediation
    name: A remediation needs no contract label
    verdict: silent
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineHealthCheck
      spec:
        remediation:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: ShedRemediationTemplate
            name: reboot

  - rule: cluster-api-topology-remediation
    name: A topology's remediation at a version that is not served
    verdict: warn
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      spec:
        topology:
          controlPlane:
            healthCheck:
              remediation:
                templateRef:
                  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
                  kind: ShedRemediationTemplate
                  name: reboot

  - rule: cluster-api-topology-remediation
    name: A topology's remediation that is served
    verdict: silent
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      spec:
        topology:
          controlPlane:
            healthCheck:
              remediation:
                templateRef:
                  apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
                  kind: ShedRemediationTemplate
                  name: reboot

  - rule: cluster-api-workload-cluster-data
    name: A variable that names an API of the new cluster
    verdict: silent
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      spec:
        topology: { variables: [{ value: { apiVersion: mills.example.org/v1, kind: Mill, name: main } }] }

  - rule: cluster-api-kubeadm-configuration
    name: Configuration for kubeadm with only a bare version
    verdict: silent
    object:
      apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KubeadmConfig
      spec: { clusterConfiguration: { apiVersion: v1beta3, kind: ClusterConfiguration } }

  - rule: cluster-api-kubeadm-configuration
    name: Configuration for kubeadm
    verdict: silent
    object:
      apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KubeadmConfig
      spec: { clusterConfiguration: { apiVersion: kubeadm.k8s.io/v1beta3, kind: ClusterConfiguration } }

  - rule: talos-machine-template
    name: An old version, which no label overrides for Talos
    verdict: deny
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
      kind: TalosControlPlane
      spec:
        infrastructureTemplate:
          apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
          kind: BarnMachineTemplate
          name: main

  - rule: talos-machine-template
    name: Talos needs no contract label
    verdict: silent
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
      kind: TalosControlPlane
      spec:
        infrastructureTemplate:
          apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
          kind: ShedMachineTemplate
          name: main

  - rule: talos-configuration
    name: A patch that names an API of the new cluster
    verdict: silent
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
      kind: TalosControlPlane
      spec:
        controlPlaneConfig:
          controlplane:
            configPatches: [{ value: { apiVersion: mills.example.org/v1, kind: Mill, name: main } }]
