# GitOps and restore tools apply many things in no fixed order, so an object may come before its CRD.
- users: &tools
    - system:serviceaccount:flux-system:kustomize-controller
    - system:serviceaccount:flux-system:helm-controller
    - system:serviceaccount:argocd:*argocd-application-controller
    - system:serviceaccount:openshift-gitops:*argocd-application-controller
    - system:serviceaccount:kube-system:argocd-manager
    - system:serviceaccount:velero:velero
    - system:serviceaccount:velero:velero-server
    - system:serviceaccount:openshift-adp:velero
  reasons: [group-not-served]
# They try a whole stage in a dry run first, in which no CRD is stored.
- users: *tools
  dryRun: true
# The Helm Job of k3s and RKE2 uninstalls a release that it finds failed.
- users: ["system:serviceaccount:*:helm-*"]
  helmJob: true
