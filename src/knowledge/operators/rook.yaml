operator: Rook
upstream:
  repository: rook/rook
  crds: [deploy/examples/crds.yaml]
  setUp: [pkg/operator/ceph/cr_manager.go, "pkg/operator/ceph/*controller.go", "pkg/operator/ceph/*/add.go"]
  manifests: [deploy/examples/operator.yaml]
images:
  # The toolbox, the discovery daemon and the init containers of the Ceph daemons run this image too.
  - name: rook-ceph-operator
    repositories: [rook/ceph]
    readUpTo: 1.20.6
    when: [{ word: [operator] }]
    needs:
      - releases: 1.8.1 to 1.20.6
        source: v1.8.1 pkg/operator/ceph/cr_manager.go; v1.20.6 pkg/operator/ceph/cr_manager.go
        apis:
          - ceph.rook.io/v1/CephBlockPool
          - ceph.rook.io/v1/CephBucketTopic
          - ceph.rook.io/v1/CephClient
          - ceph.rook.io/v1/CephCluster
          - ceph.rook.io/v1/CephFilesystem
          - ceph.rook.io/v1/CephFilesystemMirror
          - ceph.rook.io/v1/CephNFS
          - ceph.rook.io/v1/CephObjectRealm
          - ceph.rook.io/v1/CephObjectStore
          - ceph.rook.io/v1/CephObjectStoreUser
          - ceph.rook.io/v1/CephObjectZone
          - ceph.rook.io/v1/CephObjectZoneGroup
          - ceph.rook.io/v1/CephRBDMirror
      - releases: 1.8.2 to 1.20.6
        source: v1.8.2 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/file/subvolumegroup/controller.go; v1.20.6 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/file/subvolumegroup/controller.go
        apis: [ceph.rook.io/v1/CephFilesystemSubVolumeGroup]
      - releases: 1.9.0 to 1.20.6
        source: v1.9.0 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/pool/radosnamespace/controller.go; v1.20.6 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/pool/radosnamespace/controller.go
        apis: [ceph.rook.io/v1/CephBlockPoolRadosNamespace]
      - releases: 1.12.0 to 1.20.6
        source: v1.12.0 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/object/cosi/controller.go; v1.20.6 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/object/cosi/controller.go
        apis: [ceph.rook.io/v1/CephCOSIDriver]
      - releases: 1.14.0 to 1.20.6
        source: v1.14.0 pkg/operator/ceph/disruption/clusterdisruption/add.go; v1.20.6 pkg/operator/ceph/disruption/clusterdisruption/add.go
        apis: [policy/v1/PodDisruptionBudget]
      - releases: 1.19.0 to 1.20.6
        source: v1.19.0 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/nvmeof/controller.go; v1.20.6 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/nvmeof/controller.go
        apis: [ceph.rook.io/v1/CephNVMeOFGateway]
      - releases: 1.20.0 to 1.20.6
        source: v1.20.0 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/object/account/controller.go; v1.20.6 pkg/operator/ceph/cr_manager.go, pkg/operator/ceph/object/account/controller.go
        apis: [ceph.rook.io/v1/CephObjectStoreAccount]
      - releases: 1.8.1 to 1.11.4
        source: v1.8.1 pkg/operator/ceph/object/notification/controller.go, pkg/operator/ceph/object/notification/obc_label_controller.go; v1.11.4 pkg/operator/ceph/object/notification/controller.go, pkg/operator/ceph/object/notification/obc_label_controller.go
        apis: [ceph.rook.io/v1/CephBucketNotification, objectbucket.io/v1alpha1/ObjectBucketClaim]
      - releases: 1.11.5 to 1.15.8
        source: v1.11.5 pkg/operator/ceph/object/notification/controller.go, pkg/operator/ceph/object/notification/obc_label_controller.go; v1.15.8 pkg/operator/ceph/object/notification/controller.go, pkg/operator/ceph/object/notification/obc_label_controller.go
        unless: [{ env: ROOK_DISABLE_OBJECT_BUCKET_CLAIM, is: ["true"] }]
        apis: [ceph.rook.io/v1/CephBucketNotification, objectbucket.io/v1alpha1/ObjectBucketClaim]
      - releases: 1.15.9
        source: v1.15.9 pkg/operator/ceph/operator.go, pkg/operator/ceph/object/notification/controller.go, pkg/operator/ceph/object/notification/obc_label_controller.go
        unless:
          - { env: ROOK_DISABLE_OBJECT_BUCKET_CLAIM, is: ["true"] }
          - { unreadable: "The ConfigMap rook-ceph-operator-config can turn bucket claims off." }
        apis: [ceph.rook.io/v1/CephBucketNotification, objectbucket.io/v1alpha1/ObjectBucketClaim]
      - releases: 1.16.0 to 1.16.4
        source: v1.16.0 pkg/operator/ceph/object/notification/controller.go, pkg/operator/ceph/object/notification/obc_label_controller.go; v1.16.4 pkg/operator/ceph/object/notification/controller.go, pkg/operator/ceph/object/notification/obc_label_controller.go
        unless: [{ env: ROOK_DISABLE_OBJECT_BUCKET_CLAIM, is: ["true"] }]
        apis: [ceph.rook.io/v1/CephBucketNotification, objectbucket.io/v1alpha1/ObjectBucketClaim]
      - releases: 1.16.5 to 1.20.6
        source: v1.16.5 pkg/operator/ceph/operator.go, pkg/operator/ceph/object/notification/controller.go; v1.20.6 pkg/operator/ceph/operator.go, pkg/operator/ceph/object/notification/controller.go
        unless:
          - { env: ROOK_DISABLE_OBJECT_BUCKET_CLAIM, is: ["true"] }
          - { unreadable: "The ConfigMap rook-ceph-operator-config can turn bucket claims off." }
        apis: [ceph.rook.io/v1/CephBucketNotification, objectbucket.io/v1alpha1/ObjectBucketClaim]
    optional:
      - releases: 1.8.1 to 1.20.6
        source: v1.8.1 pkg/operator/ceph/object/bucket/controller.go; v1.20.6 pkg/operator/ceph/object/bucket/controller.go
        kinds: [objectbucket.io/ObjectBucket]
        why: The bucket provisioner starts only once there is a Ceph cluster.
      - releases: 1.15.0 to 1.20.6
        source: v1.15.0 pkg/operator/ceph/csi/controller.go; v1.20.6 pkg/operator/ceph/csi/controller.go
        kinds: ["csi.ceph.io/*"]
        why: It writes these only while it reconciles a Ceph cluster, and watches none of them.
