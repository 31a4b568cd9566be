# What images needed in the first edition. Any other need only warns under `edition: 1`. Never edit it.
- name: casskop-orange
  source: Orange-OpenSource/casskop pkg/apis/db/
  repositories: [orangeopensource/casskop]
  tagSuffixes: [-release]
  needs:
    - releases: 0.3.2 to 2.0.1
      apis: [db.orange.com/v1alpha1/CassandraCluster]
    - releases: 1.0.0 to 2.0.1
      apis: [db.orange.com/v1alpha1/CassandraBackup, db.orange.com/v1alpha1/CassandraRestore]
    - releases: 2.0.2 to 2.1.0
      apis: &v2 [db.orange.com/v2/CassandraCluster, db.orange.com/v2/CassandraBackup, db.orange.com/v2/CassandraRestore]

- name: casskop
  source: cscetbon/casskop api/v2/
  repositories: [cscetbon/casskop]
  needs:
    - releases: 2.1.1 to 2.3.4
      apis: *v2

- name: talos-control-plane
  source: siderolabs/cluster-api-control-plane-provider-talos controllers/
  repositories:
    - siderolabs/cluster-api-control-plane-talos-controller
    - talos-systems/cluster-api-control-plane-talos-controller
  needs:
    - releases: 0.1.1 to 0.2.0
      apis: [cluster.x-k8s.io/v1alpha3/Cluster, cluster.x-k8s.io/v1alpha3/Machine]
    - releases: 0.3.0
      apis: [cluster.x-k8s.io/v1alpha4/Cluster, cluster.x-k8s.io/v1alpha4/Machine]
    - releases: 0.4.0 to 0.5.12
      apis: [cluster.x-k8s.io/v1beta1/Cluster, cluster.x-k8s.io/v1beta1/Machine]

- name: envoy-gateway
  source: envoyproxy/gateway internal/provider/kubernetes/controller.go
  repositories: [envoyproxy/gateway]
  needs:
    - releases: 0.6 to 1.9
      apis:
        - gateway.networking.k8s.io/v1/GatewayClass
        - gateway.networking.k8s.io/v1/Gateway
        - gateway.networking.k8s.io/v1/HTTPRoute
        - gateway.networking.k8s.io/v1beta1/ReferenceGrant
    - releases: 1.8.0 to 1.8.3
      apis:
        - gateway.networking.k8s.io/v1/ListenerSet
        - gateway.networking.k8s.io/v1/GRPCRoute
        - gateway.networking.k8s.io/v1/TLSRoute
        - gateway.networking.k8s.io/v1/BackendTLSPolicy

- name: nginx-gateway-fabric
  source: nginx/nginx-gateway-fabric internal/controller/manager.go
  repositories: [nginx/nginx-gateway-fabric, nginxinc/nginx-gateway-fabric]
  needs:
    - releases: 1.1 to 2.4
      apis:
        - gateway.networking.k8s.io/v1/GatewayClass
        - gateway.networking.k8s.io/v1/Gateway
        - gateway.networking.k8s.io/v1/HTTPRoute
    - releases: 1.3 to 2.4
      apis: [gateway.networking.k8s.io/v1/GRPCRoute]
    - releases: 2.3.0
      apis: [gateway.networking.k8s.io/v1/BackendTLSPolicy]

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

- name: stunner-gateway-operator
  source: l7mp/stunner-gateway-operator internal/controllers/
  repositories: [l7mp/stunner-gateway-operator]
  needs:
    - releases: 0.16.0
      apis:
        - gateway.networking.k8s.io/v1beta1/Gateway
        - gateway.networking.k8s.io/v1beta1/GatewayClass
        - stunner.l7mp.io/v1alpha1/GatewayConfig
        - stunner.l7mp.io/v1alpha1/Dataplane
        - stunner.l7mp.io/v1alpha1/StaticService
    - releases: 0.17.0 to 1.2.1
      apis:
        - gateway.networking.k8s.io/v1/Gateway
        - gateway.networking.k8s.io/v1/GatewayClass
        - stunner.l7mp.io/v1/GatewayConfig
        - stunner.l7mp.io/v1/Dataplane
        - stunner.l7mp.io/v1/StaticService
        - stunner.l7mp.io/v1/UDPRoute
    - releases: 0.17.0 to 1.1.1
      apis: [gateway.networking.k8s.io/v1alpha2/UDPRoute]
