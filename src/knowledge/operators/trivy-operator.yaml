operator: Trivy Operator
upstream:
  repository: aquasecurity/trivy-operator
  tags: 'v(?!0\.0\.)(\d+)\.(\d+)\.(\d+)'
  crds: ["deploy/crd/*.yaml", "deploy/helm/crds/*.yaml"]
  setUp: [pkg/operator/operator.go, pkg/operator/etc/config.go, "pkg/*/controller/*.go", "pkg/*controller.go"]
  manifests: [deploy/helm]
images:
  # Since 0.19 the chart sets these variables through envFrom, and then the needs only warn.
  - name: trivy-operator
    repositories: [aquasec/trivy-operator, aquasecurity/trivy-operator]
    readUpTo: 0.32.0
    needs:
      - releases: 0.1.0 to 0.32.0
        source: v0.1.0 pkg/operator/operator.go, pkg/vulnerabilityreport/controller.go; v0.32.0 pkg/operator/operator.go, pkg/vulnerabilityreport/controller/workload.go
        unless: [{ env: OPERATOR_VULNERABILITY_SCANNER_ENABLED, is: ["false"] }]
        apis: [aquasecurity.github.io/v1alpha1/ExposedSecretReport, aquasecurity.github.io/v1alpha1/VulnerabilityReport]
      - releases: 0.1.0 to 0.32.0
        source: v0.1.0 pkg/operator/operator.go, pkg/configauditreport/controller/controller.go; v0.32.0 pkg/operator/operator.go, pkg/configauditreport/controller/resource.go
        unless: [{ env: OPERATOR_CONFIG_AUDIT_SCANNER_ENABLED, is: ["false"] }]
        apis:
          - aquasecurity.github.io/v1alpha1/ClusterConfigAuditReport
          - aquasecurity.github.io/v1alpha1/ConfigAuditReport
      - releases: 0.1.3 to 0.32.0
        source: v0.1.3 pkg/operator/operator.go, pkg/configauditreport/controller/controller.go; v0.32.0 pkg/operator/operator.go, pkg/configauditreport/controller/resource.go
        unless: [{ env: OPERATOR_CONFIG_AUDIT_SCANNER_ENABLED, is: ["false"] }]
        apis:
          - aquasecurity.github.io/v1alpha1/ClusterRbacAssessmentReport
          - aquasecurity.github.io/v1alpha1/RbacAssessmentReport
      - releases: 0.7.0 to 0.32.0
        source: v0.7.0 pkg/operator/operator.go, pkg/configauditreport/controller/controller.go; v0.32.0 pkg/operator/operator.go, pkg/configauditreport/controller/resource.go
        unless:
          - { env: OPERATOR_CONFIG_AUDIT_SCANNER_ENABLED, is: ["false"] }
          - { env: OPERATOR_INFRA_ASSESSMENT_SCANNER_ENABLED, is: ["false"] }
        apis: [aquasecurity.github.io/v1alpha1/InfraAssessmentReport]
      - releases: 0.9.0 to 0.32.0
        source: v0.9.0 pkg/operator/operator.go, pkg/compliance/clustercompliancereport.go; v0.32.0 pkg/operator/operator.go, pkg/compliance/clustercompliancereport.go
        unless: [{ env: OPERATOR_CLUSTER_COMPLIANCE_ENABLED, is: ["false"] }]
        apis: [aquasecurity.github.io/v1alpha1/ClusterComplianceReport]
      - releases: 0.11.0 to 0.32.0
        source: v0.11.0 pkg/operator/operator.go, pkg/configauditreport/controller/node.go; v0.32.0 pkg/operator/operator.go, pkg/configauditreport/controller/node.go
        unless:
          - { env: OPERATOR_CONFIG_AUDIT_SCANNER_ENABLED, is: ["false"] }
          - { env: OPERATOR_INFRA_ASSESSMENT_SCANNER_ENABLED, is: ["false"] }
        apis: [aquasecurity.github.io/v1alpha1/ClusterInfraAssessmentReport]
      - releases: 0.15.0 to 0.32.0
        source: v0.15.0 pkg/operator/operator.go, pkg/vulnerabilityreport/controller/workload.go; v0.32.0 pkg/operator/operator.go, pkg/vulnerabilityreport/controller/workload.go
        unless: [{ env: OPERATOR_VULNERABILITY_SCANNER_ENABLED, is: ["false"] }]
        apis: [aquasecurity.github.io/v1alpha1/SbomReport]
      - releases: 0.17.0 to 0.17
        source: v0.17.0 pkg/operator/operator.go, pkg/operator/ttl_report.go; v0.17.1 pkg/operator/operator.go, pkg/operator/ttl_report.go
        unless:
          - { env: OPERATOR_SBOM_GENERATION_ENABLED, is: ["false"] }
          - { env: OPERATOR_VULNERABILITY_SCANNER_ENABLED, is: ["false"] }
        confirmed: false
        apis: [aquasecurity.github.io/v1alpha1/ClusterSbomReport]
      - releases: 0.18.0 to 0.32.0
        source: v0.18.0 pkg/operator/operator.go, pkg/operator/cluster.go; v0.32.0 pkg/operator/operator.go, pkg/operator/cluster.go
        unless:
          - { env: OPERATOR_SBOM_GENERATION_ENABLED, is: ["false"] }
          - { env: OPERATOR_VULNERABILITY_SCANNER_ENABLED, is: ["false"] }
        apis:
          - aquasecurity.github.io/v1alpha1/ClusterSbomReport
          - aquasecurity.github.io/v1alpha1/ClusterVulnerabilityReport
