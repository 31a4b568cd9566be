operator: Logging Operator
upstream:
  repository: kube-logging/logging-operator
  crds: ["config/crd/bases/*.yaml"]
  setUp: [main.go, "controllers/*.go"]
  manifests: [charts/logging-operator, config/manager/manager.yaml]
  placeholders: ["controller:latest", "controller:local"]
images:
  - name: logging-operator
    repositories:
      - banzaicloud/logging-operator
      - kube-logging/logging-operator
      - rancher/mirrored-kube-logging-logging-operator
    readUpTo: 6.7.0
    needs:
      - releases: 3.16.0 to 6.7.0
        source: 3.16.0 main.go, controllers/logging_controller.go; 6.7.0 main.go, controllers/logging/logging_controller.go
        apis:
          - logging.banzaicloud.io/v1beta1/ClusterFlow
          - logging.banzaicloud.io/v1beta1/ClusterOutput
          - logging.banzaicloud.io/v1beta1/Flow
          - logging.banzaicloud.io/v1beta1/Logging
          - logging.banzaicloud.io/v1beta1/Output
      - releases: 3.17.0 to 6.7.0
        source: 3.17.0 main.go; 6.7.0 main.go
        apis:
          - logging-extensions.banzaicloud.io/v1alpha1/EventTailer
          - logging-extensions.banzaicloud.io/v1alpha1/HostTailer
      - releases: 4.0.0 to 6.7.0
        source: 4.0.0 main.go, controllers/logging/logging_controller.go; 6.7.0 main.go, controllers/logging/logging_controller.go
        apis:
          - logging.banzaicloud.io/v1beta1/SyslogNGClusterFlow
          - logging.banzaicloud.io/v1beta1/SyslogNGClusterOutput
          - logging.banzaicloud.io/v1beta1/SyslogNGFlow
          - logging.banzaicloud.io/v1beta1/SyslogNGOutput
      - releases: 4.1.0 to 5.4
        source: 4.1.0 main.go, controllers/logging/logging_controller.go; 5.4.0 main.go, controllers/logging/logging_controller.go
        when: [{ env: ENABLE_NODEAGENT_CRD, is: ["1", "true"] }]
        apis: [logging.banzaicloud.io/v1beta1/NodeAgent]
      - releases: 4.2.0 to 6.7.0
        source: 4.2.0 main.go, controllers/logging/logging_controller.go; 6.7.0 main.go, controllers/logging/logging_controller.go
        apis: [logging.banzaicloud.io/v1beta1/FluentbitAgent]
      - releases: 4.4.0 to 6.7.0
        source: 4.4.0 main.go; 6.7.0 main.go
        apis: [logging.banzaicloud.io/v1beta1/LoggingRoute]
      - releases: 4.5.0 to 6.7.0
        source: 4.5.0 main.go, controllers/logging/logging_controller.go; 6.7.0 main.go, controllers/logging/logging_controller.go
        apis: [logging.banzaicloud.io/v1beta1/FluentdConfig, logging.banzaicloud.io/v1beta1/SyslogNGConfig]
      - releases: 5.4.0 to 6.7.0
        source: 5.4.0 main.go; 6.7.0 main.go
        apis: [logging.banzaicloud.io/v1beta1/AxoSyslog]
    optional:
      - releases: 5.0.0 to 6.7.0
        source: 5.0.0 main.go; 6.7.0 main.go
        kinds: ["telemetry.kube-logging.dev/*"]
        why: It uses these only with the flag enable-telemetry-controller-route.
