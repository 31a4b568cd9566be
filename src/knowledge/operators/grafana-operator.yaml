operator: Grafana Operator
upstream:
  repository: grafana/grafana-operator
  crds: ["config/crd/bases/*.yaml"]
  setUp: [main.go, "controllers/*.go"]
  manifests: [deploy/helm/grafana-operator, config/default]
  placeholders: ["*/grafana-operator:*", "controller:latest"]
images:
  - name: grafana-operator
    repositories:
      - grafana/grafana-operator
      - grafana-operator/grafana-operator
      - bitnami/grafana-operator
      - bitnamilegacy/grafana-operator
    tagSuffixes: ["-debian-*"]
    readUpTo: 5.24.0
    needs:
      - releases: 4.1.1 to 4.10
        source: v4.1.1 main.go; v4.10.1 main.go
        apis:
          - integreatly.org/v1alpha1/Grafana
          - integreatly.org/v1alpha1/GrafanaDashboard
          - integreatly.org/v1alpha1/GrafanaDataSource
          - integreatly.org/v1alpha1/GrafanaNotificationChannel
      - releases: 4.7.0 to 4.10
        source: v4.7.0 main.go
        apis: [integreatly.org/v1alpha1/GrafanaFolder]
      - releases: 5.0.0 to 5.24.0
        source: v5.0.0 main.go; v5.24.0 main.go
        apis:
          - grafana.integreatly.org/v1beta1/Grafana
          - grafana.integreatly.org/v1beta1/GrafanaDashboard
          - grafana.integreatly.org/v1beta1/GrafanaDatasource
          - grafana.integreatly.org/v1beta1/GrafanaFolder
      - releases: 5.7.0 to 5.24.0
        source: v5.7.0 main.go
        apis: [grafana.integreatly.org/v1beta1/GrafanaAlertRuleGroup]
      - releases: 5.9.0 to 5.24.0
        source: v5.9.0 main.go
        apis: [grafana.integreatly.org/v1beta1/GrafanaContactPoint]
      - releases: 5.12.0 to 5.24.0
        source: v5.12.0 main.go
        apis: [grafana.integreatly.org/v1beta1/GrafanaNotificationPolicy]
      - releases: 5.16.0 to 5.24.0
        source: v5.16.0 main.go
        apis: [grafana.integreatly.org/v1beta1/GrafanaNotificationTemplate]
      - releases: 5.17.0 to 5.24.0
        source: v5.17.0 main.go, controllers/notificationpolicy_controller.go
        apis:
          - grafana.integreatly.org/v1beta1/GrafanaLibraryPanel
          - grafana.integreatly.org/v1beta1/GrafanaMuteTiming
          - grafana.integreatly.org/v1beta1/GrafanaNotificationPolicyRoute
      - releases: 5.20.0 to 5.24.0
        source: v5.20.0 main.go
        apis: [grafana.integreatly.org/v1beta1/GrafanaServiceAccount]
      - releases: 5.21.0 to 5.24.0
        source: v5.21.0 controllers/grafana_controller.go
        apis: [networking.k8s.io/v1/Ingress]
      - releases: 5.22.0 to 5.24.0
        source: v5.22.0 main.go
        apis: [grafana.integreatly.org/v1beta1/GrafanaManifest]
    optional:
      - releases: 5.0.0 to 5.24.0
        source: v5.0.0 main.go; v5.24.0 main.go, controllers/grafana_controller.go
        kinds: [route.openshift.io/Route, gateway.networking.k8s.io/HTTPRoute]
        why: It asks discovery first.
