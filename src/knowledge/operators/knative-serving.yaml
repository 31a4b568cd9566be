operator: Knative Serving
upstream:
  repository: knative/serving
  tags: 'knative-v(\d+)\.(\d+)\.(\d+)'
  crds:
    - "config/core/300-resources/*.yaml"
    - "vendor/knative.dev/networking/config/*.yaml"
    - "vendor/knative.dev/caching/config/*.yaml"
  setUp: ["cmd/*/main.go", "pkg/reconciler/*controller.go"]
  # The folders core and hpa-autoscaling.
  manifests: ["config/[ch]*/*.yaml"]
  placeholders:
    knative-serving-controller: ["ko://knative.dev/serving/cmd/controller"]
    knative-serving-activator: ["ko://knative.dev/serving/cmd/activator"]
    knative-serving-autoscaler: ["ko://knative.dev/serving/cmd/autoscaler"]
    knative-serving-autoscaler-hpa: ["ko://knative.dev/serving/cmd/autoscaler-hpa"]
    knative-serving-domain-mapping: ["ko://knative.dev/serving/cmd/domain-mapping"]
images:
  # Each program waits for the informer of every kind whose injection package it imports, directly or not.
  - name: knative-serving-controller
    repositories: [knative.dev/serving/cmd/controller]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.23.0
    needs:
      - releases: 1.1.0 to 1.23.0
        source: knative-v1.1.0 cmd/controller/main.go; knative-v1.23.0 cmd/controller/main.go
        apis:
          - autoscaling.internal.knative.dev/v1alpha1/PodAutoscaler
          - caching.internal.knative.dev/v1alpha1/Image
          - networking.internal.knative.dev/v1alpha1/Certificate
          - networking.internal.knative.dev/v1alpha1/Ingress
          - networking.internal.knative.dev/v1alpha1/ServerlessService
          - serving.knative.dev/v1/Configuration
          - serving.knative.dev/v1/Revision
          - serving.knative.dev/v1/Route
          - serving.knative.dev/v1/Service
      - releases: 1.11.0 to 1.23.0
        source: knative-v1.11.0 cmd/controller/main.go; knative-v1.23.0 cmd/controller/main.go
        apis: [networking.internal.knative.dev/v1alpha1/ClusterDomainClaim]
      - releases: 1.11.0 to 1.11
        source: knative-v1.11.0 cmd/controller/main.go; knative-v1.11.6 cmd/controller/main.go
        apis: [serving.knative.dev/v1alpha1/DomainMapping]
      - releases: 1.12.0 to 1.23.0
        source: knative-v1.12.0 cmd/controller/main.go; knative-v1.23.0 cmd/controller/main.go
        apis: [serving.knative.dev/v1beta1/DomainMapping]
    optional:
      - releases: 1.1.0 to 1.13
        source: knative-v1.1.0 cmd/controller/main.go; knative-v1.13.2 cmd/controller/main.go
        kinds: [networking.internal.knative.dev/Domain, networking.internal.knative.dev/Realm]
        why: Nothing watches them.
      - releases: 1.15.0 to 1.23.0
        source: knative-v1.15.0 cmd/controller/main.go; knative-v1.23.0 cmd/controller/main.go
        kinds: ["cert-manager.io/*", "acme.cert-manager.io/*"]
        why: It watches these only if its network ConfigMap turns TLS on.
  - name: knative-serving-activator
    repositories: [knative.dev/serving/cmd/activator]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.23.0
    needs:
      - releases: 1.1.0 to 1.23.0
        source: knative-v1.1.0 cmd/activator/main.go; knative-v1.23.0 cmd/activator/main.go
        apis: [serving.knative.dev/v1/Revision]
  - name: knative-serving-autoscaler
    repositories: [knative.dev/serving/cmd/autoscaler]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.23.0
    needs:
      - releases: 1.1.0 to 1.23.0
        source: knative-v1.1.0 cmd/autoscaler/main.go; knative-v1.23.0 cmd/autoscaler/main.go
        apis:
          - autoscaling.internal.knative.dev/v1alpha1/Metric
          - autoscaling.internal.knative.dev/v1alpha1/PodAutoscaler
          - networking.internal.knative.dev/v1alpha1/ServerlessService
  - name: knative-serving-autoscaler-hpa
    repositories: [knative.dev/serving/cmd/autoscaler-hpa]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.23.0
    needs:
      - releases: 1.1.0 to 1.23.0
        source: knative-v1.1.0 pkg/reconciler/autoscaling/hpa/controller.go; knative-v1.23.0 pkg/reconciler/autoscaling/hpa/controller.go
        apis:
          - autoscaling.internal.knative.dev/v1alpha1/Metric
          - autoscaling.internal.knative.dev/v1alpha1/PodAutoscaler
          - networking.internal.knative.dev/v1alpha1/ServerlessService
      - releases: 1.1.0 to 1.7
        source: knative-v1.1.0 pkg/reconciler/autoscaling/hpa/controller.go; knative-v1.7.4 pkg/reconciler/autoscaling/hpa/controller.go
        apis: [autoscaling/v2beta2/HorizontalPodAutoscaler]
      - releases: 1.8.0 to 1.23.0
        source: knative-v1.8.0 pkg/reconciler/autoscaling/hpa/controller.go; knative-v1.23.0 pkg/reconciler/autoscaling/hpa/controller.go
        apis: [autoscaling/v2/HorizontalPodAutoscaler]
  - name: knative-serving-domain-mapping
    repositories: [knative.dev/serving/cmd/domain-mapping]
    versionLabel: app.kubernetes.io/version
    readUpTo: 1.23.0
    needs:
      - releases: 1.1.0 to 1.10
        source: knative-v1.1.0 cmd/domain-mapping/main.go; knative-v1.10.6 cmd/domain-mapping/main.go
        apis:
          - networking.internal.knative.dev/v1alpha1/Certificate
          - networking.internal.knative.dev/v1alpha1/ClusterDomainClaim
          - networking.internal.knative.dev/v1alpha1/Ingress
          - serving.knative.dev/v1alpha1/DomainMapping
