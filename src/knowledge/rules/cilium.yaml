ecosystem: Cilium

rules:
  # v2alpha1 has a group and a kind here, but only the name is read.
  - name: cilium-bgp-peer-config
    source: cilium/cilium operator/pkg/bgpv2/cluster.go, pkg/bgpv1/manager/reconcilerv2/neighbor.go
    holders: ["cilium.io/{CiliumBGPClusterConfig,CiliumBGPNodeConfig}"]
    paths: ["spec.bgpInstances[].peers[].peerConfigRef"]
    role: skip
