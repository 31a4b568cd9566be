ecosystem: KubeDB

rules:
  # Settings that a client of the database decodes. The CRD demands an apiVersion and a kind, which no cluster serves.
  - name: kubedb-binding-parameters
    source: kmodules/custom-resources apis/appcatalog/v1alpha1/appbinding_types.go; stashed/mongodb pkg/backup.go
    holders: [appcatalog.appscode.com/AppBinding]
    paths: [spec.parameters]
    role: skip
