# Kyverno's reports server can serve the report kinds in place of their CRDs.
operator: Kyverno
upstream:
  repository: kyverno/kyverno
  crds: ["config/crds/*.yaml", "definitions/crds/*.yaml"]
  setUp:
    - "cmd/kyverno/*.go"
    - "cmd/*-controller/*.go"
    - "cmd/internal/*.go"
    - "pkg/cel/*provider.go"
    - pkg/utils/kube/crd.go
    - pkg/utils/util.go
  setUpLines: '(Kyverno|Policies|Wgpolicyk8s)\(\)\.V\w+\(\)\.\w+\(\)|\b(For|Watches)\(|CRDsInstalled|"[a-z.]+\.(kyverno|wgpolicyk8s|openreports)\.io"'
  manifests: [charts/kyverno]
  placeholders:
    kyverno-admission-controller: ["*/kyverno/kyverno:*"]
    kyverno-background-controller: ["*/kyverno/background-controller:*"]
    kyverno-cleanup-controller: ["*/kyverno/cleanup-controller:*"]
    kyverno-reports-controller: ["*/kyverno/reports-controller:*"]
images:
  - name: kyverno-admission-controller
    repositories: [kyverno/kyverno]
    readUpTo: 1.19.0
    needs:
      - releases: 1.5.2 to 1.11
        source: v1.5.2 cmd/kyverno/main.go, pkg/utils/util.go
        apis: [wgpolicyk8s.io/v1alpha2/ClusterPolicyReport, wgpolicyk8s.io/v1alpha2/PolicyReport]
      - releases: 1.5.2 to 1.7
        source: v1.5.2 cmd/kyverno/main.go, pkg/utils/util.go
        apis: [kyverno.io/v1alpha2/ClusterReportChangeRequest, kyverno.io/v1alpha2/ReportChangeRequest]
      - releases: 1.5.2 to 1.19.0
        source: v1.5.2 cmd/kyverno/main.go
        apis: [kyverno.io/v1/ClusterPolicy]
      - releases: 1.5.2 to 1.6
        source: v1.5.2 cmd/kyverno/main.go, pkg/webhooks/server.go; v1.6.3 pkg/webhooks/server.go
        apis: [kyverno.io/v1/GenerateRequest]
      # The webhook server starts without it, but the controller that configures the webhooks waits for it.
      - releases: 1.5.2 to 1.6
        source: v1.5.2 pkg/webhooks/server.go, pkg/webhookconfig/configmanager.go
        confirmed: false
        apis: [kyverno.io/v1/Policy]
      - releases: 1.7.0 to 1.19.0
        source: v1.7.0 cmd/kyverno/main.go
        apis: [kyverno.io/v1/Policy]
      - releases: 1.7.0 to 1.12
        source: v1.7.0 cmd/kyverno/main.go
        apis: [kyverno.io/v1beta1/UpdateRequest]
      - releases: 1.13.0 to 1.19.0
        source: v1.13.0 cmd/kyverno/main.go
        apis: [kyverno.io/v2/UpdateRequest]
      - releases: 1.8.0 to 1.11
        source: v1.8.0 pkg/utils/util.go
        apis:
          - kyverno.io/v1alpha2/AdmissionReport
          - kyverno.io/v1alpha2/BackgroundScanReport
          - kyverno.io/v1alpha2/ClusterAdmissionReport
          - kyverno.io/v1alpha2/ClusterBackgroundScanReport
      # The start-up check asks only that these CRDs exist, at any version.
      - releases: 1.9.1 to 1.10
        source: v1.9.1 pkg/utils/kube/crd.go
        confirmed: false
        apis:
          - kyverno.io/v2alpha1/CleanupPolicy
          - kyverno.io/v2alpha1/ClusterCleanupPolicy
          - kyverno.io/v2alpha1/PolicyException
      - releases: "1.11"
        source: v1.11.0 pkg/utils/kube/crd.go
        confirmed: false
        apis: [kyverno.io/v2beta1/CleanupPolicy, kyverno.io/v2beta1/ClusterCleanupPolicy]
      - releases: 1.11.0 to 1.12
        source: v1.11.0 cmd/internal/engine.go, cmd/internal/flag.go
        unless: [{ flag: enablePolicyException, is: ["false"] }]
        apis: [kyverno.io/v2beta1/PolicyException]
      - releases: 1.13.0 to 1.19.0
        source: v1.13.0 cmd/internal/engine.go, cmd/internal/flag.go
        when: [{ flag: enablePolicyException }, { flag: exceptionNamespace, is: ["*"] }]
        unless: [{ flag: exceptionNamespace, is: [""] }]
        apis: [kyverno.io/v2/PolicyException]
      - releases: 1.12.0 to 1.16
        source: v1.12.0 cmd/kyverno/main.go
        apis: [kyverno.io/v2alpha1/GlobalContextEntry]
      - releases: 1.17.0 to 1.19.0
        source: v1.17.0 cmd/kyverno/main.go
        apis: [kyverno.io/v2beta1/GlobalContextEntry]
      - releases: 1.13.0 to 1.14.1
        source: v1.13.0 cmd/kyverno/main.go; v1.14.1 cmd/kyverno/main.go
        apis: [reports.kyverno.io/v1/ClusterEphemeralReport, reports.kyverno.io/v1/EphemeralReport]
      - releases: 1.14.2 to 1.14
        source: v1.14.2 cmd/kyverno/main.go
        unless: [{ flag: admissionReports, is: ["false"] }]
        apis: [reports.kyverno.io/v1/ClusterEphemeralReport, reports.kyverno.io/v1/EphemeralReport]
      - releases: 1.14.0 to 1.15
        source: v1.14.0 cmd/kyverno/main.go
        apis: [policies.kyverno.io/v1alpha1/ImageValidatingPolicy, policies.kyverno.io/v1alpha1/ValidatingPolicy]
      - releases: 1.14.0 to 1.16
        source: v1.14.0 cmd/kyverno/main.go
        apis: [policies.kyverno.io/v1alpha1/PolicyException]
      - releases: 1.15.0 to 1.16
        source: v1.15.0 cmd/kyverno/main.go
        apis: [policies.kyverno.io/v1alpha1/GeneratingPolicy, policies.kyverno.io/v1alpha1/MutatingPolicy]
      - releases: 1.16.0 to 1.19.0
        source: v1.16.0 cmd/kyverno/main.go
        apis:
          - policies.kyverno.io/v1beta1/ImageValidatingPolicy
          - policies.kyverno.io/v1beta1/NamespacedImageValidatingPolicy
          - policies.kyverno.io/v1beta1/NamespacedValidatingPolicy
          - policies.kyverno.io/v1beta1/ValidatingPolicy
      - releases: 1.17.0 to 1.19.0
        source: v1.17.0 cmd/kyverno/main.go
        apis:
          - policies.kyverno.io/v1beta1/GeneratingPolicy
          - policies.kyverno.io/v1beta1/MutatingPolicy
          - policies.kyverno.io/v1beta1/NamespacedGeneratingPolicy
          - policies.kyverno.io/v1beta1/NamespacedMutatingPolicy
          - policies.kyverno.io/v1beta1/PolicyException
    optional:
      - releases: 1.7.0 to 1.9
        source: v1.7.0 cmd/kyverno/main.go
        kinds: [kyverno.io/GenerateRequest]
        why: UpdateRequest has replaced it.
      - releases: 1.9.0
        source: v1.9.0 cmd/kyverno/main.go
        kinds: [kyverno.io/CleanupPolicy, kyverno.io/ClusterCleanupPolicy, kyverno.io/PolicyException]
        why: The start-up check does not name them yet, and exceptions are off by default.
      - releases: 1.12.0 to 1.19.0
        source: v1.12.0 cmd/kyverno/main.go
        kinds:
          - kyverno.io/CleanupPolicy
          - kyverno.io/ClusterCleanupPolicy
          - kyverno.io/AdmissionReport
          - kyverno.io/BackgroundScanReport
          - kyverno.io/ClusterAdmissionReport
          - kyverno.io/ClusterBackgroundScanReport
          - "wgpolicyk8s.io/*"
          - "policies.kyverno.io/*DeletingPolicy"
        why: This program does not wait for them at start-up.
      - releases: "1.12"
        source: v1.12.0 cmd/kyverno/main.go
        kinds: ["reports.kyverno.io/*"]
        why: This program does not wait for them at start-up.
      - releases: 1.15.0 to 1.19.0
        source: v1.15.0 cmd/kyverno/main.go; v1.19.0 cmd/kyverno/main.go
        kinds: ["reports.kyverno.io/*"]
        why: It retries in the background, and writes no reports until they are served.
  - name: kyverno-background-controller
    repositories: [kyverno/background-controller]
    readUpTo: 1.19.0
    needs:
      - releases: 1.10.0 to 1.19.0
        source: v1.10.0 cmd/background-controller/main.go
        apis: [kyverno.io/v1/ClusterPolicy, kyverno.io/v1/Policy]
      - releases: 1.10.0 to 1.12
        source: v1.10.0 cmd/background-controller/main.go
        apis: [kyverno.io/v1beta1/UpdateRequest]
      - releases: 1.13.0 to 1.19.0
        source: v1.13.0 cmd/background-controller/main.go
        apis: [kyverno.io/v2/UpdateRequest]
      - releases: 1.12.0 to 1.16
        source: v1.12.0 cmd/background-controller/main.go
        apis: [kyverno.io/v2alpha1/GlobalContextEntry]
      - releases: 1.17.0 to 1.19.0
        source: v1.17.0 cmd/background-controller/main.go
        apis: [kyverno.io/v2beta1/GlobalContextEntry]
      - releases: 1.13.0 to 1.14
        source: v1.13.0 cmd/background-controller/main.go; v1.14.4 cmd/background-controller/main.go
        apis: [reports.kyverno.io/v1/ClusterEphemeralReport, reports.kyverno.io/v1/EphemeralReport]
      - releases: 1.15.0 to 1.16
        source: v1.15.0 cmd/background-controller/main.go
        apis:
          - policies.kyverno.io/v1alpha1/GeneratingPolicy
          - policies.kyverno.io/v1alpha1/MutatingPolicy
          - policies.kyverno.io/v1alpha1/PolicyException
      - releases: 1.17.0 to 1.19.0
        source: v1.17.0 cmd/background-controller/main.go
        apis:
          - policies.kyverno.io/v1beta1/GeneratingPolicy
          - policies.kyverno.io/v1beta1/MutatingPolicy
          - policies.kyverno.io/v1beta1/NamespacedGeneratingPolicy
          - policies.kyverno.io/v1beta1/NamespacedMutatingPolicy
          - policies.kyverno.io/v1beta1/PolicyException
    optional:
      - releases: 1.10.0 to 1.19.0
        source: v1.10.0 cmd/background-controller/main.go
        kinds:
          - "kyverno.io/*CleanupPolicy"
          - "kyverno.io/*Report"
          - kyverno.io/PolicyException
          - "wgpolicyk8s.io/*"
          - "policies.kyverno.io/*DeletingPolicy"
          - "policies.kyverno.io/*ValidatingPolicy"
        why: Other Kyverno programs, or features that can be off, use them.
      - releases: 1.10.0 to 1.12
        source: v1.12.0 cmd/background-controller/main.go
        kinds: ["reports.kyverno.io/*"]
        why: Other Kyverno programs use them.
      - releases: 1.15.0 to 1.19.0
        source: v1.15.0 cmd/background-controller/main.go
        kinds: ["reports.kyverno.io/*"]
        why: It retries in the background, and writes no reports until they are served.
      - releases: "1.14"
        source: v1.14.0 cmd/background-controller/main.go
        kinds: [policies.kyverno.io/PolicyException]
        why: Other Kyverno programs use it.
  - name: kyverno-cleanup-controller
    repositories: [kyverno/cleanup-controller]
    readUpTo: 1.19.0
    needs:
      - releases: 1.9.0 to 1.10
        source: v1.9.0 cmd/cleanup-controller/main.go
        apis: [kyverno.io/v2alpha1/CleanupPolicy, kyverno.io/v2alpha1/ClusterCleanupPolicy]
      - releases: 1.11.0 to 1.12
        source: v1.11.0 cmd/cleanup-controller/main.go
        apis: [kyverno.io/v2beta1/CleanupPolicy, kyverno.io/v2beta1/ClusterCleanupPolicy]
      - releases: 1.13.0 to 1.19.0
        source: v1.13.0 cmd/cleanup-controller/main.go
        apis: [kyverno.io/v2/CleanupPolicy, kyverno.io/v2/ClusterCleanupPolicy]
      - releases: 1.12.0 to 1.16
        source: v1.12.0 cmd/cleanup-controller/main.go
        apis: [kyverno.io/v2alpha1/GlobalContextEntry]
      - releases: 1.17.0 to 1.19.0
        source: v1.17.0 cmd/cleanup-controller/main.go
        apis: [kyverno.io/v2beta1/GlobalContextEntry]
      - releases: "1.15"
        source: v1.15.0 cmd/cleanup-controller/main.go
        apis: [policies.kyverno.io/v1alpha1/DeletingPolicy]
      - releases: 1.15.0 to 1.16
        source: v1.15.0 cmd/cleanup-controller/main.go
        apis: [policies.kyverno.io/v1alpha1/PolicyException]
      - releases: 1.16.0 to 1.19.0
        source: v1.16.0 cmd/cleanup-controller/main.go
        apis: [policies.kyverno.io/v1beta1/DeletingPolicy, policies.kyverno.io/v1beta1/NamespacedDeletingPolicy]
      - releases: 1.17.0 to 1.19.0
        source: v1.17.0 cmd/cleanup-controller/main.go
        apis: [policies.kyverno.io/v1beta1/PolicyException]
    optional:
      - releases: 1.9.0 to 1.19.0
        source: v1.9.0 cmd/cleanup-controller/main.go
        kinds:
          - kyverno.io/ClusterPolicy
          - kyverno.io/Policy
          - kyverno.io/PolicyException
          - "kyverno.io/*Report"
          - "kyverno.io/*Request"
          - "reports.kyverno.io/*"
          - "wgpolicyk8s.io/*"
          - "policies.kyverno.io/*GeneratingPolicy"
          - "policies.kyverno.io/*MutatingPolicy"
          - "policies.kyverno.io/*ValidatingPolicy"
        why: Other Kyverno programs use them.
      - releases: "1.14"
        source: v1.14.0 cmd/cleanup-controller/main.go
        kinds: [policies.kyverno.io/PolicyException]
        why: Other Kyverno programs use it.
  - name: kyverno-reports-controller
    repositories: [kyverno/reports-controller]
    readUpTo: 1.19.0
    needs:
      - releases: 1.10.0 to 1.19.0
        source: v1.10.0 cmd/reports-controller/main.go, pkg/controllers/report/resource/controller.go; v1.19.0 cmd/reports-controller/main.go, pkg/controllers/report/resource/controller.go
        unless: [{ flag: backgroundScan, is: ["false"] }]
        apis: [kyverno.io/v1/ClusterPolicy, kyverno.io/v1/Policy]
      - releases: "1.12"
        source: v1.12.0 cmd/reports-controller/main.go
        apis:
          - wgpolicyk8s.io/v1alpha2/ClusterPolicyReport
          - wgpolicyk8s.io/v1alpha2/PolicyReport
          - kyverno.io/v1alpha2/BackgroundScanReport
          - kyverno.io/v1alpha2/ClusterBackgroundScanReport
      - releases: 1.12.0 to 1.16
        source: v1.12.0 cmd/reports-controller/main.go
        apis: [kyverno.io/v2alpha1/GlobalContextEntry]
      - releases: 1.17.0 to 1.19.0
        source: v1.17.0 cmd/reports-controller/main.go
        apis: [kyverno.io/v2beta1/GlobalContextEntry]
      - releases: 1.13.0 to 1.19.0
        source: v1.13.0 cmd/reports-controller/main.go
        unless: [{ flag: reportsCRDsSanityChecks, is: ["false"] }]
        apis: [reports.kyverno.io/v1/ClusterEphemeralReport, reports.kyverno.io/v1/EphemeralReport]
      - releases: 1.13.0 to 1.19.0
        source: v1.13.0 cmd/reports-controller/main.go
        unless: [{ flag: reportsCRDsSanityChecks, is: ["false"] }, { flag: openreportsEnabled }]
        apis: [wgpolicyk8s.io/v1alpha2/ClusterPolicyReport, wgpolicyk8s.io/v1alpha2/PolicyReport]
      - releases: 1.15.0 to 1.19.0
        source: v1.15.0 cmd/reports-controller/main.go
        when: [{ flag: openreportsEnabled }]
        unless: [{ flag: reportsCRDsSanityChecks, is: ["false"] }]
        apis: [openreports.io/v1alpha1/ClusterReport, openreports.io/v1alpha1/Report]
    optional:
      - releases: 1.10.0 to 1.19.0
        source: v1.10.0 cmd/reports-controller/main.go
        kinds:
          - "kyverno.io/*AdmissionReport"
          - "kyverno.io/*CleanupPolicy"
          - kyverno.io/PolicyException
          - kyverno.io/UpdateRequest
          - "policies.kyverno.io/*"
        why: Other Kyverno programs, or features that can be off, use them.
      - releases: 1.10.0 to 1.11
        source: v1.10.0 cmd/reports-controller/main.go
        kinds: ["kyverno.io/*BackgroundScanReport", "wgpolicyk8s.io/*"]
        why: It has no start-up check yet, and flags switch these reports.
      - releases: "1.12"
        source: v1.12.0 cmd/reports-controller/main.go
        kinds: ["reports.kyverno.io/*"]
        why: The start-up check does not name them yet.
