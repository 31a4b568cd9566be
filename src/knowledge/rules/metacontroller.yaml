ecosystem: Metacontroller

rules:
  # A controller does not start until discovery has all of these.
  - name: metacontroller-resources
    source: metacontroller/metacontroller pkg/controller/composite/controller.go, pkg/controller/decorator/controller.go, pkg/dynamic/discovery/discovery.go
    holders: ["metacontroller.k8s.io/{Composite,Decorator}Controller"]
    paths: [spec.parentResource, "spec.{childResources,resources,attachments}[]"]
    fields: { apiVersion: apiVersion, resource: resource }
    coreAliases: []

  # The record of a parent's past spec, and of the children that still have it.
  - name: metacontroller-revisions
    source: metacontroller/metacontroller pkg/controller/composite/controller_revision.go
    holders: [metacontroller.k8s.io/ControllerRevision]
    paths: [parentPatch, children]
    role: skip
