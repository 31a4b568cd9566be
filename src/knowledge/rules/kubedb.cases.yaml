# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: appcatalog.appscode.com, kind: AppBinding, versions: [v1alpha1] }
  - { group: kubedb.com, kind: Postgres, plural: postgreses, versions: [v1] }
cases:
  - rule: kubedb-binding-parameters
    name: Settings in the group of the binding itself
    verdict: silent
    object:
      apiVersion: appcatalog.appscode.com/v1alpha1
      kind: AppBinding
      spec:
        appRef: { apiGroup: kubedb.com, kind: Postgres, name: db }
        parameters: { apiVersion: appcatalog.appscode.com/v1alpha1, kind: StashAddon, stash: { addon: {} } }
  - rule: kubedb-binding-parameters
    name: The database beside the settings is still checked
    verdict: deny
    object:
      apiVersion: appcatalog.appscode.com/v1alpha1
      kind: AppBinding
      spec:
        appRef: { apiGroup: kubedb.com, kind: PostgreSQL, name: db }
        parameters: { apiVersion: appcatalog.appscode.com/v1alpha1, kind: StashAddon }
