operator: Kong Ingress Controller
upstream:
  repository: Kong/kubernetes-ingress-controller
  crds: ["config/crd/*.yaml"]
  setUp: [internal/manager/controllerdef.go, internal/manager/setup.go, internal/manager/run.go]
  # From 3.0 on, the file in deploy/ holds only a notice.
  manifests: [test/e2e/manifests/all-in-one-dbless.yaml, deploy/single/all-in-one-dbless.yaml]
images:
  - name: kong-ingress-controller
    repositories: [kong/kubernetes-ingress-controller, bitnami/kong-ingress-controller]
    tagSuffixes: ["-debian-*"]
    readUpTo: 3.5.13
    needs:
      - releases: 2.0.6 to 2.7
        source: v2.0.6 internal/manager/controllerdef.go; v2.7.0 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kongconsumer, env: CONTROLLER_ENABLE_CONTROLLER_KONGCONSUMER, is: ["false"] }
        apis: [configuration.konghq.com/v1/KongConsumer]
      - releases: 2.0.6 to 2.7
        source: v2.0.6 internal/manager/controllerdef.go; v2.7.0 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-kongingress, env: CONTROLLER_ENABLE_CONTROLLER_KONGINGRESS, is: ["false"] }]
        apis: [configuration.konghq.com/v1/KongIngress]
      - releases: 2.0.6 to 2.7
        source: v2.0.6 internal/manager/controllerdef.go; v2.7.0 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-kongplugin, env: CONTROLLER_ENABLE_CONTROLLER_KONGPLUGIN, is: ["false"] }]
        apis: [configuration.konghq.com/v1/KongPlugin]
      - releases: 2.0.6 to 2.7
        source: v2.0.6 internal/manager/controllerdef.go; v2.7.0 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-tcpingress, env: CONTROLLER_ENABLE_CONTROLLER_TCPINGRESS, is: ["false"] }]
        apis: [configuration.konghq.com/v1beta1/TCPIngress]
      - releases: 2.0.6 to 2.7
        source: v2.0.6 internal/manager/controllerdef.go; v2.7.0 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-udpingress, env: CONTROLLER_ENABLE_CONTROLLER_UDPINGRESS, is: ["false"] }]
        apis: [configuration.konghq.com/v1beta1/UDPIngress]
      - releases: 2.6.0 to 2.7
        source: v2.6.0 internal/manager/controllerdef.go; v2.7.0 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-ingress-class-parameters, env: CONTROLLER_ENABLE_CONTROLLER_INGRESS_CLASS_PARAMETERS, is: ["false"] }
        apis: [configuration.konghq.com/v1alpha1/IngressClassParameters]
      - releases: 2.12.0 to 3.5.13
        source: v2.12.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kongconsumer, env: CONTROLLER_ENABLE_CONTROLLER_KONGCONSUMER, is: ["false"] }
        apis: [configuration.konghq.com/v1/KongConsumer, configuration.konghq.com/v1beta1/KongConsumerGroup]
      - releases: 2.12.0 to 3.5.13
        source: v2.12.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-kongingress, env: CONTROLLER_ENABLE_CONTROLLER_KONGINGRESS, is: ["false"] }]
        apis: [configuration.konghq.com/v1/KongIngress]
      - releases: 2.12.0 to 3.5.13
        source: v2.12.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-kongplugin, env: CONTROLLER_ENABLE_CONTROLLER_KONGPLUGIN, is: ["false"] }]
        apis: [configuration.konghq.com/v1/KongPlugin]
      - releases: 2.12.0 to 3.5.13
        source: v2.12.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-tcpingress, env: CONTROLLER_ENABLE_CONTROLLER_TCPINGRESS, is: ["false"] }]
        apis: [configuration.konghq.com/v1beta1/TCPIngress]
      - releases: 2.12.0 to 3.5.13
        source: v2.12.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-udpingress, env: CONTROLLER_ENABLE_CONTROLLER_UDPINGRESS, is: ["false"] }]
        apis: [configuration.konghq.com/v1beta1/UDPIngress]
      - releases: 2.12.0 to 3.5.13
        source: v2.12.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-ingress-class-parameters, env: CONTROLLER_ENABLE_CONTROLLER_INGRESS_CLASS_PARAMETERS, is: ["false"] }
        apis: [configuration.konghq.com/v1alpha1/IngressClassParameters]
      - releases: 2.12.0 to 3.5.13
        source: v2.12.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kongclusterplugin, env: CONTROLLER_ENABLE_CONTROLLER_KONGCLUSTERPLUGIN, is: ["false"] }
        apis: [configuration.konghq.com/v1/KongClusterPlugin]
      - releases: 3.0.0 to 3.0
        source: v3.0.0 internal/manager/controllerdef.go; v3.0.2 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kong-upstream-policy, env: CONTROLLER_ENABLE_CONTROLLER_KONG_UPSTREAM_POLICY, is: ["false"] }
        apis: [configuration.konghq.com/v1beta1/KongUpstreamPolicy]
      - releases: 3.1.3 to 3.5.13
        source: v3.1.3 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kong-upstream-policy, env: CONTROLLER_ENABLE_CONTROLLER_KONG_UPSTREAM_POLICY, is: ["false"] }
        apis: [configuration.konghq.com/v1beta1/KongUpstreamPolicy]
      - releases: 3.1.0 to 3.5.13
        source: v3.1.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless: [{ flag: enable-controller-kong-vault, env: CONTROLLER_ENABLE_CONTROLLER_KONG_VAULT, is: ["false"] }]
        apis: [configuration.konghq.com/v1alpha1/KongVault]
      - releases: 3.1.0 to 3.5.13
        source: v3.1.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kong-service-facade, env: CONTROLLER_ENABLE_CONTROLLER_KONG_SERVICE_FACADE, is: ["false"] }
        when: [{ flag: feature-gates, env: CONTROLLER_FEATURE_GATES, is: ["*KongServiceFacade=true*"] }]
        apis: [incubator.ingress-controller.konghq.com/v1alpha1/KongServiceFacade]
      - releases: 3.2.0 to 3.2
        source: v3.2.0 internal/manager/controllerdef.go; v3.2.4 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kong-custom-entity, env: CONTROLLER_ENABLE_CONTROLLER_KONG_CUSTOM_ENTITY, is: ["false"] }
        when: [{ flag: feature-gates, env: CONTROLLER_FEATURE_GATES, is: ["*KongCustomEntity=true*"] }]
        apis: [configuration.konghq.com/v1alpha1/KongCustomEntity]
      - releases: 3.3.0 to 3.5.13
        source: v3.3.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        unless:
          - { flag: enable-controller-kong-custom-entity, env: CONTROLLER_ENABLE_CONTROLLER_KONG_CUSTOM_ENTITY, is: ["false"] }
          - { flag: feature-gates, env: CONTROLLER_FEATURE_GATES, is: ["*KongCustomEntity=false*"] }
        apis: [configuration.konghq.com/v1alpha1/KongCustomEntity]
    optional:
      - releases: 2.0.6 to 2.7
        source: v2.0.6 internal/manager/controllerdef.go; v2.7.0 internal/manager/controllerdef.go
        kinds: [configuration.konghq.com/KongClusterPlugin]
        why: It asks discovery first.
      - releases: 2.8.0 to 2.11
        source: v2.8.0 internal/manager/controllerdef.go, internal/manager/conditions.go; v2.11.1 internal/manager/controllerdef.go, internal/manager/conditions.go
        kinds: ["configuration.konghq.com/*"]
        why: It asks discovery first.
      - releases: 3.1.0 to 3.1.2
        source: v3.1.0 internal/manager/controllerdef.go; v3.1.2 internal/manager/controllerdef.go
        kinds: [configuration.konghq.com/KongUpstreamPolicy]
        why: Its controller starts only once HTTPRoute is served.
      - releases: 3.1.0 to 3.5.13
        source: v3.1.0 internal/manager/setup.go; v3.5.13 internal/manager/setup.go
        kinds: [configuration.konghq.com/KongLicense]
        why: Its controller starts once the CRD appears.
      - releases: 2.6.0 to 3.5.13
        source: v2.6.0 internal/manager/controllerdef.go; v3.5.13 internal/manager/controllerdef.go
        kinds: ["gateway.networking.k8s.io/*"]
        why: It asks discovery first.
      - releases: 2.0.6 to 2.12
        source: v2.0.6 internal/manager/controllerdef.go; v2.12.8 internal/manager/controllerdef.go
        kinds: [networking.internal.knative.dev/Ingress]
        why: It asks discovery first.
