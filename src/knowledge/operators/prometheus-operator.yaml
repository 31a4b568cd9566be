operator: Prometheus Operator
upstream:
  repository: prometheus-operator/prometheus-operator
  crds: [example/prometheus-operator-crd/*.yaml]
  setUp:
    - cmd/operator/main.go
    - pkg/alertmanager/operator.go
    - pkg/prometheus/operator.go
    - pkg/prometheus/*/operator.go
    - pkg/thanos/operator.go
  setUpLines: '[cC]heckPrerequisites\(|controller\.New\(|WithResource\(|Infs\},$|^if \w+Supported'
  manifests: [example/rbac/prometheus-operator/prometheus-operator-deployment.yaml]
images:
  - name: prometheus-operator
    repositories:
      - prometheus-operator/prometheus-operator
      - rancher/mirrored-prometheus-operator-prometheus-operator
      - bitnami/prometheus-operator
      - bitnamilegacy/prometheus-operator
    tagSuffixes: ["-debian-*"]
    readUpTo: 0.93.0
    # A repackaged image may also run as the config reloader beside Prometheus.
    unless: [{ word: ["/bin/prometheus-config-reloader"] }]
    needs:
      # Each controller waits ten minutes for all its caches, and then the program exits.
      - releases: 0.53.1 to 0.72
        source: >-
          v0.53.1 cmd/operator/main.go, pkg/alertmanager/operator.go, pkg/thanos/operator.go; v0.72.0
          cmd/operator/main.go, pkg/prometheus/server/operator.go, pkg/alertmanager/operator.go, pkg/thanos/operator.go
        apis:
          - monitoring.coreos.com/v1/Alertmanager
          - monitoring.coreos.com/v1/PodMonitor
          - monitoring.coreos.com/v1/Probe
          - monitoring.coreos.com/v1/Prometheus
          - monitoring.coreos.com/v1/PrometheusRule
          - monitoring.coreos.com/v1/ServiceMonitor
          - monitoring.coreos.com/v1/ThanosRuler
          - monitoring.coreos.com/v1alpha1/AlertmanagerConfig
      - releases: "0.64"
        source: >-
          v0.64.0 cmd/operator/main.go, pkg/prometheus/agent/operator.go; v0.64.1 cmd/operator/main.go,
          pkg/prometheus/agent/operator.go
        apis: [monitoring.coreos.com/v1alpha1/PrometheusAgent]
    optional:
      - releases: 0.65.0 to 0.72
        source: v0.65.0 cmd/operator/main.go; v0.72.0 cmd/operator/main.go
        kinds: [monitoring.coreos.com/PrometheusAgent, monitoring.coreos.com/ScrapeConfig]
        why: It asks discovery first.
      - releases: 0.73.0 to 0.93.0
        source: v0.73.0 cmd/operator/main.go; v0.93.0 cmd/operator/main.go
        kinds: [monitoring.coreos.com/*]
        why: It starts each controller only if discovery lists the main kind of that controller.
