# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: stash.appscode.com, kind: BackupConfiguration, versions: [v1beta1] }
  - { group: stash.appscode.com, kind: BackupSession, versions: [v1beta1] }
cases:
  - rule: stash-empty-target
    name: The placeholder for no target
    verdict: silent
    object:
      apiVersion: stash.appscode.com/v1beta1
      kind: BackupConfiguration
      spec: { target: { ref: { apiVersion: na, kind: EmptyTarget, name: na } } }
  - rule: stash-target
    name: A target at a removed version
    verdict: deny
    object:
      apiVersion: stash.appscode.com/v1beta1
      kind: BackupConfiguration
      spec: { target: { ref: { apiVersion: apps/v1beta1, kind: StatefulSet, name: db } } }
  - rule: stash-target
    name: A StatefulSet as the target
    verdict: silent
    object:
      apiVersion: stash.appscode.com/v1beta1
      kind: BackupConfiguration
      spec: { target: { ref: { apiVersion: apps/v1, kind: StatefulSet, name: db } } }
  - rule: stash-invoker
    name: An invoker with a version in its group
    verdict: silent
    object:
      apiVersion: stash.appscode.com/v1beta1
      kind: BackupSession
      spec: { invoker: { apiGroup: stash.appscode.com/v1beta1, kind: BackupConfiguration, name: db } }
