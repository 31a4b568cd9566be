ecosystem: Flux

rules:
  - name: flux-other-cluster
    source: fluxcd/pkg apis/meta/reference_types.go
    holders: &appliers [kustomize.toolkit.fluxcd.io/Kustomization, helm.toolkit.fluxcd.io/HelmRelease]
    paths: ["spec.{healthChecks,healthCheckExprs}[]"]
    when: { spec.kubeConfig: ["?*"] }
    role: remote

  - name: flux-unused-health-checks
    source: fluxcd/kustomize-controller internal/controller/kustomization_controller.go
    holders: [kustomize.toolkit.fluxcd.io/Kustomization]
    paths: ["spec.healthChecks[]"]
    when: { spec.wait: ["true"] }
    role: skip

  # They run after the apply, which may itself install the CRD.
  - name: flux-health-checks
    source: fluxcd/kustomize-controller internal/inventory/inventory.go
    holders: [kustomize.toolkit.fluxcd.io/Kustomization]
    paths: ["spec.healthChecks[]"]
    defaults: { apiVersion: apps/v1 }
    defaultWhenEmpty: true
    resolve: any-version
    case: mapper
    warnOnly: true

  - name: flux-health-check-expressions
    source: fluxcd/pkg runtime/cel/status_reader.go
    holders: *appliers
    paths: ["spec.healthCheckExprs[]"]
    role: selector
    resolve: any-version

  # The kind is one of a few constants, and the apiVersion is never read.
  - name: flux-sources
    source: fluxcd/kustomize-controller api/v1/reference_types.go; fluxcd/notification-controller internal/server/event_handlers.go
    holders:
      - kustomize.toolkit.fluxcd.io/Kustomization
      - helm.toolkit.fluxcd.io/HelmRelease
      - source.toolkit.fluxcd.io/HelmChart
      - notification.toolkit.fluxcd.io/Alert
    paths: ["spec.{sourceRef,chartRef,chart.spec.sourceRef,eventSources}"]
    role: skip

  - name: flux-image-automation-source
    source: fluxcd/image-automation-controller internal/source/source.go
    holders: [image.toolkit.fluxcd.io/ImageUpdateAutomation]
    paths: [spec.sourceRef]
    role: skip

  # Regular expressions, matched against rendered manifests.
  - name: flux-patch-targets
    source: fluxcd/pkg apis/kustomize/kustomize_types.go
    holders: *appliers
    paths: ["spec.{patches,patchesStrategicMerge,patchesJson6902,ignore,postRenderers,driftDetection}"]
    role: skip

  - name: flux-receiver
    source: fluxcd/notification-controller internal/server/receiver_handlers.go
    holders: [notification.toolkit.fluxcd.io/Receiver]
    paths: ["spec.resources[]"]
    when: { ./apiVersion: ["?*"] }
    case: mapper
