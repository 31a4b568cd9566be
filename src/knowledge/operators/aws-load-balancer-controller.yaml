operator: AWS Load Balancer Controller
upstream:
  repository: kubernetes-sigs/aws-load-balancer-controller
  crds: [config/crd/bases/*.yaml, config/crd/gateway/gateway.k8s.aws_*.yaml, config/crd/aga/aga.k8s.aws_*.yaml]
  setUp: [main.go, controllers/*controller.go, pkg/gateway/crddetect/*.go]
  manifests: [helm/aws-load-balancer-controller]
  values: ["clusterName=example"]
images:
  - name: aws-load-balancer-controller
    repositories:
      - eks/aws-load-balancer-controller
      - amazon/aws-load-balancer-controller
      - amazon/aws-alb-ingress-controller
    readUpTo: 3.5.0
    needs:
      - releases: 2.0.0 to 3.5.0
        source: >-
          v2.0.0 controllers/elbv2/targetgroupbinding_controller.go; v3.5.0
          controllers/elbv2/targetgroupbinding_controller.go
        apis: [elbv2.k8s.aws/v1beta1/TargetGroupBinding]
      - releases: 2.0.0 to 2.3
        source: v2.0.0 controllers/ingress/group_controller.go; v2.3.1 controllers/ingress/group_controller.go
        apis: [networking.k8s.io/v1beta1/Ingress]
      # It watches IngressClassParams wherever IngressClass is served, and every cluster with a v1 Ingress serves that.
      - releases: 2.4.0 to 3.5.0
        source: v2.4.0 controllers/ingress/group_controller.go; v3.5.0 controllers/ingress/group_controller.go
        apis: [networking.k8s.io/v1/Ingress, elbv2.k8s.aws/v1beta1/IngressClassParams]
      - releases: 2.3.0 to 2.4.6
        source: >-
          v2.3.0 controllers/elbv2/targetgroupbinding_controller.go, pkg/config/controller_config.go; v2.4.6
          controllers/elbv2/targetgroupbinding_controller.go, pkg/config/controller_config.go
        when: [{ flag: enable-endpoint-slices }]
        apis: [discovery.k8s.io/v1beta1/EndpointSlice]
      - releases: 2.4.7 to 2.13
        source: >-
          v2.4.7 controllers/elbv2/targetgroupbinding_controller.go, pkg/config/controller_config.go; v2.13.4
          controllers/elbv2/targetgroupbinding_controller.go, pkg/config/controller_config.go
        when: [{ flag: enable-endpoint-slices }]
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 2.14.0 to 3.5.0
        source: >-
          v2.14.0 controllers/elbv2/targetgroupbinding_controller.go, pkg/config/controller_config.go; v3.5.0
          controllers/elbv2/targetgroupbinding_controller.go, pkg/config/controller_config.go
        unless: [{ flag: enable-endpoint-slices, is: ["false"] }]
        apis: [discovery.k8s.io/v1/EndpointSlice]
      - releases: 2.13.0 to 3.1
        source: >-
          v2.13.0 main.go, controllers/gateway/gateway_controller.go; v3.1.0 main.go,
          controllers/gateway/gateway_controller.go
        when: [{ flag: feature-gates, is: ["*ALBGatewayAPI=true*"] }]
        apis:
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.k8s.aws/v1beta1/LoadBalancerConfiguration
          - gateway.k8s.aws/v1beta1/TargetGroupConfiguration
          - gateway.networking.k8s.io/v1/GRPCRoute
          - gateway.networking.k8s.io/v1/HTTPRoute
      - releases: 2.13.4 to 3.1
        source: >-
          v2.13.4 main.go, controllers/gateway/gateway_controller.go; v3.1.0 main.go,
          controllers/gateway/gateway_controller.go
        when: [{ flag: feature-gates, is: ["*ALBGatewayAPI=true*"] }]
        apis: [gateway.networking.k8s.io/v1beta1/ReferenceGrant, gateway.k8s.aws/v1beta1/ListenerRuleConfiguration]
      - releases: 2.13.0 to 3.1
        source: >-
          v2.13.0 main.go, controllers/gateway/gateway_controller.go; v3.1.0 main.go,
          controllers/gateway/gateway_controller.go
        when: [{ flag: feature-gates, is: ["*NLBGatewayAPI=true*"] }]
        apis:
          - gateway.networking.k8s.io/v1/Gateway
          - gateway.networking.k8s.io/v1/GatewayClass
          - gateway.k8s.aws/v1beta1/LoadBalancerConfiguration
          - gateway.k8s.aws/v1beta1/TargetGroupConfiguration
          - gateway.networking.k8s.io/v1alpha2/TCPRoute
          - gateway.networking.k8s.io/v1alpha2/TLSRoute
          - gateway.networking.k8s.io/v1alpha2/UDPRoute
      - releases: 2.13.4 to 3.1
        source: >-
          v2.13.4 main.go, controllers/gateway/gateway_controller.go; v3.1.0 main.go,
          controllers/gateway/gateway_controller.go
        when: [{ flag: feature-gates, is: ["*NLBGatewayAPI=true*"] }]
        apis: [gateway.networking.k8s.io/v1beta1/ReferenceGrant]
    optional:
      - releases: 2.2.0 to 2.3
        source: v2.2.0 controllers/ingress/group_controller.go; v2.3.1 controllers/ingress/group_controller.go
        kinds: [elbv2.k8s.aws/IngressClassParams]
        why: It watches this kind only if discovery lists IngressClass.
      - releases: 2.14.1 to 3.5.0
        source: >-
          v2.14.1 controllers/aga/globalaccelerator_controller.go; v3.5.0
          controllers/aga/globalaccelerator_controller.go
        kinds: [aga.k8s.aws/GlobalAccelerator]
        why: It asks discovery first.
      - releases: 2.16.0 to 3.5.0
        source: v2.16.0 main.go, pkg/inject/albtargetcontrol; v3.5.0 main.go, pkg/inject/albtargetcontrol
        kinds: [elbv2.k8s.aws/ALBTargetControlConfig]
        why: It reads this kind only when it injects the agent into a pod.
      - releases: 3.2.0 to 3.5.0
        source: >-
          v3.2.0 main.go, pkg/gateway/crddetect/gateway_feature_flags.go; v3.5.0 main.go,
          pkg/gateway/crddetect/gateway_feature_flags.go
        kinds: [gateway.k8s.aws/*, gateway.networking.k8s.io/*]
        why: It turns its Gateway controllers off when discovery lacks the Gateway API.
