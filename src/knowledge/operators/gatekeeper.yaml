operator: Gatekeeper
upstream:
  repository: open-policy-agent/gatekeeper
  crds: ["charts/gatekeeper/crds/*.yaml"]
  setUp: [main.go, "pkg/controller/*.go"]
  setUpLines: 'source\.Kind|GetCache\(\), &|NewMutationObj:|operations\.(IsAssigned|Has)|if .*Enabled|Injectors = '
  manifests: [deploy/gatekeeper.yaml]
  placeholders: ["openpolicyagent/gatekeeper:*"]
images:
  - name: gatekeeper
    repositories: [openpolicyagent/gatekeeper, open-policy-agent/gatekeeper]
    readUpTo: 3.23.0
    needs:
      - releases: 3.7.0 to 3.23.0
        source: v3.7.0 pkg/controller/config/config_controller.go
        apis: [config.gatekeeper.sh/v1alpha1/Config]
      - releases: 3.18.0 to 3.23.0
        source: v3.18.0 pkg/controller/config/config_controller.go
        apis: [status.gatekeeper.sh/v1beta1/ConfigPodStatus]
      # The flag --operation is repeated, once for each role of the pod.
      - releases: 3.7.0 to 3.23.0
        source: v3.7.0 pkg/controller/constrainttemplate/constrainttemplate_controller.go
        when: [{ flag: operation, is: [audit, status, webhook] }]
        apis:
          - templates.gatekeeper.sh/v1beta1/ConstraintTemplate
          - status.gatekeeper.sh/v1beta1/ConstraintTemplatePodStatus
      - releases: 3.7.0 to 3.23.0
        source: v3.7.0 pkg/controller/constraintstatus/constraintstatus_controller.go
        when: [{ flag: operation, is: [status] }]
        apis: [status.gatekeeper.sh/v1beta1/ConstraintPodStatus]
      - releases: 3.15.0 to 3.23.0
        source: v3.15.0 pkg/controller/syncset/syncset_controller.go
        when: [{ flag: operation, is: [audit, status, webhook] }]
        apis: [syncset.gatekeeper.sh/v1alpha1/SyncSet]
      - releases: 3.7.0 to 3.23.0
        source: v3.7.0 pkg/controller/mutators/core/adder.go
        when: [{ flag: operation, is: [mutation-webhook, mutation-status, mutation-controller] }]
        apis: [status.gatekeeper.sh/v1beta1/MutatorPodStatus]
      - releases: 3.7.0 to 3.9
        source: v3.7.0 pkg/controller/mutators/instances/mutator_controllers.go
        when: [{ flag: operation, is: [mutation-webhook, mutation-status, mutation-controller] }]
        apis:
          - mutations.gatekeeper.sh/v1beta1/Assign
          - mutations.gatekeeper.sh/v1beta1/AssignMetadata
          - mutations.gatekeeper.sh/v1beta1/ModifySet
      - releases: 3.10.0 to 3.23.0
        source: v3.10.0 pkg/controller/mutators/instances/mutator_controllers.go
        when: [{ flag: operation, is: [mutation-webhook, mutation-status, mutation-controller] }]
        apis:
          - mutations.gatekeeper.sh/v1/Assign
          - mutations.gatekeeper.sh/v1/AssignMetadata
          - mutations.gatekeeper.sh/v1/ModifySet
      - releases: 3.12.0 to 3.23.0
        source: v3.12.0 pkg/controller/mutators/instances/mutator_controllers.go
        when: [{ flag: operation, is: [mutation-webhook, mutation-status, mutation-controller] }]
        apis: [mutations.gatekeeper.sh/v1alpha1/AssignImage]
      - releases: 3.7.0 to 3.10
        source: v3.7.0 pkg/controller/externaldata/externaldata_controller.go
        when: [{ flag: enable-external-data }]
        apis: [externaldata.gatekeeper.sh/v1alpha1/Provider]
      - releases: 3.11.0 to 3.23.0
        source: v3.11.0 pkg/controller/externaldata/externaldata_controller.go
        unless: [{ flag: enable-external-data, is: ["false"] }]
        apis: [externaldata.gatekeeper.sh/v1beta1/Provider]
      - releases: 3.21.0 to 3.23.0
        source: v3.21.0 pkg/controller/externaldata/externaldata_controller.go
        unless: [{ flag: enable-external-data, is: ["false"] }]
        apis: [status.gatekeeper.sh/v1beta1/ProviderPodStatus]
      - releases: 3.21.0 to 3.23.0
        source: v3.21.0 pkg/controller/externaldatastatus/externaldatastatus_controller.go
        when: [{ flag: operation, is: [status] }]
        apis: [externaldata.gatekeeper.sh/v1beta1/Provider, status.gatekeeper.sh/v1beta1/ProviderPodStatus]
      - releases: 3.10.0 to 3.12
        source: v3.10.0 pkg/controller/expansion/expansion_controller.go
        when: [{ flag: enable-generator-resource-expansion }]
        apis: [expansion.gatekeeper.sh/v1alpha1/ExpansionTemplate]
      - releases: 3.13.0 to 3.23.0
        source: v3.13.0 pkg/controller/expansion/expansion_controller.go, pkg/controller/expansionstatus/expansionstatus_controller.go
        unless: [{ flag: enable-generator-resource-expansion, is: ["false"] }]
        apis:
          - expansion.gatekeeper.sh/v1beta1/ExpansionTemplate
          - status.gatekeeper.sh/v1beta1/ExpansionTemplatePodStatus
      - releases: 3.20.0 to 3.23.0
        source: v3.20.0 pkg/controller/export/export_connection_controller.go
        when: [{ flag: enable-violation-export }]
        apis: [connection.gatekeeper.sh/v1alpha1/Connection, status.gatekeeper.sh/v1alpha1/ConnectionPodStatus]
      - releases: 3.20.0 to 3.23.0
        source: v3.20.0 pkg/controller/connectionstatus/connectionstatus_controller.go
        when: [{ flag: operation, is: [status] }]
        apis: [connection.gatekeeper.sh/v1alpha1/Connection, status.gatekeeper.sh/v1alpha1/ConnectionPodStatus]
