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

images:
  - name: keda
    source: kedacore/keda controllers/
    repositories: [kedacore/keda]
    needs:
      - releases: 2.0.0 to 2.20.2
        apis: [keda.sh/v1alpha1/ScaledObject, keda.sh/v1alpha1/ScaledJob]
      - releases: 2.0.0 to 2.8.2
        apis: [autoscaling/v2beta2/HorizontalPodAutoscaler]
      - releases: 2.9.0 to 2.20.2
        apis: [autoscaling/v2/HorizontalPodAutoscaler]
      - releases: 2.13.0 to 2.20.2
        apis: [eventing.keda.sh/v1alpha1/CloudEventSource]
      - releases: 2.16.0 to 2.20.2
        apis: [eventing.keda.sh/v1alpha1/ClusterCloudEventSource]
