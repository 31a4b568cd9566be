ecosystem: OpenKruise

rules:
  # These kinds are told by group and kind, and read through typed clients.
  - name: openkruise-known-target
    source: openkruise/kruise pkg/util/controllerfinder/controller_finder.go, pkg/controller/workloadspread/workloadspread_controller.go
    when: { ./kind: [Deployment, ReplicaSet, StatefulSet, ReplicationController, CloneSet, Job] }
    resolve: any-version
    <<: &target
      holders: [policy.kruise.io/PodUnavailableBudget, "apps.kruise.io/{PersistentPodState,WorkloadSpread}"]
      paths: [spec.targetRef]
      case: mapper
      coreAliases: []

  # Without a scale subresource, the last finder still gets the object.
  - name: openkruise-target
    source: openkruise/kruise pkg/util/controllerfinder/controller_finder.go
    <<: *target
