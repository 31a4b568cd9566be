ecosystem: Kubernetes

lookAlikes:
  # Formats of configuration files.
  - "*.config.k8s.io/*"
  - "config.kubernetes.io/*"
  - "audit.k8s.io/*"
  - "apiserver.k8s.io/*"
  - "client.authentication.k8s.io/*"
  - "*.kubelet.k8s.io/*"
  - "kubeadm.k8s.io/*"
  - "kind.x-k8s.io/*"
  - "skaffold/*"
  - "backstage.io/*"
  - "/Config"
  # RBAC subjects.
  - "rbac.authorization.k8s.io/User"
  - "rbac.authorization.k8s.io/Group"
  - "/User"
  - "/Group"
  # Bodies of requests, answers and subresources.
  - "admission.k8s.io/*"
  - "meta.k8s.io/*"
  - "/*List"
  - "/*Options"
  - "/Status"
  - "*/Scale"
  - "*/Eviction"
  - "*/TokenRequest"

rules:
  - name: owner-references
    source: kubernetes/kubernetes pkg/controller/garbagecollector/operations.go
    holders: ["*"]
    paths: ["metadata.ownerReferences[]"]
    role: owner
    case: mapper
    coreAliases: []
    advice: Until then the garbage collector cannot delete this object along with its owner.

  - name: hpa-scale-target
    source: kubernetes/kubernetes pkg/controller/podautoscaler/horizontal.go
    holders: [autoscaling/HorizontalPodAutoscaler]
    paths: [spec.scaleTargetRef]
    resolve: any-version
    scale: true
    case: mapper
    coreAliases: []

  - name: hpa-object-metric
    source: kubernetes/kubernetes pkg/controller/podautoscaler/metrics/client.go
    holders: [autoscaling/HorizontalPodAutoscaler]
    paths: ["spec.metrics[].object.describedObject"]
    resolve: any-version
    case: mapper
    coreAliases: []

  # A claim that has its volume never reads its source again.
  - name: bound-claim
    source: kubernetes-csi/external-provisioner pkg/controller/controller.go
    holders: [v1/PersistentVolumeClaim]
    paths: ["spec.{dataSource,dataSourceRef}"]
    when: { spec.volumeName: ["?*"] }
    role: skip

  - name: claim-data-source-ref
    source: kubernetes/kubernetes pkg/api/persistentvolumeclaim/util.go
    holders: [v1/PersistentVolumeClaim]
    paths: [spec.dataSourceRef]
    <<: &data-source
      fields: { group: apiGroup, kind: kind }
      case: strict
      coreAliases: []

  # The API server copies the two fields to each other, so dataSource counts only where it stands alone.
  - name: claim-data-source-snapshot
    source: kubernetes/kubernetes pkg/api/persistentvolumeclaim/util.go
    holders: [v1/PersistentVolumeClaim]
    paths: [spec.dataSource]
    when: &snapshot
      ../dataSourceRef: [""]
      ./apiGroup: [snapshot.storage.k8s.io]
      ./kind: [VolumeSnapshot]
    <<: *data-source

  - name: claim-data-source-other
    source: kubernetes/kubernetes pkg/api/persistentvolumeclaim/util.go
    holders: [v1/PersistentVolumeClaim]
    paths: [spec.dataSource]
    <<: [*data-source, &dropped {
      when: { ../dataSourceRef: [""] },
      accepts: [v1/PersistentVolumeClaim, snapshot.storage.k8s.io/VolumeSnapshot],
      warnOnly: true,
      advice: "The API server drops such a dataSource and makes an empty volume: use dataSourceRef." }]

  - name: claim-template-data-source-ref
    source: &templates kubernetes/kubernetes pkg/controller/statefulset/stateful_set_utils.go, pkg/controller/volume/ephemeral/controller.go
    holders: &pod-holders
      - "apps/{Deployment,StatefulSet,DaemonSet,ReplicaSet}"
      - "batch/{Job,CronJob}"
      - "v1/{Pod,PodTemplate,ReplicationController}"
    paths:
      - "spec.volumeClaimTemplates[].spec.dataSourceRef"
      - "{spec,template.spec,spec.template.spec,spec.jobTemplate.spec.template.spec}.volumes[].ephemeral.volumeClaimTemplate.spec.dataSourceRef"
    <<: *data-source

  - name: claim-template-data-source-snapshot
    source: *templates
    holders: *pod-holders
    paths: &template-data-sources
      - "spec.volumeClaimTemplates[].spec.dataSource"
      - "{spec,template.spec,spec.template.spec,spec.jobTemplate.spec.template.spec}.volumes[].ephemeral.volumeClaimTemplate.spec.dataSource"
    when: *snapshot
    <<: *data-source

  - name: claim-template-data-source-other
    source: *templates
    holders: *pod-holders
    paths: *template-data-sources
    <<: [*data-source, *dropped]

  # Each ingress controller decides what these mean, so they only warn.
  - name: ingress-resource-backend
    source: kubernetes/api networking/v1/types.go
    holders: ["{networking.k8s.io,extensions}/Ingress"]
    paths: [spec.defaultBackend.resource, "spec.rules[].http.paths[].backend.resource"]
    fields: { group: apiGroup, kind: kind }
    warnOnly: true

  - name: ingress-class-parameters
    source: kubernetes/api networking/v1/types.go
    holders: [networking.k8s.io/IngressClass]
    paths: [spec.parameters]
    fields: { group: apiGroup, kind: kind }
    warnOnly: true
