ecosystem: Argo

rules:
  - name: argo-rollout-workload
    source: argoproj/argo-rollouts rollout/templateref.go
    holders: [argoproj.io/Rollout]
    paths: [spec.workloadRef]
    case: strict
    coreAliases: []
    accepts: [apps/Deployment, apps/ReplicaSet, v1/PodTemplate]

  - name: argo-ignored-differences
    source: argoproj/argo-cd util/argo/normalizers/diff_normalizer.go, pkg/apis/application/v1alpha1/application_defaults.go
    when: { ../../destination.server: ["https://kubernetes.default.svc"] }
    <<: &differences
      holders: ["argoproj.io/Application{,Set}"]
      paths: ["{spec,spec.template.spec}.ignoreDifferences[]"]
      role: selector
      fields: { group: group, kind: kind }
      case: strict

  - name: argo-ignored-differences-by-name
    source: argoproj/argo-cd pkg/apis/application/v1alpha1/application_defaults.go
    when: { ../../destination.name: [in-cluster] }
    <<: *differences

  # All else describes other clusters, or manifests that are yet to be rendered.
  - name: argo-destinations
    source: argoproj/argo-cd pkg/apis/application/v1alpha1/types.go
    holders: ["argoproj.io/{Application,ApplicationSet,AppProject}"]
    paths: [spec, operation]
    role: remote
