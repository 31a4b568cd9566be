# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: iam.cnrm.cloud.google.com, kind: IAMPolicyMember, versions: [v1beta1] }
  - { group: storage.cnrm.cloud.google.com, kind: StorageBucket, versions: [v1beta1] }
  - { group: resourcemanager.cnrm.cloud.google.com, kind: Project, versions: [v1beta1] }
  - { group: privateca.cnrm.cloud.google.com, kind: PrivateCACAPool, versions: [v1beta1] }
  - { group: compute.cnrm.cloud.google.com, kind: ComputeReservation, versions: [v1beta1] }
  - { group: tags.cnrm.cloud.google.com, kind: TagsTagBinding, versions: [v1beta1] }
cases:
  - rule: config-connector-iam-external-only
    name: A role on an organization
    verdict: silent
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec:
        resourceRef:
          apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1
          kind: Organization
          external: "123456"
  - rule: config-connector-iam-direct
    name: A CA pool at a version that is ignored
    verdict: warn
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec: { resourceRef: { apiVersion: privateca.cnrm.cloud.google.com/v1, kind: PrivateCACAPool, name: main } }
  - rule: config-connector-iam-direct
    name: A CA pool at its version
    verdict: silent
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec: { resourceRef: { apiVersion: privateca.cnrm.cloud.google.com/v1beta1, kind: PrivateCACAPool, name: main } }
  - rule: config-connector-iam-resource
    name: A bucket at a version that is not served
    verdict: deny
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec: { resourceRef: { apiVersion: storage.cnrm.cloud.google.com/v1alpha2, kind: StorageBucket, name: logs } }
  - rule: config-connector-iam-resource
    name: A misspelt kind without an apiVersion
    verdict: deny
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec: { resourceRef: { kind: StorageBuckt, name: logs } }
  - rule: config-connector-iam-resource
    name: A bucket without an apiVersion
    verdict: silent
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec: { resourceRef: { kind: StorageBucket, name: logs } }
  - rule: config-connector-shared-project
    name: A project with an apiVersion that is never read
    verdict: silent
    object:
      apiVersion: compute.cnrm.cloud.google.com/v1beta1
      kind: ComputeReservation
      spec:
        shareSettings:
          projectMap: [{ keyRef: { apiVersion: resourcemanager.cnrm.cloud.google.com/v1, kind: Project, name: shop } }]
  - rule: config-connector-iam-external
    name: An outside resource with a misspelt kind
    verdict: warn
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec: { resourceRef: { kind: Projcet, external: projects/shop } }
  - rule: config-connector-iam-external
    name: A project that is managed elsewhere
    verdict: silent
    object:
      apiVersion: iam.cnrm.cloud.google.com/v1beta1
      kind: IAMPolicyMember
      spec: { resourceRef: { kind: Project, external: projects/shop } }
  - rule: config-connector-kind-choices
    name: A tag on a misspelt kind
    verdict: warn
    object:
      apiVersion: tags.cnrm.cloud.google.com/v1beta1
      kind: TagsTagBinding
      spec: { parentRef: { kind: StorageBuckt, name: photos } }
  - rule: config-connector-kind-choices
    name: A tag on a bucket
    verdict: silent
    object:
      apiVersion: tags.cnrm.cloud.google.com/v1beta1
      kind: TagsTagBinding
      spec: { parentRef: { kind: StorageBucket, name: photos } }
