# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: shop.example.org, kind: Till, versions: [-v1alpha1, v1] }

cases:
  - rule: owner-references
    name: An owner at a version that is no longer served
    verdict: deny
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        ownerReferences: [{ apiVersion: shop.example.org/v1alpha1, kind: Till, name: main, uid: "1" }]

  - rule: owner-references
    name: An owner that is served
    verdict: silent
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { ownerReferences: [{ apiVersion: shop.example.org/v1, kind: Till, name: main, uid: "1" }] }

  - rule: hpa-scale-target
    name: A Deployment in a removed group
    verdict: deny
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      spec: { scaleTargetRef: { apiVersion: extensions/v1beta1, kind: Deployment, name: web } }

  - rule: hpa-scale-target
    name: A DaemonSet, which does not scale
    verdict: deny
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      spec: { scaleTargetRef: { apiVersion: apps/v1, kind: DaemonSet, name: web } }

  - rule: hpa-scale-target
    name: A Deployment at a removed version
    verdict: warn
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      spec: { scaleTargetRef: { apiVersion: apps/v1beta2, kind: Deployment, name: web } }

  - rule: hpa-scale-target
    name: A Deployment
    verdict: silent
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      spec: { scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web } }

  - rule: hpa-object-metric
    name: A metric of an Ingress in a removed group
    verdict: deny
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      spec:
        metrics:
          - object: { describedObject: { apiVersion: extensions/v1beta1, kind: Ingress, name: web } }

  - rule: hpa-object-metric
    name: A metric of an Ingress
    verdict: silent
    object:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      spec:
        metrics:
          - object: { describedObject: { apiVersion: networking.k8s.io/v1, kind: Ingress, name: web } }

  - rule: bound-claim
    name: A bound claim whose source is gone
    verdict: silent
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: { volumeName: data, dataSourceRef: { apiGroup: mills.example.org, kind: Mill, name: main } }

  - rule: claim-data-source-ref
    name: A populator that is not installed
    verdict: deny
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: { dataSourceRef: { apiGroup: mills.example.org, kind: Mill, name: main } }

  - rule: claim-data-source-ref
    name: The clone of a claim
    verdict: silent
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: { dataSourceRef: { kind: PersistentVolumeClaim, name: main } }

  - rule: claim-data-source-snapshot
    name: A snapshot without its CRD
    verdict: deny
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: { dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly } }

  - rule: claim-data-source-snapshot
    name: A snapshot that a bound claim no longer needs
    verdict: silent
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec:
        volumeName: data
        dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }

  - rule: claim-data-source-other
    name: A source that the API server drops
    verdict: warn
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: { dataSource: { apiGroup: shop.example.org, kind: Till, name: main } }

  - rule: claim-data-source-other
    name: The clone of a claim
    verdict: silent
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      spec: { dataSource: { kind: PersistentVolumeClaim, name: main } }

  - rule: claim-template-data-source-ref
    name: A template whose populator is not installed
    verdict: deny
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      spec:
        volumeClaimTemplates:
          - spec: { dataSourceRef: { apiGroup: mills.example.org, kind: Mill, name: main } }

  - rule: claim-template-data-source-ref
    name: A template whose populator is served
    verdict: silent
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      spec:
        volumeClaimTemplates:
          - spec: { dataSourceRef: { apiGroup: shop.example.org, kind: Till, name: main } }

  - rule: claim-template-data-source-snapshot
    name: A template from a snapshot without its CRD
    verdict: deny
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      spec:
        volumeClaimTemplates:
          - spec: { dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly } }

  - rule: claim-template-data-source-snapshot
    name: A template that clones a claim instead
    verdict: silent
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      spec:
        volumeClaimTemplates: [{ spec: { dataSource: { kind: PersistentVolumeClaim, name: main } } }]

  - rule: claim-template-data-source-other
    name: A template whose source the API server drops
    verdict: warn
    object:
      apiVersion: v1
      kind: Pod
      spec:
        volumes:
          - ephemeral:
              volumeClaimTemplate:
                spec: { dataSource: { apiGroup: shop.example.org, kind: Till, name: main } }

  - rule: claim-template-data-source-other
    name: An ephemeral clone of a claim
    verdict: silent
    object:
      apiVersion: v1
      kind: Pod
      spec:
        volumes:
          - ephemeral:
              volumeClaimTemplate: { spec: { dataSource: { kind: PersistentVolumeClaim, name: main } } }

  - rule: ingress-resource-backend
    name: A backend in a group that is not installed
    verdict: warn
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      spec: { defaultBackend: { resource: { apiGroup: mills.example.org, kind: Mill, name: main } } }

  - rule: ingress-resource-backend
    name: A backend of a served kind
    verdict: silent
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      spec: { defaultBackend: { resource: { apiGroup: shop.example.org, kind: Till, name: main } } }

  - rule: ingress-class-parameters
    name: Parameters in a group that is not installed
    verdict: warn
    object:
      apiVersion: networking.k8s.io/v1
      kind: IngressClass
      spec: { parameters: { apiGroup: mills.example.org, kind: Mill, name: main } }

  - rule: ingress-class-parameters
    name: Parameters in a ConfigMap
    verdict: silent
    object:
      apiVersion: networking.k8s.io/v1
      kind: IngressClass
      spec: { parameters: { kind: ConfigMap, name: main } }
