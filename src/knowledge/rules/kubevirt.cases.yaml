# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: kubevirt.io, kind: VirtualMachine, versions: [v1] }
  - { group: cdi.kubevirt.io, kind: DataVolume, versions: [v1beta1] }
  - { group: cdi.kubevirt.io, kind: DataImportCron, versions: [v1beta1] }
  - { group: cdi.kubevirt.io, kind: ObjectTransfer, versions: [v1beta1] }
  - { group: instancetype.kubevirt.io, kind: VirtualMachineClusterInstancetype, versions: [v1beta1] }
  - { group: snapshot.kubevirt.io, kind: VirtualMachineSnapshot, versions: [v1beta1] }
  - { group: snapshot.kubevirt.io, kind: VirtualMachineSnapshotContent, versions: [v1beta1] }
cases:
  - rule: kubevirt-volume-templates
    name: A volume template with an old apiVersion
    verdict: silent
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec: { dataVolumeTemplates: [{ apiVersion: cdi.kubevirt.io/v1alpha1, kind: DataVolume, spec: {} }] }
  - rule: kubevirt-import-template
    name: An import template with an old apiVersion
    verdict: silent
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataImportCron
      spec: { template: { apiVersion: cdi.kubevirt.io/v1alpha1, kind: DataVolume, spec: {} } }
  - rule: kubevirt-template-data-source
    name: A machine whose disk comes from an absent populator
    verdict: warn
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec:
        dataVolumeTemplates:
          - { spec: { storage: { dataSourceRef: { apiGroup: shop.example.org, kind: Image, name: base } } } }
  - rule: kubevirt-template-data-source
    name: A machine whose disk is a copy of a claim
    verdict: silent
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec: { dataVolumeTemplates: [{ spec: { pvc: { dataSource: { kind: PersistentVolumeClaim, name: base } } } }] }
  - rule: kubevirt-data-source
    name: A volume from a snapshot, where snapshots are not installed
    verdict: deny
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      spec: { storage: { dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: base } } }
  - rule: kubevirt-data-source
    name: A volume that is a copy of a claim
    verdict: silent
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: DataVolume
      spec: { pvc: { dataSourceRef: { kind: PersistentVolumeClaim, name: base } } }
  - rule: kubevirt-instance-type
    name: An instance type with a misspelt kind
    verdict: deny
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec: { instancetype: { kind: ClusterInstancetype, name: small } }
  - rule: kubevirt-instance-type
    name: An instance type in another case
    verdict: silent
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec: { instancetype: { kind: VirtualMachineClusterInstanceType, name: small } }
  - rule: kubevirt-instance-type
    name: An instance type by its plural
    verdict: silent
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec: { instancetype: { kind: virtualmachineclusterinstancetypes, name: small } }
  - rule: kubevirt-instance-type
    name: An instance type with only a name
    verdict: silent
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec: { instancetype: { name: small } }
  - rule: kubevirt-instance-type
    name: An instance type that is read from a revision
    verdict: silent
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      spec: { instancetype: { kind: ClusterInstancetype, name: small, revisionName: small-1 } }
  - rule: kubevirt-storage-subjects
    name: A snapshot of a machine without its group
    verdict: deny
    object:
      apiVersion: snapshot.kubevirt.io/v1beta1
      kind: VirtualMachineSnapshot
      spec: { source: { kind: VirtualMachine, name: web } }
  - rule: kubevirt-storage-subjects
    name: A snapshot of a machine in its group
    verdict: silent
    object:
      apiVersion: snapshot.kubevirt.io/v1beta1
      kind: VirtualMachineSnapshot
      spec: { source: { apiGroup: kubevirt.io, kind: VirtualMachine, name: web } }
  - rule: kubevirt-clone-subjects
    name: A transfer with an apiVersion that is never read
    verdict: silent
    object:
      apiVersion: cdi.kubevirt.io/v1beta1
      kind: ObjectTransfer
      spec: { source: { apiVersion: cdi.kubevirt.io/v1alpha1, kind: DataVolume, name: base } }
  - rule: kubevirt-snapshot-content
    name: A record of a claim whose populator has gone
    verdict: silent
    object:
      apiVersion: snapshot.kubevirt.io/v1beta1
      kind: VirtualMachineSnapshotContent
      spec:
        volumeBackups:
          - persistentVolumeClaim: { spec: { dataSourceRef: { apiGroup: shop.example.org, kind: Image, name: base } } }
