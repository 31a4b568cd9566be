operator: CSI snapshot controller
upstream:
  repository: kubernetes-csi/external-snapshotter
  crds: ["client/config/crd/*.yaml"]
  setUp: [cmd/snapshot-controller/main.go, cmd/csi-snapshotter/main.go, "pkg/*_controller_base.go"]
  manifests: ["deploy/kubernetes/*/setup-*.yaml"]
  placeholders:
    snapshot-controller: ["*/k8s-staging-sig-storage/snapshot-controller:*"]
    csi-snapshotter: ["*/k8s-staging-sig-storage/csi-snapshotter:*"]
images:
  - name: snapshot-controller
    repositories: [sig-storage/snapshot-controller, rancher/mirrored-sig-storage-snapshot-controller]
    readUpTo: 8.6.0
    needs:
      - releases: 5.0.0 to 8.6.0
        source: v5.0.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go; v8.6.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go
        apis:
          - snapshot.storage.k8s.io/v1/VolumeSnapshot
          - snapshot.storage.k8s.io/v1/VolumeSnapshotClass
          - snapshot.storage.k8s.io/v1/VolumeSnapshotContent
      - releases: 7.0.0 to 8.1
        source: v7.0.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go; v8.1.1 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go
        when: [{ flag: enable-volume-group-snapshots }]
        apis:
          - groupsnapshot.storage.k8s.io/v1alpha1/VolumeGroupSnapshot
          - groupsnapshot.storage.k8s.io/v1alpha1/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1alpha1/VolumeGroupSnapshotContent
      - releases: 8.2.0 to 8.3
        source: v8.2.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go; v8.3.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go
        when: [{ flag: feature-gates, is: ["*CSIVolumeGroupSnapshot=true*"] }]
        apis:
          - groupsnapshot.storage.k8s.io/v1beta1/VolumeGroupSnapshot
          - groupsnapshot.storage.k8s.io/v1beta1/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1beta1/VolumeGroupSnapshotContent
      - releases: 8.4.0 to 8.5
        source: v8.4.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go; v8.5.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go
        when: [{ flag: feature-gates, is: ["*CSIVolumeGroupSnapshot=true*"] }]
        apis:
          - groupsnapshot.storage.k8s.io/v1beta2/VolumeGroupSnapshot
          - groupsnapshot.storage.k8s.io/v1beta2/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1beta2/VolumeGroupSnapshotContent
      - releases: 8.6.0
        source: v8.6.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go
        when: [{ flag: feature-gates, is: ["*CSIVolumeGroupSnapshot=true*"] }]
        apis:
          - groupsnapshot.storage.k8s.io/v1/VolumeGroupSnapshot
          - groupsnapshot.storage.k8s.io/v1/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1/VolumeGroupSnapshotContent
    optional:
      - releases: 6.3.0 to 6.3
        source: v6.3.0 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go; v6.3.4 cmd/snapshot-controller/main.go, pkg/common-controller/snapshot_controller_base.go
        kinds: ["groupsnapshot.storage.k8s.io/*"]
        why: The code for group snapshots cannot be turned on yet.
  # Without these APIs the sidecar waits for ever, but the CSI driver in the same pod still provisions volumes. So its
  # needs only warn.
  - name: csi-snapshotter
    repositories: [sig-storage/csi-snapshotter]
    readUpTo: 8.6.0
    needs:
      - releases: 5.0.0 to 8.6.0
        source: v5.0.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go; v8.6.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go
        confirmed: false
        apis: [snapshot.storage.k8s.io/v1/VolumeSnapshotClass, snapshot.storage.k8s.io/v1/VolumeSnapshotContent]
      - releases: 7.0.0 to 8.1
        source: v7.0.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go; v8.1.1 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go
        when: [{ flag: enable-volume-group-snapshots }]
        confirmed: false
        apis:
          - groupsnapshot.storage.k8s.io/v1alpha1/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1alpha1/VolumeGroupSnapshotContent
      - releases: 8.2.0 to 8.3
        source: v8.2.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go; v8.3.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go
        when: [{ flag: feature-gates, is: ["*CSIVolumeGroupSnapshot=true*"] }]
        confirmed: false
        apis:
          - groupsnapshot.storage.k8s.io/v1beta1/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1beta1/VolumeGroupSnapshotContent
      - releases: 8.4.0 to 8.5
        source: v8.4.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go; v8.5.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go
        when: [{ flag: feature-gates, is: ["*CSIVolumeGroupSnapshot=true*"] }]
        confirmed: false
        apis:
          - groupsnapshot.storage.k8s.io/v1beta2/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1beta2/VolumeGroupSnapshotContent
      - releases: 8.6.0
        source: v8.6.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go
        when: [{ flag: feature-gates, is: ["*CSIVolumeGroupSnapshot=true*"] }]
        confirmed: false
        apis:
          - groupsnapshot.storage.k8s.io/v1/VolumeGroupSnapshotClass
          - groupsnapshot.storage.k8s.io/v1/VolumeGroupSnapshotContent
    optional:
      - releases: 6.3.0 to 6.3
        source: v6.3.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go; v6.3.4 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go
        kinds: ["groupsnapshot.storage.k8s.io/*"]
        why: The code for group snapshots cannot be turned on yet.
      - releases: 5.0.0 to 8.6.0
        source: v5.0.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go; v8.6.0 cmd/csi-snapshotter/main.go, pkg/sidecar-controller/snapshot_controller_base.go
        kinds: [snapshot.storage.k8s.io/VolumeSnapshot, groupsnapshot.storage.k8s.io/VolumeGroupSnapshot]
        why: Only the snapshot controller watches these.
