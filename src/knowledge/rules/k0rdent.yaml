ecosystem: k0rdent

rules:
  # A provider lists every identity that it could take. An entry does nothing until a Credential names its type.
  - name: k0rdent-identity-types
    source: k0rdent/kcm internal/providerinterface/util.go, internal/util/validation/cd.go
    holders: [k0rdent.mirantis.com/ProviderInterface]
    paths: [spec.clusterIdentities]
    role: skip

  # The identity is read in the region, and here too only if a provider lists its type.
  - name: k0rdent-regional-identity
    source: k0rdent/kcm internal/controller/credential/clusteridentities.go
    when: { spec.region: ["?*"] }
    warnOnly: true
    <<: &identity
      holders: [k0rdent.mirantis.com/Credential]
      paths: [spec.identityRef]

  - name: k0rdent-identity
    source: k0rdent/kcm internal/controller/credential_controller.go
    case: mapper
    coreAliases: []
    <<: *identity

  # Helm values, and settings for the services in managed clusters. The next rule names the exception.
  - name: k0rdent-managed-clusters
    source: k0rdent/kcm api/v1beta1/clusterdeployment_types.go, api/v1beta1/management_types.go, internal/serviceset/util.go
    holders: &deployments ["k0rdent.mirantis.com/{ClusterDeployment,Management,MultiClusterService,Region,ServiceSet}"]
    paths: ["spec{,.core.*,.provider,.providers[]}.config", spec.serviceSpec]
    role: remote

  # Copied to a Sveltos profile, and judged as they are there.
  - name: k0rdent-template-resources
    source: k0rdent/kcm internal/controller/adapters/sveltos/serviceset_controller.go
    holders: *deployments
    paths: ["spec{.serviceSpec,.serviceSpec.provider.config,.provider.config}.templateResourceRefs[].resource"]
    case: mapper
    coreAliases: []
    severity: { group-not-served: warn }

  # The kind alone picks one of Flux's sources, and the apiVersion is never read.
  - name: k0rdent-chart-sources
    source: k0rdent/kcm internal/controller/template_controller.go, internal/controller/adapters/sveltos/serviceset_controller.go
    holders: ["k0rdent.mirantis.com/{Cluster,Provider,Service}Template"]
    paths: ["spec.helm.{chartRef,chartSpec.sourceRef}"]
    role: skip
