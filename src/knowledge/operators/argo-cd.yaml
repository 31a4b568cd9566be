operator: Argo CD
upstream:
  repository: argoproj/argo-cd
  crds: ["manifests/crds/*.yaml"]
  setUp: [controller/appcontroller.go, applicationset/controllers/applicationset_controller.go]
  setUpLines: 'WaitForCacheSync|\b(For|Owns|Watches\w*|IndexField)\('
  manifests: [manifests/install.yaml]
  placeholders: ["quay.io/argoproj/argocd:*"]
images:
  # The image holds every program of Argo CD. Only these two controllers are judged.
  - name: argo-cd
    repositories: [argoproj/argocd, bitnami/argo-cd, bitnamilegacy/argo-cd]
    tagSuffixes: ["-debian-*"]
    readUpTo: 3.5.1
    when:
      - { word: [argocd-application-controller, "*/bin/argocd-application-controller", argocd-applicationset-controller, "*/bin/argocd-applicationset-controller"] }
    needs:
      - releases: 2.2.1 to 3.5.1
        source: v2.2.1 controller/appcontroller.go; v3.5.1 controller/appcontroller.go
        when: [{ word: [argocd-application-controller, "*/bin/argocd-application-controller"] }]
        apis: [argoproj.io/v1alpha1/AppProject, argoproj.io/v1alpha1/Application]
      - releases: 2.4.0 to 3.5.1
        source: v2.4.0 applicationset/controllers/applicationset_controller.go; v3.5.1 applicationset/controllers/applicationset_controller.go
        when: [{ word: [argocd-applicationset-controller, "*/bin/argocd-applicationset-controller"] }]
        apis: [argoproj.io/v1alpha1/Application, argoproj.io/v1alpha1/ApplicationSet]
