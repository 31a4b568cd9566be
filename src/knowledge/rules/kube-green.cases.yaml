# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kube-green.com, kind: SleepInfo, versions: [v1alpha1] }
cases:
  - rule: kube-green-patch-targets
    name: A patch target with a misspelt kind
    verdict: warn
    object:
      apiVersion: kube-green.com/v1alpha1
      kind: SleepInfo
      spec: { patches: [{ target: { group: apps, kind: ReplicaSt } }] }
  - rule: kube-green-patch-targets
    name: A patch for a workload that is not installed
    verdict: silent
    object:
      apiVersion: kube-green.com/v1alpha1
      kind: SleepInfo
      spec: { patches: [{ target: { group: shop.example.org, kind: Database } }] }
  - rule: kube-green-filters
    name: A filter with a misspelt kind
    verdict: warn
    object:
      apiVersion: kube-green.com/v1alpha1
      kind: SleepInfo
      spec: { includeRef: [{ apiVersion: apps/v1, kind: Deploymnt, name: web }] }
  - rule: kube-green-filters
    name: A filter at a version that is not served
    verdict: silent
    object:
      apiVersion: kube-green.com/v1alpha1
      kind: SleepInfo
      spec: { includeRef: [{ apiVersion: apps/v2, kind: Deployment, name: web }] }
