ecosystem: Vertical Pod Autoscaler

rules:
  # For these kinds the whole apiVersion is ignored.
  - name: vpa-built-in-target
    source: kubernetes/autoscaler vertical-pod-autoscaler/pkg/target/fetcher.go
    holders: [autoscaling.k8s.io/VerticalPodAutoscaler]
    paths: [spec.targetRef]
    when: { ./kind: [Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob] }
    defaults: { group: "*" }
    resolve: any-version
    warnOnly: true

  # A kind in lower case passes the lookup, but then no pod's owner equals it.
  - name: vpa-target
    source: kubernetes/autoscaler vertical-pod-autoscaler/pkg/target/fetcher.go, vertical-pod-autoscaler/pkg/utils/vpa/api.go
    holders: [autoscaling.k8s.io/VerticalPodAutoscaler]
    paths: [spec.targetRef]
    resolve: any-version
    scale: true
    case: strict
    coreAliases: []
