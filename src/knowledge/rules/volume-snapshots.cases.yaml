# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: snapshot.storage.k8s.io, kind: VolumeSnapshotContent, versions: [v1] }
  - { group: snapshot.storage.k8s.io, kind: VolumeSnapshot, versions: [-v1beta1, v1] }
cases:
  - rule: volume-snapshots-back-references
    name: A content that names its snapshot at an old version
    verdict: silent
    object:
      apiVersion: snapshot.storage.k8s.io/v1
      kind: VolumeSnapshotContent
      spec: { volumeSnapshotRef: { apiVersion: snapshot.storage.k8s.io/v1beta1, kind: VolumeSnapshot, name: nightly } }
