ecosystem: Policy reports

rules:
  # A scanner's record of what it saw, perhaps in a request that was refused or before the API went away.
  - name: policy-reports-subjects
    source: kubernetes-sigs/wg-policy-prototypes policy-report/pkg/api/wgpolicyk8s.io/v1alpha2/policyreport_types.go; openreports/reports-api apis/openreports.io/v1alpha1/report_types.go
    holders: ["{wgpolicyk8s.io,reports.x-k8s.io}/{,Cluster}PolicyReport", "openreports.io/{,Cluster}Report"]
    paths: [scope, results]
    role: skip
