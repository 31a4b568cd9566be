operator: MetalLB
upstream:
  repository: metallb/metallb
  crds: ["config/crd/bases/*.yaml"]
  setUp: ["internal/k8s/*.go", controller/main.go, speaker/main.go]
  setUpLines: 'SetupWithManager|\b(For|Owns|Watches\w*|IndexField)\(|&\w+\.\w+\{\}:|if cfg\.|WithFRRK8s'
  manifests: [config/manifests/metallb-frr.yaml, manifests/metallb.yaml]
  placeholders:
    metallb-controller: ["quay.io/metallb/controller:*"]
    metallb-speaker: ["quay.io/metallb/speaker:*"]
images:
  - name: metallb-controller
    repositories: [metallb/controller, bitnami/metallb-controller, bitnamilegacy/metallb-controller]
    tagSuffixes: ["-debian-*"]
    readUpTo: 0.16.1
    needs:
      - releases: 0.13.0 to 0.13.11
        source: v0.13.0 controller/main.go, internal/k8s/controllers/pool_controller.go
        unless: [{ flag: webhook-mode, is: [onlywebhook] }]
        apis: [metallb.io/v1beta1/AddressPool, metallb.io/v1beta1/Community, metallb.io/v1beta1/IPAddressPool]
      - releases: 0.13.12
        source: v0.13.12 internal/k8s/k8s.go
        apis: [metallb.io/v1beta1/AddressPool]
      # Since controller-runtime 0.16 the manager fails on any kind that its cache options name, watched or not.
      - releases: 0.13.12 to 0.16.1
        source: v0.13.12 internal/k8s/k8s.go, go.mod; v0.16.1 internal/k8s/k8s.go
        apis:
          - metallb.io/v1beta1/BFDProfile
          - metallb.io/v1beta1/BGPAdvertisement
          - metallb.io/v1beta1/BGPPeer
          - metallb.io/v1beta1/Community
          - metallb.io/v1beta1/IPAddressPool
          - metallb.io/v1beta1/L2Advertisement
          - metallb.io/v1beta2/BGPPeer
      - releases: 0.15.0 to 0.16.1
        source: v0.15.0 internal/k8s/k8s.go; v0.16.1 internal/k8s/k8s.go
        apis: [metallb.io/v1beta1/ServiceBGPStatus]
      - releases: 0.15.3 to 0.16.1
        source: v0.15.3 internal/k8s/k8s.go; v0.16.1 internal/k8s/k8s.go
        apis: [metallb.io/v1beta1/ConfigurationState]
    optional:
      - releases: 0.13.0 to 0.13.11
        source: v0.13.0 controller/main.go, internal/k8s/k8s.go
        kinds: [metallb.io/BFDProfile, metallb.io/BGPAdvertisement, metallb.io/BGPPeer, metallb.io/L2Advertisement]
        why: Only the speaker watches them.
      - releases: 0.14.0 to 0.14.2
        source: v0.14.0 internal/k8s/k8s.go
        kinds: [metallb.io/AddressPool]
        why: The CRD is still shipped, but nothing watches it.
      - releases: 0.14.4 to 0.16.1
        source: v0.14.4 internal/k8s/k8s.go; v0.16.1 internal/k8s/k8s.go
        kinds: [metallb.io/ServiceL2Status]
        why: Only the speaker watches it.
  # Init containers copy the helpers for FRR out of this image.
  - name: metallb-speaker
    repositories: [metallb/speaker, bitnami/metallb-speaker, bitnamilegacy/metallb-speaker]
    tagSuffixes: ["-debian-*"]
    readUpTo: 0.16.1
    unless: [{ word: [/cp-tool, cp, "cp *", "*frr-reloader.sh*", "*frr-metrics*"] }]
    needs:
      - releases: 0.13.0 to 0.13
        source: v0.13.0 internal/k8s/controllers/config_controller.go
        apis: [metallb.io/v1beta1/AddressPool]
      - releases: 0.13.0 to 0.16.1
        source: v0.13.0 internal/k8s/controllers/config_controller.go; v0.16.1 internal/k8s/k8s.go
        apis:
          - metallb.io/v1beta1/BFDProfile
          - metallb.io/v1beta1/BGPAdvertisement
          - metallb.io/v1beta1/Community
          - metallb.io/v1beta1/IPAddressPool
          - metallb.io/v1beta1/L2Advertisement
          - metallb.io/v1beta2/BGPPeer
      - releases: 0.13.12 to 0.16.1
        source: v0.13.12 internal/k8s/k8s.go, go.mod
        apis: [metallb.io/v1beta1/BGPPeer]
      - releases: 0.14.0 to 0.16.1
        source: v0.14.0 internal/k8s/k8s.go, speaker/main.go
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 0.14.0 to 0.16.1
        source: v0.14.0 speaker/main.go, internal/k8s/controllers/frrk8s_config_controller.go
        when: [{ env: METALLB_BGP_TYPE, is: [frr-k8s] }]
        apis: [frrk8s.metallb.io/v1beta1/FRRConfiguration]
      - releases: 0.14.4 to 0.14.5
        source: v0.14.5 internal/k8s/k8s.go, speaker/main.go
        when: [{ flag: enable-l2-service-status }]
        apis: [metallb.io/v1beta1/ServiceL2Status]
      - releases: 0.15.0 to 0.16.1
        source: v0.15.0 internal/k8s/k8s.go; v0.16.1 internal/k8s/k8s.go
        apis: [metallb.io/v1beta1/ServiceBGPStatus]
      - releases: 0.15.3 to 0.16.1
        source: v0.15.3 internal/k8s/k8s.go; v0.16.1 internal/k8s/k8s.go
        apis: [metallb.io/v1beta1/ConfigurationState]
    optional:
      - releases: 0.14.0 to 0.14.2
        source: v0.14.0 internal/k8s/k8s.go
        kinds: [metallb.io/AddressPool]
        why: The CRD is still shipped, but nothing watches it.
      - releases: 0.14.6 to 0.16.1
        source: v0.14.6 internal/k8s/k8s.go, internal/k8s/controllers/layer2_status_controller.go; v0.16.1 internal/k8s/k8s.go, internal/k8s/controllers/layer2_status_controller.go
        kinds: [metallb.io/ServiceL2Status]
        why: Its index fails before the controller is added, and the speaker only logs that.
