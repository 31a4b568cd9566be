operator: NGINX Ingress Controller
upstream:
  repository: nginx/kubernetes-ingress
  crds: ["deployments/common/crds/*.yaml", "config/crd/bases/*.yaml"]
  setUp: ["cmd/nginx-ingress/*.go", "internal/k8s/*.go"]
  manifests: [deployments/deployment/nginx-ingress.yaml]
images:
  # With a read-only root file system, an init container copies files out of this image.
  - name: nginx-ingress-controller
    repositories:
      - nginx/nginx-ingress
      - nginxinc/kubernetes-ingress
      - nginx-ic/nginx-plus-ingress
      - nginx-ic-dos/nginx-plus-ingress
      - nginx-ic-nap/nginx-plus-ingress
    tagSuffixes: ["-alpine", "-alpine-fips", "-ubi"]
    readUpTo: 5.5.4
    unless: [{ word: [cp] }]
    needs:
      - releases: 2.0.3 to 5.5.4
        source: v2.0.3 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go
        unless: [{ flag: enable-custom-resources, is: ["false"] }]
        apis: [k8s.nginx.org/v1/Policy, k8s.nginx.org/v1/VirtualServer, k8s.nginx.org/v1/VirtualServerRoute]
      - releases: 2.0.3 to 3.3
        source: v2.0.3 internal/k8s/controller.go; v3.3.2 internal/k8s/controller.go
        unless: [{ flag: enable-custom-resources, is: ["false"] }]
        apis: [k8s.nginx.org/v1alpha1/TransportServer]
      - releases: 3.4.0 to 5.5.4
        source: v3.4.0 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go, internal/k8s/transport_server.go
        unless: [{ flag: enable-custom-resources, is: ["false"] }]
        apis: [k8s.nginx.org/v1/TransportServer]
      - releases: 2.0.3 to 3.3
        source: v2.0.3 internal/k8s/controller.go; v3.3.2 internal/k8s/controller.go
        when: [{ flag: global-configuration, is: ["*/*"] }]
        unless: [{ flag: enable-custom-resources, is: ["false"] }]
        apis: [k8s.nginx.org/v1alpha1/GlobalConfiguration]
      - releases: 3.4.0 to 5.5.4
        source: v3.4.0 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go, internal/k8s/global_configuration.go
        when: [{ flag: global-configuration, is: ["*/*"] }]
        unless: [{ flag: enable-custom-resources, is: ["false"] }]
        apis: [k8s.nginx.org/v1/GlobalConfiguration]
      - releases: 2.0.3 to 5.5.4
        source: v2.0.3 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go, internal/k8s/appprotect_waf.go
        when: [{ flag: enable-app-protect }]
        apis:
          - appprotect.f5.com/v1beta1/APLogConf
          - appprotect.f5.com/v1beta1/APPolicy
          - appprotect.f5.com/v1beta1/APUserSig
      - releases: 2.1.0 to 5.5.4
        source: v2.1.0 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go, internal/k8s/appprotect_dos.go
        when: [{ flag: enable-app-protect-dos }]
        apis:
          - appprotectdos.f5.com/v1beta1/APDosLogConf
          - appprotectdos.f5.com/v1beta1/APDosPolicy
          - appprotectdos.f5.com/v1beta1/DosProtectedResource
      - releases: 3.0.0 to 5.5.4
        source: v3.0.0 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go, internal/k8s/endpoint_slice.go
        apis: [discovery.k8s.io/v1/EndpointSlice]
    optional:
      - releases: 2.2.0 to 5.5.4
        source: v2.2.0 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go
        kinds: [cert-manager.io/Certificate]
        why: A flag turns its controller on, and start-up does not wait for it.
      - releases: 2.3.0 to 5.5.4
        source: v2.3.0 internal/k8s/controller.go; v5.5.4 internal/k8s/controller.go
        kinds: [externaldns.nginx.org/DNSEndpoint]
        why: A flag turns its controller on, and start-up does not wait for it.
