# What implementations of the Gateway API take in an HTTPRoute, in the format of ecosystems.yaml, whose cluster
# must lack that kind. The answers are model-labelled.
crds:
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1beta1] }
  - { group: gateway.networking.k8s.io, kind: HTTPRoute, versions: [v1] }
---
name: a host name as Istio's backend
verdict: silent
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: networking.istio.io, kind: Hostname, name: a.example.org }] }] }
---
name: a host name in another group
verdict: deny
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: gone.example.org, kind: Hostname, name: a.example.org }] }] }
---
name: Gloo delegates to the routes with a label
verdict: silent
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: delegation.gateway.solo.io, kind: label, name: x }] }] }
---
name: an AWS target group, whatever its group
verdict: silent
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: elbv2.k8s.aws, kind: TargetGroupName, name: x }] }] }
---
name: a Gateway as an AWS backend has no group
verdict: warn
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ kind: Gateway, name: x }] }] }
---
name: HAProxy's name for the group of a Service
verdict: warn
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: networking.k8s.io, kind: Service, name: x }] }] }
---
name: VPC Lattice imports a service without a group
verdict: warn
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ kind: ServiceImport, name: x }] }] }
---
name: a Traefik service of another provider
verdict: silent
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: traefik.io, kind: TraefikService, name: x@docker }] }] }
---
name: a Traefik service that Traefik 2 takes by name
verdict: warn
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: traefik.containo.us, kind: TraefikService, name: x }] }] }
---
name: APISIX finds a plugin by its kind
verdict: warn
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: sample }
  spec: { rules: [{ filters: [{ extensionRef: { group: apisix.example.org, kind: PluginConfig, name: x } }] }] }
