ecosystem: KubeVirt

rules:
  # A DataVolume is made from the metadata and the spec, whatever the template calls itself.
  - name: kubevirt-volume-templates
    source: kubevirt/kubevirt pkg/storage/types/dv.go
    holders: [kubevirt.io/VirtualMachine, pool.kubevirt.io/VirtualMachinePool]
    paths: ["{spec,spec.virtualMachineTemplate.spec}.dataVolumeTemplates[]"]
    role: skip

  - name: kubevirt-import-template
    source: kubevirt/containerized-data-importer pkg/controller/dataimportcron-controller.go
    holders: [cdi.kubevirt.io/DataImportCron]
    paths: [spec.template]
    role: skip

  # A machine that has its volume never reads the source again.
  - name: kubevirt-template-data-source
    source: kubevirt/kubevirt pkg/storage/types/dv.go
    holders: [kubevirt.io/VirtualMachine, pool.kubevirt.io/VirtualMachinePool]
    paths: ["{spec,spec.virtualMachineTemplate.spec}.dataVolumeTemplates[].spec.{pvc,storage}.{dataSource,dataSourceRef}"]
    role: embedded
    fields: &group-and-kind { group: apiGroup, kind: kind }

  - name: kubevirt-data-source
    source: kubevirt/containerized-data-importer pkg/controller/datavolume/util.go
    holders: [cdi.kubevirt.io/DataVolume]
    paths: ["spec.{pvc,storage}.{dataSource,dataSourceRef}"]
    <<: &compared
      fields: *group-and-kind
      case: strict
      coreAliases: []

  # The singular and the plural both work, in any case. With a revision, the kind is not read.
  - name: kubevirt-instance-type
    source: kubevirt/kubevirt pkg/instancetype/find/spec.go, pkg/instancetype/preference/find/spec.go
    holders: [kubevirt.io/VirtualMachine, pool.kubevirt.io/VirtualMachinePool]
    paths: ["{spec,spec.virtualMachineTemplate.spec}.{instancetype,preference}"]
    unless: { ./revisionName: ["?*"] }
    fields: { resource: kind }
    defaults: { group: instancetype.kubevirt.io }

  - name: kubevirt-storage-subjects
    source: kubevirt/kubevirt pkg/storage/admitters/
    holders: ["snapshot.kubevirt.io/VirtualMachine{Snapshot,Restore}", export.kubevirt.io/VirtualMachineExport]
    paths: ["spec.{source,target}"]
    <<: *compared

  # These go by the kind alone, which is one of a few constants.
  - name: kubevirt-clone-subjects
    source: kubevirt/kubevirt pkg/virt-controller/watch/clone/clone.go; kubevirt/containerized-data-importer pkg/controller/clone/planner.go, pkg/controller/transfer/controller.go
    holders: [clone.kubevirt.io/VirtualMachineClone, "cdi.kubevirt.io/{ObjectTransfer,VolumeCloneSource}"]
    paths: ["spec.{source,target}"]
    role: skip

  # A record of the machine and its claims as they were.
  - name: kubevirt-snapshot-content
    source: kubevirt/kubevirt pkg/storage/snapshot/snapshot.go, pkg/storage/snapshot/restore.go
    holders: [snapshot.kubevirt.io/VirtualMachineSnapshotContent]
    paths: ["spec.{source,volumeBackups}"]
    role: skip
