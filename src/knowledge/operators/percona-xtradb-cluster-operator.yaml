operator: Percona Operator for MySQL (XtraDB Cluster)
upstream:
  repository: percona/percona-xtradb-cluster-operator
  crds: [deploy/crd.yaml]
  setUp: ["pkg/controller/*.go"]
  manifests: [deploy/operator.yaml]
  placeholders: ["percona*/percona-xtradb-cluster-operator:*"]
images:
  # Database pods run this image as an init container, and its repository holds their other images too.
  - name: percona-xtradb-cluster-operator
    repositories: [percona/percona-xtradb-cluster-operator]
    readUpTo: 1.19.0
    when: [{ word: [percona-xtradb-cluster-operator, "*/bin/percona-xtradb-cluster-operator"] }]
    needs:
      - releases: 1.10.0 to 1.19.0
        source: v1.10.0 pkg/controller/pxcbackup/controller.go, pkg/controller/pxcrestore/controller.go; v1.19.0 pkg/controller/pxcbackup/controller.go
        apis: [pxc.percona.com/v1/PerconaXtraDBClusterBackup, pxc.percona.com/v1/PerconaXtraDBClusterRestore]
      # These two releases watch a version that is named after the release.
      - releases: 1.10.0
        source: v1.10.0 pkg/apis/pxc/v1/register.go, version/version.go
        apis: [pxc.percona.com/v1-10-0/PerconaXtraDBCluster]
      - releases: 1.11.0
        source: v1.11.0 pkg/apis/pxc/v1/register.go, version/version.go
        apis: [pxc.percona.com/v1-11-0/PerconaXtraDBCluster]
      - releases: 1.12.0 to 1.19.0
        source: v1.12.0 pkg/apis/pxc/v1/register.go; v1.19.0 pkg/controller/pxc/controller.go
        apis: [pxc.percona.com/v1/PerconaXtraDBCluster]
    optional:
      - releases: "1.10"
        source: v1.10.0 pkg/controller/pxcbackup/controller.go
        kinds: [pxc.percona.com/PerconaXtraDBBackup]
        why: It has no controller.
