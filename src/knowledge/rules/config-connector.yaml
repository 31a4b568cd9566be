ecosystem: Config Connector
edition: 2

rules:
  # Without a name, the kind only says what sort of cloud resource is meant. Organization has no CRD at all.
  - name: config-connector-iam-external
    source: GoogleCloudPlatform/k8s-config-connector pkg/controller/iam/iamclient/tfiamclient.go, pkg/controller/iam/iamclient/externalonly.go
    when: { ./name: [""] }
    role: skip
    <<: &iam
      holders: ["iam.cnrm.cloud.google.com/IAM{AuditConfig,PartialPolicy,Policy,PolicyMember}"]
      paths: [spec.resourceRef]

  - name: config-connector-iam-direct
    source: GoogleCloudPlatform/k8s-config-connector pkg/controller/direct/registry/references.go
    when: { ./kind: [PrivateCACAPool, GKEHubScope] }
    resolve: any-version
    <<: [*iam, &by-kind { defaults: { group: "*" }, case: strict }]

  # A webhook fills in a missing apiVersion from the kind.
  - name: config-connector-iam-resource
    source: GoogleCloudPlatform/k8s-config-connector pkg/controller/iam/iamclient/tfiamclient.go, pkg/webhook/iam_defaulter.go
    <<: [*iam, *by-kind]

  # A project is found by its name alone.
  - name: config-connector-shared-project
    source: GoogleCloudPlatform/k8s-config-connector apis/refs/v1beta1/projectref.go
    holders: ["compute.cnrm.cloud.google.com/Compute{Reservation,FutureReservation}"]
    paths: ["spec.shareSettings.projectMap[].keyRef"]
    when: { ./kind: [Project] }
    role: skip
