# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: cilium.io, kind: CiliumBGPClusterConfig, versions: [v2alpha1] }
  - { group: cilium.io, kind: CiliumBGPPeerConfig, versions: [v2alpha1] }
cases:
  - rule: cilium-bgp-peer-config
    name: A peer config with a kind that is never read
    verdict: silent
    object:
      apiVersion: cilium.io/v2alpha1
      kind: CiliumBGPClusterConfig
      spec: { bgpInstances: [{ peers: [{ peerConfigRef: { group: cilium.io, kind: BGPPeerConfig, name: tor } }] }] }
