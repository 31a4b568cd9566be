ecosystem: KEDA

rules:
  # KEDA reads these two kinds through its own client, which minds the group alone.
  - name: keda-built-in-target
    source: kedacore/keda apis/keda/v1alpha1/gvkr.go, pkg/scaling/resolver/scale_resolvers.go
    when: { ./kind: ["", Deployment, StatefulSet] }
    resolve: any-version
    <<: &scale-target
      holders: [keda.sh/ScaledObject]
      paths: [spec.scaleTargetRef]
      defaults: { apiVersion: apps/v1, kind: Deployment }
      defaultWhenEmpty: true
      scale: true
      case: mapper
      coreAliases: []

  - name: keda-target
    source: kedacore/keda apis/keda/v1alpha1/gvkr.go, controllers/keda/scaledobject_controller.go
    <<: *scale-target
