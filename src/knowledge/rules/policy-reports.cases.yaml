# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: wgpolicyk8s.io, kind: PolicyReport, versions: [v1alpha2] }
  - { group: openreports.io, kind: Report, versions: [v1alpha1] }
cases:
  - rule: policy-reports-subjects
    name: A result for an object at a removed version
    verdict: silent
    object:
      apiVersion: wgpolicyk8s.io/v1alpha2
      kind: PolicyReport
      results: [{ resources: [{ apiVersion: batch/v1beta1, kind: CronJob, name: sweep }] }]
  - rule: policy-reports-subjects
    name: A report on an object whose API is gone
    verdict: silent
    object:
      apiVersion: openreports.io/v1alpha1
      kind: Report
      scope: { apiVersion: shop.example.org/v1, kind: Cart, name: web }
