ecosystem: Sveltos

rules:
  # Checks, selectors, patches and reports are about managed clusters. The rules below name the exceptions.
  - name: sveltos-managed-clusters
    source: projectsveltos/addon-controller lib/clusterops/validate_health.go; projectsveltos/libsveltos api/v1beta1/
    holders: ["{config,lib}.projectsveltos.io/*"]
    paths: [spec]
    role: remote

  # Read from this cluster, and `optional` excuses a missing object but no missing API. Another profile may install the
  # group.
  - name: sveltos-template-resources
    source: projectsveltos/addon-controller controllers/templateresourcedef_utils.go
    holders:
      - "config.projectsveltos.io/{ClusterProfile,Profile,ClusterPromotion}"
      - lib.projectsveltos.io/EventTrigger
    paths: ["spec{,.profileSpec}.templateResourceRefs[].resource"]
    case: mapper
    coreAliases: []
    severity: { group-not-served: warn }

  # The group alone tells a SveltosCluster from one of Cluster API.
  - name: sveltos-clusters
    source: projectsveltos/libsveltos lib/clusterproxy/cluster_utils.go
    holders: ["config.projectsveltos.io/{ClusterProfile,Profile}", "lib.projectsveltos.io/{ClusterSet,Set}"]
    paths: ["spec.clusterRefs[]"]
    resolve: any-version
    warnOnly: true
    severity: { version-not-served: silent, deprecated: silent }

  - name: sveltos-management-classifier
    source: projectsveltos/classifier controllers/mgmtcluster_classifier_utils.go
    holders: [lib.projectsveltos.io/ManagementClusterClassifier]
    paths: ["spec.matchResources[]"]
    fields: { group: group, version: version, kind: kind }
    coreAliases: []

  - name: sveltos-liveness-source
    source: projectsveltos/healthcheck-manager controllers/clusterhealthcheck_deployer.go
    holders: [lib.projectsveltos.io/ClusterHealthCheck]
    paths: ["spec.livenessChecks[].livenessSourceRef"]
    when: { ../type: [HealthCheck] }
    case: strict
    accepts: [lib.projectsveltos.io/HealthCheck]
