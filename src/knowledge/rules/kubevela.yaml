ecosystem: KubeVela

rules:
  # Without policies or a workflow the objects stay in this cluster. Their CRDs may be among them.
  - name: kubevela-local-objects
    source: kubevela/kubevela pkg/policy/topology.go, vela-templates/definitions/internal/component/k8s-objects.cue
    holders: [core.oam.dev/Application]
    paths: ["spec.components[].properties.objects[]"]
    when: { ../../../type: [k8s-objects], spec.policies: [""], spec.workflow: [""] }
    role: embedded

  # These steps work on this cluster unless they name another. An earlier step may install the API.
  - name: kubevela-applied-object
    source: kubevela/kubevela vela-templates/definitions/internal/workflowstep/apply-object.cue
    holders: [core.oam.dev/Application]
    paths: ["spec.workflow.steps[]{,.subSteps[]}.properties.value"]
    when: { ../../type: [apply-object], ../cluster: [""] }
    role: embedded

  - name: kubevela-read-object
    source: kubevela/kubevela vela-templates/definitions/internal/workflowstep/read-object.cue
    holders: [core.oam.dev/Application]
    paths: ["spec.workflow.steps[]{,.subSteps[]}.properties"]
    when: { ../type: [read-object], ./cluster: [""] }
    defaults: { apiVersion: core.oam.dev/v1beta1, kind: Application }
    warnOnly: true

  # Properties are the parameters of a template, whose output a policy or a step may send to any cluster.
  - name: kubevela-properties
    source: kubevela/kubevela pkg/appfile/parser.go, pkg/policy/topology.go
    holders: ["core.oam.dev/{Application,Policy,Workflow}"]
    paths: ["spec.{components,policies,workflow}", properties, steps]
    role: remote

  # The controller's records of what it applied, in any cluster and at any time.
  - name: kubevela-records
    source: kubevela/kubevela apis/core.oam.dev/v1beta1/resourcetracker_types.go, pkg/controller/core.oam.dev/v1beta1/application/revision.go
    holders: ["core.oam.dev/{ResourceTracker,ApplicationRevision,DefinitionRevision}"]
    paths: [spec]
    role: skip

  # Only KubeVela's optional webhook looks this up. Without it, the kind may be served by managed clusters alone.
  - name: kubevela-component-workload
    source: kubevela/kubevela pkg/webhook/core.oam.dev/v1beta1/componentdefinition/mutating_handler.go, pkg/oam/util/helper.go
    holders: [core.oam.dev/ComponentDefinition]
    paths: [spec.workload.definition]
    warnOnly: true

  # No controller reads these kinds.
  - name: kubevela-child-kinds
    source: kubevela/kubevela apis/core.oam.dev/v1beta1/componentdefinition_types.go
    holders: ["core.oam.dev/{Component,Workload}Definition"]
    paths: [spec.childResourceKinds]
    role: skip
