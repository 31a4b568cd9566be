ecosystem: Fleet

rules:
  # An agent applies these in its own cluster.
  - name: fleet-downstream-clusters
    source: rancher/fleet internal/cmd/agent/deployer/desiredset/diff.go, pkg/apis/fleet.cattle.io/v1alpha1/cluster_types.go
    holders: ["fleet.cattle.io/{Bundle,BundleDeployment,HelmOp,Cluster}"]
    paths: [spec]
    role: remote
