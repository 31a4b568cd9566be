operator: Velero
upstream:
  repository: vmware-tanzu/velero
  crds: ["config/crd/v1/bases/*.yaml", "config/crd/v2alpha1/bases/*.yaml"]
  setUp:
    - pkg/cmd/server/server.go
    - "pkg/apis/velero/*/register.go"
    - "pkg/apis/velero/*/groupversion_info.go"
    - pkg/cmd/cli/nodeagent/server.go
    - pkg/cmd/cli/restic/server.go
  setUpLines: 'newTypeInfo\(|veleroResourcesExist|CustomResource|SetupWithManager'
images:
  # The node agent runs this image as "node-agent server", and before 1.10 as "restic server".
  - name: velero
    repositories: [velero/velero]
    readUpTo: 1.18.1
    when: [{ word: [server] }]
    needs:
      # The server checks for all its kinds at start-up, even those of disabled controllers.
      - releases: 1.7.1 to 1.18.1
        source: v1.7.1 pkg/cmd/server/server.go, pkg/apis/velero/v1/register.go; v1.18.1 pkg/cmd/server/server.go, pkg/apis/velero/v1/register.go
        unless: [{ word: [node-agent, restic] }]
        apis:
          - velero.io/v1/Backup
          - velero.io/v1/BackupStorageLocation
          - velero.io/v1/DeleteBackupRequest
          - velero.io/v1/DownloadRequest
          - velero.io/v1/PodVolumeBackup
          - velero.io/v1/PodVolumeRestore
          - velero.io/v1/Restore
          - velero.io/v1/Schedule
          - velero.io/v1/ServerStatusRequest
          - velero.io/v1/VolumeSnapshotLocation
      - releases: 1.7.1 to 1.9
        source: v1.7.1 pkg/cmd/server/server.go, pkg/apis/velero/v1/register.go
        unless: [{ word: [node-agent, restic] }]
        apis: [velero.io/v1/ResticRepository]
      - releases: 1.10.0 to 1.18.1
        source: v1.10.0 pkg/cmd/server/server.go, pkg/apis/velero/v1/register.go
        unless: [{ word: [node-agent, restic] }]
        apis: [velero.io/v1/BackupRepository]
      - releases: 1.9.0 to 1.18.1
        source: v1.9.0 pkg/cmd/cli/restic/server.go; v1.18.1 pkg/cmd/cli/nodeagent/server.go
        when: [{ word: [node-agent, restic] }]
        apis: [velero.io/v1/PodVolumeBackup, velero.io/v1/PodVolumeRestore]
      - releases: 1.12.0 to 1.18.1
        source: v1.12.0 pkg/cmd/server/server.go, pkg/cmd/cli/nodeagent/server.go
        apis: [velero.io/v2alpha1/DataDownload, velero.io/v2alpha1/DataUpload]
