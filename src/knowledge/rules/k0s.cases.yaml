# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: controlplane.cluster.x-k8s.io, kind: K0sControlPlane, versions: [v1beta2] }
  - { group: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, versions: [-v1beta1, v1beta2] }
cases:
  - rule: k0s-machine-template
    name: A template at a version that is not served
    verdict: deny
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: K0sControlPlane
      spec:
        machineTemplate:
          infrastructureRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AWSMachineTemplate, name: main }
  - rule: k0s-machine-template
    name: A served template, beside the configuration of k0s
    verdict: silent
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: K0sControlPlane
      spec:
        k0sConfigSpec: { k0s: { apiVersion: k0s.k0sproject.io/v1beta1, kind: ClusterConfig, metadata: { name: k0s } } }
        machineTemplate:
          infrastructureRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: main }
