operator: Datadog Operator
upstream:
  repository: DataDog/datadog-operator
  crds: ["config/crd/bases/v1/*.yaml"]
  setUp:
    - main.go
    - cmd/main.go
    - controllers/setup.go
    - "controllers/*_controller.go"
    - internal/controller/setup.go
    - "internal/controller/*_controller.go"
  setUpLines: '\b(For|Owns|Watches\w*|IndexField)\(|if !options\.|"(\w+Enabled|support\w+)"'
  manifests: [config/default]
  placeholders: ["controller:latest", "gcr.io/datadoghq/operator:*"]
images:
  - name: datadog-operator
    repositories: [datadoghq/operator, datadog/operator]
    readUpTo: 1.29.0
    needs:
      - releases: 0.7.2 to 0.8
        source: v0.7.2 controllers/datadogagent_controller.go
        apis: [datadoghq.com/v1alpha1/DatadogAgent]
      - releases: 0.7.2 to 0.8
        source: v0.7.2 controllers/datadogagent_controller.go; v0.8.2 controllers/datadogagent_controller.go
        apis: [policy/v1beta1/PodDisruptionBudget]
      - releases: 1.11.0
        source: v1.11.0 internal/controller/datadogagent_controller.go
        unless: [{ flag: datadogAgentEnabled, is: ["false"] }]
        apis: [policy/v1/PodDisruptionBudget]
      - releases: 1.0.0 to 1.6
        source: v1.0.0 controllers/datadogagent_controller.go, main.go
        unless: [{ flag: datadogAgentEnabled, is: ["false"] }, { flag: v2APIEnabled, is: ["false"] }]
        apis: [datadoghq.com/v2alpha1/DatadogAgent]
      - releases: 1.0.0 to 1.6
        source: v1.0.0 controllers/datadogagent_controller.go, main.go
        when: [{ flag: v2APIEnabled, is: ["false"] }]
        unless: [{ flag: datadogAgentEnabled, is: ["false"] }]
        apis: [datadoghq.com/v1alpha1/DatadogAgent]
      - releases: 1.7.0 to 1.28
        source: v1.7.0 controllers/datadogagent_controller.go, main.go
        unless: [{ flag: datadogAgentEnabled, is: ["false"] }]
        apis: [datadoghq.com/v2alpha1/DatadogAgent]
      - releases: 1.16.0 to 1.21
        source: v1.16.0 internal/controller/datadogagent_controller.go, internal/controller/setup.go
        when: [{ flag: datadogAgentInternalEnabled }]
        apis: [datadoghq.com/v1alpha1/DatadogAgentInternal]
      - releases: 1.22.0 to 1.26
        source: v1.22.0 internal/controller/datadogagent_controller.go, internal/controller/setup.go
        unless: [{ flag: datadogAgentInternalEnabled, is: ["false"] }]
        apis: [datadoghq.com/v1alpha1/DatadogAgentInternal]
      - releases: 1.27.0 to 1.28
        source: v1.27.0 internal/controller/datadogagent_controller.go, internal/controller/setup.go
        unless: [{ flag: datadogAgentEnabled, is: ["false"] }]
        apis: [datadoghq.com/v1alpha1/DatadogAgentInternal]
      - releases: 1.29.0
        source: v1.29.0 internal/controller/datadogagent_controller.go, internal/controller/setup.go, cmd/main.go
        unless: [{ flag: datadogAgentEnabled, env: DD_AGENT_CONTROLLER_ENABLED, is: ["false"] }]
        apis: [datadoghq.com/v2alpha1/DatadogAgent, datadoghq.com/v1alpha1/DatadogAgentInternal]
      - releases: 0.7.2 to 1.28
        source: v0.7.2 controllers/setup.go
        when: [{ flag: datadogMonitorEnabled }]
        apis: [datadoghq.com/v1alpha1/DatadogMonitor]
      - releases: 1.29.0
        source: v1.29.0 internal/controller/setup.go, cmd/main.go
        when: [{ flag: datadogMonitorEnabled, env: DD_MONITOR_CONTROLLER_ENABLED }]
        apis: [datadoghq.com/v1alpha1/DatadogMonitor]
      # Without credentials it only logs that this controller did not start. Later releases name the kind in the cache
      # options, and so exit without it. The same holds for dashboards and generic resources.
      - releases: 1.3.0 to 1.7
        source: v1.3.0 controllers/setup.go
        when: [{ flag: datadogSLOEnabled }]
        confirmed: false
        apis: [datadoghq.com/v1alpha1/DatadogSLO]
      - releases: 1.8.0 to 1.28
        source: v1.8.0 pkg/config/config.go
        when: [{ flag: datadogSLOEnabled }]
        apis: [datadoghq.com/v1alpha1/DatadogSLO]
      - releases: 1.29.0
        source: v1.29.0 internal/controller/setup.go, cmd/main.go
        when: [{ flag: datadogSLOEnabled, env: DD_SLO_CONTROLLER_ENABLED }]
        apis: [datadoghq.com/v1alpha1/DatadogSLO]
      - releases: 1.5.0 to 1.28
        source: v1.5.0 controllers/setup.go
        when: [{ flag: datadogAgentProfileEnabled }]
        apis: [datadoghq.com/v1alpha1/DatadogAgentProfile]
      - releases: 1.29.0
        source: v1.29.0 internal/controller/setup.go, cmd/main.go
        when: [{ flag: datadogAgentProfileEnabled, env: DD_AGENT_PROFILE_CONTROLLER_ENABLED }]
        apis: [datadoghq.com/v1alpha1/DatadogAgentProfile]
      - releases: 1.9.0 to 1.12
        source: v1.9.0 internal/controller/setup.go
        when: [{ flag: datadogDashboardEnabled }]
        confirmed: false
        apis: [datadoghq.com/v1alpha1/DatadogDashboard]
      - releases: 1.13.0 to 1.28
        source: v1.13.0 pkg/config/config.go
        when: [{ flag: datadogDashboardEnabled }]
        apis: [datadoghq.com/v1alpha1/DatadogDashboard]
      - releases: 1.29.0
        source: v1.29.0 internal/controller/setup.go, cmd/main.go
        when: [{ flag: datadogDashboardEnabled, env: DD_DASHBOARD_CONTROLLER_ENABLED }]
        apis: [datadoghq.com/v1alpha1/DatadogDashboard]
      - releases: "1.12"
        source: v1.12.0 internal/controller/setup.go
        when: [{ flag: datadogGenericResourceEnabled }]
        confirmed: false
        apis: [datadoghq.com/v1alpha1/DatadogGenericResource]
      - releases: 1.13.0 to 1.28
        source: v1.13.0 pkg/config/config.go
        when: [{ flag: datadogGenericResourceEnabled }]
        apis: [datadoghq.com/v1alpha1/DatadogGenericResource]
      - releases: 1.29.0
        source: v1.29.0 internal/controller/setup.go, cmd/main.go
        when: [{ flag: datadogGenericResourceEnabled, env: DD_GENERIC_RESOURCE_CONTROLLER_ENABLED }]
        apis: [datadoghq.com/v1alpha1/DatadogGenericResource]
      - releases: 1.26.0 to 1.28
        source: v1.26.0 internal/controller/setup.go
        when: [{ flag: datadogCSIDriverEnabled }]
        apis: [datadoghq.com/v1alpha1/DatadogCSIDriver]
      - releases: 1.29.0
        source: v1.29.0 internal/controller/setup.go, cmd/main.go
        when: [{ flag: datadogCSIDriverEnabled, env: DD_CSI_DRIVER_CONTROLLER_ENABLED }]
        apis: [datadoghq.com/v1alpha1/DatadogCSIDriver]
    optional:
      - releases: 0.7.2 to 1.29.0
        source: v0.7.2 controllers/setup.go; v1.29.0 internal/controller/setup.go
        kinds:
          - datadoghq.com/DatadogInstrumentation
          - datadoghq.com/DatadogMetric
          - "datadoghq.com/DatadogPodAutoscaler*"
        why: The operator has no controller for them.
      - releases: 0.7.2 to 1.29.0
        source: v0.7.2 controllers/datadogagent_controller.go; v1.29.0 internal/controller/datadogagent_controller.go
        kinds: [datadoghq.com/ExtendedDaemonSet]
        why: It is from another project, and watched only with --supportExtendedDaemonset.
