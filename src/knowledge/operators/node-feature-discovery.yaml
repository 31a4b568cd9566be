operator: Node Feature Discovery
upstream:
  repository: kubernetes-sigs/node-feature-discovery
  crds: ["deployment/base/nfd-crds/*crd*.yaml"]
  setUp:
    - cmd/nfd-master/main.go
    - pkg/nfd-master/nfd-api-controller.go
    - pkg/nfd-master/nfd-master.go
    - "pkg/features/*.go"
  manifests: [deployment/helm/node-feature-discovery]
images:
  # The worker, the garbage collector and the topology updater run from this image too.
  - name: nfd-master
    repositories: [nfd/node-feature-discovery]
    tagSuffixes: ["-full", "-minimal"]
    readUpTo: 0.19.0
    when: [{ word: [nfd-master, "*/nfd-master"] }]
    unless: [{ flag: prune }]
    needs:
      - releases: 0.16.1 to 0.16
        source: v0.16.1 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go; v0.16.9 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go
        unless: [{ flag: crd-controller, is: ["false"] }, { flag: featurerules-controller, is: ["false"] }]
        apis: [nfd.k8s-sigs.io/v1alpha1/NodeFeatureRule]
      - releases: 0.16.1 to 0.16
        source: v0.16.1 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go; v0.16.9 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go
        unless:
          - { flag: crd-controller, is: ["false"] }
          - { flag: featurerules-controller, is: ["false"] }
          - { flag: enable-nodefeature-api, is: ["false"] }
          - { flag: feature-gates, is: ["*NodeFeatureAPI=false*"] }
        apis: [nfd.k8s-sigs.io/v1alpha1/NodeFeature]
      - releases: 0.17.0 to 0.19.0
        source: v0.17.0 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go; v0.19.0 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go
        apis: [nfd.k8s-sigs.io/v1alpha1/NodeFeature, nfd.k8s-sigs.io/v1alpha1/NodeFeatureRule]
      # Here and in 0.17.0 to 0.17.2 the informer ignores its feature gate.
      - releases: 0.16.1 to 0.16.7
        source: v0.16.1 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go; v0.16.7 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go
        unless: [{ flag: crd-controller, is: ["false"] }, { flag: featurerules-controller, is: ["false"] }]
        apis: [nfd.k8s-sigs.io/v1alpha1/NodeFeatureGroup]
      - releases: 0.16.8 to 0.16
        source: v0.16.8 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go; v0.16.9 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go
        when: [{ flag: feature-gates, is: ["*NodeFeatureGroupAPI=true*"] }]
        unless: [{ flag: crd-controller, is: ["false"] }, { flag: featurerules-controller, is: ["false"] }]
        apis: [nfd.k8s-sigs.io/v1alpha1/NodeFeatureGroup]
      - releases: 0.17.0 to 0.17.2
        source: v0.17.0 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go; v0.17.2 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go
        apis: [nfd.k8s-sigs.io/v1alpha1/NodeFeatureGroup]
      - releases: 0.17.3 to 0.19.0
        source: v0.17.3 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go; v0.19.0 pkg/nfd-master/nfd-master.go, pkg/nfd-master/nfd-api-controller.go
        when: [{ flag: feature-gates, is: ["*NodeFeatureGroupAPI=true*"] }]
        apis: [nfd.k8s-sigs.io/v1alpha1/NodeFeatureGroup]
    optional:
      - releases: 0.10.0 to 0.16.0
        source: v0.10.0 pkg/nfd-master/nfd-master.go; v0.16.0 pkg/nfd-master/nfd-master.go
        kinds: ["nfd.k8s-sigs.io/*"]
        why: Start-up does not wait for its informers.
