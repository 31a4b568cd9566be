# One cluster, then one object for each case with its verdict and what the message must mention.
# The last version of a CRD is stored, and -v1 is present with served: false. The answers are model-labelled.
crds:
  - { group: shop.example.org, kind: Cart, versions: [v1] }
  - { group: shop.example.org, kind: Voucher, versions: [-v1alpha1, v1beta1] }
  - { group: shop.example.org, kind: Fleet, versions: [v1], scale: true }
  - { group: gateway.networking.k8s.io, kind: Gateway, versions: [v1beta1] }
  - { group: gateway.networking.k8s.io, kind: GatewayClass, versions: [v1] }
  - { group: gateway.networking.k8s.io, kind: GRPCRoute, versions: [v1] }
  - { group: s3.aws.upbound.io, kind: Bucket, versions: [v1beta1] }
  - { group: infrastructure.cluster.x-k8s.io, kind: Rack, versions: [v1] }
  - { group: image.toolkit.fluxcd.io, kind: ImageUpdateAutomation, versions: [v1] }
  - { group: constraints.gatekeeper.sh, kind: NeedsOwner, versions: [v1beta1] }
  - { group: gateway.networking.k8s.io, kind: ReferenceGrant, versions: [v1beta1] }
  - { group: stunner.l7mp.io, kind: UDPRoute, versions: [v1] }
  - { group: stunner.l7mp.io, kind: GatewayConfig, versions: [v1] }
  - { group: syncset.gatekeeper.sh, kind: SyncSet, versions: [v1alpha1] }
  - { group: mutations.gatekeeper.sh, kind: Assign, versions: [v1] }
  - { group: expansion.gatekeeper.sh, kind: ExpansionTemplate, versions: [v1beta1] }
  - { group: cluster.x-k8s.io, kind: Machine, versions: [v1beta1, v1beta2] }
  - { group: cluster.x-k8s.io, kind: ClusterClass, versions: [v1beta2] }
  - { group: cluster.x-k8s.io, kind: MachineHealthCheck, versions: [v1beta2] }
  - { group: infra.example.org, kind: OldMachine, versions: [v1alpha4], labels: { cluster.x-k8s.io/v1alpha4: v1alpha4 } }
  - { group: infra.example.org, kind: FineMachine, versions: [v1alpha1, v1], labels: { cluster.x-k8s.io/v1beta1: v1_v1alpha9 } }
  - { group: infra.example.org, kind: LyingMachine, versions: [v1], labels: { cluster.x-k8s.io/v1beta2: v2_v1, cluster.x-k8s.io/v1beta1: v1 } }
  - { group: keda.sh, kind: ScaledObject, versions: [v1alpha1] }
  - { group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, versions: [v1] }
  - { group: cert-manager.io, kind: Certificate, versions: [v1] }
  - { group: cert-manager.io, kind: Issuer, versions: [v1] }
  - { group: apiextensions.crossplane.io, kind: Composition, versions: [v1] }
  - { group: protection.crossplane.io, kind: Usage, versions: [v1beta1] }
  - { group: kubernetes.crossplane.io, kind: Object, versions: [v1alpha2] }
  - { group: kustomize.toolkit.fluxcd.io, kind: Kustomization, versions: [v1] }
  - { group: notification.toolkit.fluxcd.io, kind: Receiver, versions: [v1] }
  - { group: kyverno.io, kind: Policy, versions: [v1] }
  - { group: eventing.knative.dev, kind: Trigger, versions: [v1] }
  - { group: messaging.knative.dev, kind: Subscription, versions: [v1] }
  - { group: sources.knative.dev, kind: SinkBinding, versions: [v1] }
  - { group: argoproj.io, kind: Rollout, versions: [v1alpha1] }
  - { group: argoproj.io, kind: Application, versions: [v1alpha1] }
---
name: a shape that is served
verdict: silent
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample }
  spec: { ref: { apiVersion: shop.example.org/v1beta1, kind: Voucher, name: x } }
---
name: a shape that is switched off
verdict: deny
mentions: ['spec.items[0]', 'served: false']
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample }
  spec: { items: [{ apiVersion: shop.example.org/v1alpha1, kind: Voucher, name: x }] }
---
name: a requirement on a custom resource
verdict: deny
mentions: ['Voucher']
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample, annotations: { gvkguard.io/requires: shop.example.org/v2/Voucher } }
  spec: {}
---
name: a requirement of a DaemonSet
verdict: deny
mentions: ['v2']
object:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: { name: sample, annotations: { gvkguard.io/requires: shop.example.org/v2 } }
  spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'a' }] } } }
---
name: an owner that is gone
verdict: deny
mentions: ['ownerReferences[0]', '1.16']
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: sample, ownerReferences: [{ apiVersion: apps/v1beta2, kind: Deployment, name: x, uid: '1' }] }
  spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'a' }] } } }
---
name: an HPA on a custom kind that scales
verdict: silent
object:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: sample }
  spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: shop.example.org/v1, kind: Fleet, name: x } }
---
name: an HPA on a custom kind that does not
verdict: deny
mentions: ['scale']
object:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: sample }
  spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: shop.example.org/v1, kind: Cart, name: x } }
---
name: an HPA with a kind in mixed case
verdict: deny
mentions: ['StatefulSet']
object:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: sample }
  spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: apps/v1, kind: Statefulset, name: x } }
---
name: an HPA with an object metric
verdict: deny
mentions: ['describedObject']
object:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: sample }
  spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: x }, metrics: [{ type: Object, object: { metric: { name: m }, target: { type: Value, value: '1' }, describedObject: { apiVersion: extensions/v1beta1, kind: Ingress, name: x } } }] }
---
name: a claim from a snapshot, without snapshots
verdict: deny
mentions: ['snapshot.storage.k8s.io']
object:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: sample }
  spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } }, dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: x } }
---
name: a bound claim
verdict: silent
object:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: sample }
  spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } }, volumeName: v, dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: x } }
---
name: a clone of a claim
verdict: silent
object:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: sample }
  spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } }, dataSource: { kind: PersistentVolumeClaim, name: x } }
---
name: a claim template with a missing populator
verdict: deny
mentions: ['volumeClaimTemplates[0]']
object:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: { name: sample }
  spec: { selector: { matchLabels: { a: b } }, volumeClaimTemplates: [{ metadata: { name: d }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } }, dataSourceRef: { apiGroup: gone.example.org, kind: Thing, name: x } } }], template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'a' }] } } }
---
name: an Ingress with a missing resource backend
verdict: warn
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: sample }
  spec: { defaultBackend: { resource: { apiGroup: gone.example.org, kind: Thing, name: x } } }
---
name: an Ingress that says nothing of issuers
verdict: silent
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: sample, annotations: { a: b } }
  spec: { defaultBackend: { service: { name: x, port: { number: 80 } } } }
---
name: an Ingress with a missing external issuer
verdict: deny
mentions: ['gone.example.org']
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: sample, annotations: { cert-manager.io/issuer-group: gone.example.org } }
  spec: { defaultBackend: { service: { name: x, port: { number: 80 } } } }
---
name: a route whose parent is a Service, without its group
verdict: deny
mentions: ['group: ""']
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: { name: sample }
  spec: { parentRefs: [{ kind: Service, name: x }] }
---
name: a mesh route
verdict: silent
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: { name: sample }
  spec: { parentRefs: [{ group: '', kind: Service, name: x }] }
---
name: a mirror under a backend
verdict: deny
mentions: ['Service']
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ name: x, filters: [{ requestMirror: { backendRef: { kind: Servcie, name: x } } }] }] }] }
---
name: Traefik's built-in backend
verdict: silent
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: traefik.io, kind: TraefikService, name: api@internal }] }] }
---
name: a listener allows a missing route
verdict: warn
mentions: ['TCPRoute']
object:
  apiVersion: gateway.networking.k8s.io/v1beta1
  kind: Gateway
  metadata: { name: sample }
  spec: { listeners: [{ allowedRoutes: { kinds: [{ kind: TCPRoute }] } }] }
---
name: a grant for a missing kind
verdict: warn
object:
  apiVersion: gateway.networking.k8s.io/v1beta1
  kind: ReferenceGrant
  metadata: { name: sample }
  spec: { to: [{ group: gone.example.org, kind: Thing, name: x }] }
---
name: a class with group core
verdict: warn
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayClass
  metadata: { name: sample }
  spec: { controllerName: example.org/c, parametersRef: { group: core, kind: ConfigMap, name: x } }
---
name: STUNner's class with a kind in lower case
verdict: deny
mentions: ['GatewayConfig']
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayClass
  metadata: { name: sample }
  spec: { controllerName: stunner.l7mp.io/gateway-operator, parametersRef: { group: stunner.l7mp.io, kind: gatewayconfig, name: x } }
---
name: STUNner rejects group core
verdict: deny
object:
  apiVersion: stunner.l7mp.io/v1
  kind: UDPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ group: core, name: x }] }] }
---
name: STUNner takes few backends
verdict: warn
mentions: ['StaticService']
object:
  apiVersion: stunner.l7mp.io/v1
  kind: UDPRoute
  metadata: { name: sample }
  spec: { rules: [{ backendRefs: [{ kind: ConfigMap, name: x }] }] }
---
name: STUNner takes group v1 for its Secret
verdict: warn
object:
  apiVersion: stunner.l7mp.io/v1
  kind: GatewayConfig
  metadata: { name: sample }
  spec: { authRef: { group: v1, name: x } }
---
name: a SyncSet without a group
verdict: deny
mentions: ['group: apps']
object:
  apiVersion: syncset.gatekeeper.sh/v1alpha1
  kind: SyncSet
  metadata: { name: sample }
  spec: { gvks: [{ version: v1, kind: Deployment }] }
---
name: a mutator for old and new versions
verdict: silent
object:
  apiVersion: mutations.gatekeeper.sh/v1
  kind: Assign
  metadata: { name: sample }
  spec: { applyTo: [{ groups: [extensions, apps], versions: [v1beta1, v1], kinds: [Deployment] }] }
---
name: a mutator for an old version alone
verdict: warn
object:
  apiVersion: mutations.gatekeeper.sh/v1
  kind: Assign
  metadata: { name: sample }
  spec: { applyTo: [{ groups: [batch], versions: [v1beta1], kinds: [CronJob] }] }
---
name: a kind that lives in memory only
verdict: silent
object:
  apiVersion: expansion.gatekeeper.sh/v1beta1
  kind: ExpansionTemplate
  metadata: { name: sample }
  spec: { generatedGVK: { group: gone.example.org, version: v1, kind: Thing } }
---
name: the older contract still counts, and its highest version is taken
verdict: silent
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata: { name: sample }
  spec: { infrastructureRef: { apiGroup: infra.example.org, kind: FineMachine, name: x } }
---
name: a contract that is too old
verdict: deny
mentions: ['cluster.x-k8s.io/v1beta2 or cluster.x-k8s.io/v1beta1']
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata: { name: sample }
  spec: { infrastructureRef: { apiGroup: infra.example.org, kind: OldMachine, name: x } }
---
name: the first label decides, and no other is tried
verdict: deny
mentions: ['use v2']
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata: { name: sample }
  spec: { bootstrap: { configRef: { apiGroup: infra.example.org, kind: LyingMachine, name: x } } }
---
name: the written version is ignored
verdict: warn
object:
  apiVersion: cluster.x-k8s.io/v1beta1
  kind: Machine
  metadata: { name: sample }
  spec: { infrastructureRef: { apiVersion: infra.example.org/v1alpha3, kind: FineMachine, name: x } }
---
name: a class takes the version as written
verdict: deny
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterClass
  metadata: { name: sample }
  spec: { infrastructure: { templateRef: { apiVersion: infra.example.org/v1alpha3, kind: FineMachine, name: x } } }
---
name: a class needs a label, whatever that says
verdict: silent
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterClass
  metadata: { name: sample }
  spec: { infrastructure: { templateRef: { apiVersion: infra.example.org/v1, kind: LyingMachine, name: x } } }
---
name: remediation reads no label
verdict: silent
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineHealthCheck
  metadata: { name: sample }
  spec: { remediation: { templateRef: { apiVersion: infra.example.org/v1alpha4, kind: OldMachine, name: x } } }
---
name: KEDA ignores the version of a Deployment
verdict: warn
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: { name: sample }
  spec: { scaleTargetRef: { apiVersion: apps/v1beta1, name: x } }
---
name: KEDA minds its group
verdict: deny
mentions: ['apps/v1']
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: { name: sample }
  spec: { scaleTargetRef: { apiVersion: extensions/v1beta1, name: x } }
---
name: KEDA minds the version of other kinds
verdict: deny
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: { name: sample }
  spec: { scaleTargetRef: { apiVersion: shop.example.org/v2, kind: Fleet, name: x } }
---
name: a VPA takes a DaemonSet without an apiVersion
verdict: silent
object:
  apiVersion: autoscaling.k8s.io/v1
  kind: VerticalPodAutoscaler
  metadata: { name: sample }
  spec: { targetRef: { kind: DaemonSet, name: x } }
---
name: a VPA ignores the group of a Deployment
verdict: warn
object:
  apiVersion: autoscaling.k8s.io/v1
  kind: VerticalPodAutoscaler
  metadata: { name: sample }
  spec: { targetRef: { apiVersion: extensions/v1beta1, kind: Deployment, name: x } }
---
name: a VPA needs scale of other kinds
verdict: deny
object:
  apiVersion: autoscaling.k8s.io/v1
  kind: VerticalPodAutoscaler
  metadata: { name: sample }
  spec: { targetRef: { apiVersion: shop.example.org/v1, kind: Cart, name: x } }
---
name: cert-manager's defaults
verdict: silent
object:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: { name: sample }
  spec: { issuerRef: { name: x } }
---
name: cert-manager minds case
verdict: deny
mentions: ['Issuer']
object:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: { name: sample }
  spec: { issuerRef: { kind: issuer, name: x } }
---
name: a Composition ahead of its XRD
verdict: warn
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { compositeTypeRef: { apiVersion: shop.example.org/v1, kind: XShop } }
---
name: a Composition of Crossplane 1 builds a dropped version
verdict: deny
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { resources: [{ base: { apiVersion: shop.example.org/v1alpha1, kind: Voucher } }] }
---
name: another function's input
verdict: silent
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { pipeline: [{ input: { apiVersion: f.example.org/v1, kind: Resources, resources: [{ base: { apiVersion: gone.example.org/v1, kind: Thing, name: x } }] } }] }
---
name: a Usage of a missing kind
verdict: deny
object:
  apiVersion: protection.crossplane.io/v1beta1
  kind: Usage
  metadata: { name: sample }
  spec: { of: { apiVersion: gone.example.org/v1, kind: Thing, resourceRef: { name: x } } }
---
name: an Object's references are local
verdict: deny
object:
  apiVersion: kubernetes.crossplane.io/v1alpha2
  kind: Object
  metadata: { name: sample }
  spec: { references: [{ patchesFrom: { apiVersion: gone.example.org/v1, kind: Thing, name: x } }] }
---
name: Flux never reads a source's apiVersion, nor checks while it waits
verdict: silent
object:
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: { name: sample }
  spec: { wait: true, sourceRef: { apiVersion: gone.example.org/v1, kind: Thing, name: x }, healthChecks: [{ apiVersion: gone.example.org/v1, kind: Thing, name: x }] }
---
name: Flux's default for a health check
verdict: silent
object:
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: { name: sample }
  spec: { healthChecks: [{ kind: Deployment, name: x }], patches: [{ target: { group: gone.example.org, version: v1, kind: Thing } }] }
---
name: a Receiver minds the version
verdict: deny
mentions: ['resources[1]']
object:
  apiVersion: notification.toolkit.fluxcd.io/v1
  kind: Receiver
  metadata: { name: sample }
  spec: { resources: [{ kind: GitRepository, name: x }, { apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, name: x }] }
---
name: Kyverno's good spellings
verdict: silent
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ match: { all: [{ resources: { kinds: ['*/*', '*/status', 'v1/Deployment', 'Pod.status', 'v1/Pod/exec', 'apps/*/Deployment', 'apps/v1/Deployment/scale', '*Set', '{{ k }}'] } }] } }] }
---
name: Kyverno misreads group/Kind
verdict: warn
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ match: { all: [{ resources: { kinds: ['apps/Deployment'] } }] } }] }
---
name: Kyverno misreads Kind.group
verdict: warn
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ match: { all: [{ resources: { kinds: ['Deployment.apps'] } }] } }] }
---
name: Kyverno misreads a star for the group
verdict: warn
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ match: { all: [{ resources: { kinds: ['*/v1/Pod'] } }] } }] }
---
name: Kyverno misreads five pieces
verdict: warn
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ match: { all: [{ resources: { kinds: ['a/b/c/d/e'] } }] } }] }
---
name: Kyverno generates a removed kind
verdict: deny
mentions: ['policy/v1']
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ generate: { apiVersion: policy/v1beta1, kind: PodDisruptionBudget } }] }
---
name: Kyverno searches every group
verdict: silent
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ generate: { kind: NetworkPolicy }, mutate: { targets: [{ apiVersion: v1, kind: Deployment }, { apiVersion: v1, kind: Node/status }] }, validate: { pattern: { apiVersion: gone.example.org/v1, kind: Thing, name: x } } }] }
---
name: Kyverno clones a missing kind
verdict: deny
mentions: ['kinds[1]']
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ generate: { cloneList: { kinds: [v1/Secret, gone.example.org/v1/Thing] } } }] }
---
name: Knative guesses a wrong plural
verdict: deny
mentions: ['gatewaies']
object:
  apiVersion: eventing.knative.dev/v1
  kind: Trigger
  metadata: { name: sample }
  spec: { subscriber: { ref: { apiVersion: gateway.networking.k8s.io/v1beta1, kind: Gateway, name: x } } }
---
name: a SinkBinding guesses the same one right
verdict: silent
object:
  apiVersion: sources.knative.dev/v1
  kind: SinkBinding
  metadata: { name: sample }
  spec: { subject: { apiVersion: gateway.networking.k8s.io/v1beta1, kind: Gateway, name: x } }
---
name: a dead letter sink is missing
verdict: deny
object:
  apiVersion: eventing.knative.dev/v1
  kind: Trigger
  metadata: { name: sample }
  spec: { delivery: { deadLetterSink: { ref: { apiVersion: gone.example.org/v1, kind: Thing, name: x } } } }
---
name: a channel by group
verdict: silent
object:
  apiVersion: messaging.knative.dev/v1
  kind: Subscription
  metadata: { name: sample }
  spec: { channel: { group: shop.example.org, kind: Cart, name: x } }
---
name: a Rollout minds the version
verdict: deny
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata: { name: sample }
  spec: { workloadRef: { apiVersion: apps/v1beta2, kind: Deployment, name: x } }
---
name: an Application for this cluster
verdict: warn
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: { name: sample }
  spec: { destination: { name: in-cluster }, ignoreDifferences: [{ group: gone.example.org, kind: Thing, name: x }] }
---
name: an Application for another cluster
verdict: silent
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: { name: sample }
  spec: { destination: { name: far }, ignoreDifferences: [{ group: gone.example.org, kind: Thing, name: x }] }
---
name: Envoy Gateway without HTTPRoute
verdict: deny
mentions: ['HTTPRoute']
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: sample }
  spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'docker.io/envoyproxy/gateway:v1.2.0' }] } } }
---
name: NGINX Gateway Fabric under its old name
verdict: deny
mentions: ['Gateway']
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: sample }
  spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'ghcr.io/nginxinc/nginx-gateway-fabric:1.4.0' }] } } }
---
name: Talos on the contract that is gone
verdict: deny
mentions: ['v1alpha3']
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: sample }
  spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'ghcr.io/talos-systems/cluster-api-control-plane-talos-controller:v0.2.0' }] } } }
---
name: KEDA newer than is known
verdict: warn
mentions: ['ScaledJob']
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: sample }
  spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'ghcr.io/kedacore/keda:9.0.0' }] } } }
---
name: casskop under its new name
verdict: deny
mentions: ['db.orange.com']
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: sample }
  spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: 'ghcr.io/cscetbon/casskop:2.3.0' }] } } }
---
name: image automation never reads its source's version
verdict: silent
object:
  apiVersion: image.toolkit.fluxcd.io/v1
  kind: ImageUpdateAutomation
  metadata: { name: sample }
  spec: { sourceRef: { apiVersion: source.toolkit.fluxcd.io/v1beta1, kind: GitRepository, name: x } }
---
name: a composite that is defined in the same apply
verdict: warn
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { resources: [{ base: { apiVersion: shop.example.org/v1, kind: XCart } }] }
---
name: such a composite without the X
verdict: warn
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { resources: [{ base: { apiVersion: shop.example.org/v1, kind: Warehouse } }] }
---
name: such a composite in a group of Upbound's
verdict: warn
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { resources: [{ base: { apiVersion: s3.aws.upbound.io/v1beta1, kind: XBucket } }] }
---
name: a misspelt kind in a Composition
verdict: deny
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { resources: [{ base: { apiVersion: shop.example.org/v1beta1, kind: Vuocher } }] }
---
name: a kind that the provider does not have
verdict: deny
object:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: { name: sample }
  spec: { resources: [{ base: { apiVersion: s3.aws.upbound.io/v1beta1, kind: Pail } }] }
---
name: a shape below a kubeconfig, deep down
verdict: warn
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample }
  spec: { steps: [{ kubeConfigSecret: x, then: { ref: { apiVersion: gone.example.org/v1, kind: Thing, name: x } } }] }
---
name: a shape beside a cluster's name
verdict: warn
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample }
  spec: { steps: [{ clusterName: far, ref: { apiVersion: gone.example.org/v1, kind: Thing, name: x } }] }
---
name: a shape beside references to clusters
verdict: warn
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample }
  spec: { to: { clusterRefs: [far], ref: { apiVersion: gone.example.org/v1, kind: Thing, name: x } } }
---
name: a shape beside a server's address
verdict: warn
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample }
  spec: { to: { server: { url: "https://far.example.org" }, ref: { apiVersion: gone.example.org/v1, kind: Thing, name: x } } }
---
name: a shape whose neighbour alone names a cluster
verdict: deny
object:
  apiVersion: shop.example.org/v1
  kind: Cart
  metadata: { name: sample }
  spec: { steps: [{ cluster: far }, { ref: { apiVersion: gone.example.org/v1, kind: Thing, name: x } }] }
---
name: Cluster API's clusterName is no other cluster
verdict: deny
object:
  apiVersion: infrastructure.cluster.x-k8s.io/v1
  kind: Rack
  metadata: { name: sample }
  spec: { clusterName: made, ref: { apiVersion: gone.example.org/v1, kind: Thing, name: x } }
---
name: advice for a list names the list
verdict: warn
mentions: ["Write `batch` in `apiGroups`."]
object:
  apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: NeedsOwner
  metadata: { name: sample }
  spec: { match: { kinds: [{ apiGroups: [batch/v1], kinds: [Job] }] } }
---
name: advice for a piece of text is such a piece
verdict: warn|deny
mentions: ["Write batch/v1/CronJob."]
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: { name: sample }
  spec: { rules: [{ match: { any: [{ resources: { kinds: [batch/v1beta1/CronJob] } }] } }] }
