ecosystem: kube-green

rules:
  # kube-green passes over a kind that is absent, so one SleepInfo can list every optional workload.
  - name: kube-green-patch-targets
    source: kube-green/kube-green internal/controller/sleepinfo/jsonpatch/genericresources.go
    holders: [kube-green.com/SleepInfo]
    paths: ["spec.patches[].target"]
    role: selector
    fields: { group: group, kind: kind }
    severity: { group-not-served: silent }

  # Compared with the group and kind of each patch target.
  - name: kube-green-filters
    source: kube-green/kube-green internal/controller/sleepinfo/jsonpatch/genericresources.go
    holders: [kube-green.com/SleepInfo]
    paths: ["spec.{includeRef,excludeRef}[]"]
    role: selector
    resolve: any-version
    severity: { version-not-served: silent }
