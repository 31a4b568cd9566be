ecosystem: Volume snapshots

rules:
  # Only the namespace, the name and the UID are read. Restored contents may still say v1beta1.
  - name: volume-snapshots-back-references
    source: kubernetes-csi/external-snapshotter pkg/common-controller/snapshot_controller.go, pkg/common-controller/groupsnapshot_controller_helper.go
    holders: [snapshot.storage.k8s.io/VolumeSnapshotContent, groupsnapshot.storage.k8s.io/VolumeGroupSnapshotContent]
    paths: ["spec.{volumeSnapshotRef,volumeGroupSnapshotRef}"]
    role: skip
