ecosystem: Config Connector

rules:
  # These sorts of cloud resource need no CRD.
  - name: config-connector-iam-external-only
    source: GoogleCloudPlatform/k8s-config-connector pkg/controller/iam/iamclient/tfiamclient.go, pkg/controller/iam/iamclient/externalonly.go
    when: { ./name: [""], ./kind: [Organization, BillingAccount] }
    role: skip
    <<: &iam
      holders: ["iam.cnrm.cloud.google.com/IAM{AuditConfig,PartialPolicy,Policy,PolicyMember}"]
      paths: [spec.resourceRef]

  # Without a name, the kind is looked up in the controller's own tables, so its CRD may be absent.
  - name: config-connector-iam-external
    source: GoogleCloudPlatform/k8s-config-connector pkg/controller/iam/iamclient/tfiamclient.go, pkg/webhook/iam_defaulter.go
    when: { ./name: [""] }
    resolve: any-version
    warnOnly: true
    <<: [*iam, &by-kind { defaults: { group: "*" }, case: strict }]

  - name: config-connector-iam-direct
    source: GoogleCloudPlatform/k8s-config-connector pkg/controller/direct/registry/references.go
    when: { ./kind: [PrivateCACAPool, GKEHubScope] }
    resolve: any-version
    <<: [*iam, *by-kind]

  # A webhook fills in a missing apiVersion from the kind.
  - name: config-connector-iam-resource
    source: GoogleCloudPlatform/k8s-config-connector pkg/controller/iam/iamclient/tfiamclient.go, pkg/webhook/iam_defaulter.go
    when: { ./name: ["?*"] }
    <<: [*iam, *by-kind]

  # A project is found by its name alone.
  - name: config-connector-shared-project
    source: GoogleCloudPlatform/k8s-config-connector apis/refs/v1beta1/projectref.go
    holders: ["compute.cnrm.cloud.google.com/Compute{Reservation,FutureReservation}"]
    paths: ["spec.shareSettings.projectMap[].keyRef"]
    when: { ./kind: [Project] }
    role: skip

  # The kind picks one of a few types. A resource may have several controllers, and not all of them were read.
  - name: config-connector-kind-choices
    source: GoogleCloudPlatform/k8s-config-connector pkg/dcl/kcclite/conversion.go, apis/tags/v1beta1/tagbinding_parentref.go
    holders:
      - cloudfunctions.cnrm.cloud.google.com/CloudFunctionsFunction
      - compute.cnrm.cloud.google.com/ComputeFirewallPolicyAssociation
      - identityplatform.cnrm.cloud.google.com/IdentityPlatformConfig
      - "tags.cnrm.cloud.google.com/Tags{,Location}TagBinding"
    paths: ["spec.{eventTrigger.resourceRef,attachmentTargetRef,multiTenant.defaultTenantLocationRef,parentRef}"]
    when: { ./name: ["?*"] }
    fields: { kind: kind }
    warnOnly: true
    <<: *by-kind
