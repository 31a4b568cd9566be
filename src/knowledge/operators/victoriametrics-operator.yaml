operator: VictoriaMetrics Operator
upstream:
  repository: VictoriaMetrics/operator
  crds: ["config/crd/bases/*.yaml", config/crd/overlay/crd.yaml, config/crd/overlay/crd.specless.yaml]
  setUp: [internal/manager/manager.go, "controllers/*_controller.go", "internal/controller/*_controller.go"]
  manifests: [config/manager/manager.yaml]
  placeholders: [manager, "manager:*"]
images:
  - name: victoriametrics-operator
    repositories: [victoriametrics/operator]
    tagSuffixes: ["-ubi", "-fips"]
    readUpTo: 0.74.1
    needs:
      - releases: 0.22.0 to 0.48.2
        source: v0.22.0 internal/manager/manager.go; v0.48.2 internal/manager/manager.go
        apis:
          - operator.victoriametrics.com/v1beta1/VMAgent
          - operator.victoriametrics.com/v1beta1/VMAlert
          - operator.victoriametrics.com/v1beta1/VMAlertmanager
          - operator.victoriametrics.com/v1beta1/VMAlertmanagerConfig
          - operator.victoriametrics.com/v1beta1/VMAuth
          - operator.victoriametrics.com/v1beta1/VMCluster
          - operator.victoriametrics.com/v1beta1/VMNodeScrape
          - operator.victoriametrics.com/v1beta1/VMPodScrape
          - operator.victoriametrics.com/v1beta1/VMProbe
          - operator.victoriametrics.com/v1beta1/VMRule
          - operator.victoriametrics.com/v1beta1/VMServiceScrape
          - operator.victoriametrics.com/v1beta1/VMSingle
          - operator.victoriametrics.com/v1beta1/VMStaticScrape
          - operator.victoriametrics.com/v1beta1/VMUser
      - releases: 0.22.0 to 0.28
        source: v0.22.0 controllers/vmagent_controller.go; v0.28.5 controllers/vmagent_controller.go
        apis: [policy/v1beta1/PodDisruptionBudget]
      - releases: 0.43.0 to 0.48.2
        source: v0.43.0 internal/manager/manager.go; v0.48.2 internal/manager/manager.go
        apis: [operator.victoriametrics.com/v1beta1/VMScrapeConfig]
      - releases: 0.47.0 to 0.48.2
        source: v0.47.0 internal/manager/manager.go; v0.48.2 internal/manager/manager.go
        apis: [operator.victoriametrics.com/v1beta1/VLogs]
      # These controllers depend on each other, so turning one off lifts the whole need.
      - releases: 0.48.3 to 0.74.1
        source: v0.48.3 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless:
          - { flag: controller.disableReconcileFor, is: ["*VMAgent*", "*VMAlert*", "*VMAuth*", "*VMCluster*", "*Scrape*", "*VMProbe*", "*VMRule*", "*VMSingle*", "*VMUser*"] }
        apis:
          - operator.victoriametrics.com/v1beta1/VMAgent
          - operator.victoriametrics.com/v1beta1/VMAlert
          - operator.victoriametrics.com/v1beta1/VMAlertmanager
          - operator.victoriametrics.com/v1beta1/VMAlertmanagerConfig
          - operator.victoriametrics.com/v1beta1/VMAuth
          - operator.victoriametrics.com/v1beta1/VMCluster
          - operator.victoriametrics.com/v1beta1/VMNodeScrape
          - operator.victoriametrics.com/v1beta1/VMPodScrape
          - operator.victoriametrics.com/v1beta1/VMProbe
          - operator.victoriametrics.com/v1beta1/VMRule
          - operator.victoriametrics.com/v1beta1/VMScrapeConfig
          - operator.victoriametrics.com/v1beta1/VMServiceScrape
          - operator.victoriametrics.com/v1beta1/VMSingle
          - operator.victoriametrics.com/v1beta1/VMStaticScrape
          - operator.victoriametrics.com/v1beta1/VMUser
      - releases: 0.48.3 to 0.74.1
        source: v0.48.3 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VLogs*"] }]
        apis: [operator.victoriametrics.com/v1beta1/VLogs]
      - releases: 0.59.0 to 0.74.1
        source: v0.59.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VLSingle*"] }]
        apis: [operator.victoriametrics.com/v1/VLSingle]
      # Up to 0.62 the flag takes the misspelt name.
      - releases: 0.59.0 to 0.74.1
        source: v0.59.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VLCluster*", "*VLCuster*"] }]
        apis: [operator.victoriametrics.com/v1/VLCluster]
      - releases: 0.60.0 to 0.74.1
        source: v0.60.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VMAnomaly*"] }]
        apis: [operator.victoriametrics.com/v1/VMAnomaly]
      - releases: 0.61.0 to 0.74.1
        source: v0.61.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VLAgent*"] }]
        apis: [operator.victoriametrics.com/v1/VLAgent]
      - releases: 0.63.0 to 0.74.1
        source: v0.63.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VTCluster*"] }]
        apis: [operator.victoriametrics.com/v1/VTCluster]
      - releases: 0.63.0 to 0.74.1
        source: v0.63.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VTSingle*"] }]
        apis: [operator.victoriametrics.com/v1/VTSingle]
      - releases: 0.68.0 to 0.74.1
        source: v0.68.0 internal/manager/manager.go, internal/controller/operator/vmdistributed_controller.go; v0.74.1 internal/manager/manager.go, internal/controller/operator/vmdistributed_controller.go
        unless:
          - { flag: controller.disableReconcileFor, is: ["*VMDistributed*", "*VMAgent*", "*VMAuth*", "*VMCluster*"] }
        apis: [operator.victoriametrics.com/v1alpha1/VMDistributed]
      - releases: 0.69.0 to 0.74.1
        source: v0.69.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VMAnomaly*"] }]
        apis: [operator.victoriametrics.com/v1/VMAnomalyConfig]
      - releases: 0.74.0 to 0.74.1
        source: v0.74.0 internal/manager/manager.go, internal/controller/operator/vldistributed_controller.go; v0.74.1 internal/manager/manager.go, internal/controller/operator/vldistributed_controller.go
        unless: [{ flag: controller.disableReconcileFor, is: ["*VLDistributed*", "*VLAgent*", "*VLCluster*"] }]
        apis: [operator.victoriametrics.com/v1alpha1/VLDistributed]
    optional:
      - releases: 0.22.0 to 0.74.1
        source: v0.22.0 internal/manager/manager.go; v0.74.1 internal/manager/manager.go
        kinds: ["monitoring.coreos.com/*"]
        why: It converts these objects where their CRDs exist, and starts without them.
