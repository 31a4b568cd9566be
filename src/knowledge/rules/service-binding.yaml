ecosystem: Service Binding

rules:
  - name: service-binding-service-and-workload
    source: servicebinding/runtime resolver/cluster.go
    holders: [servicebinding.io/ServiceBinding]
    paths: ["spec.{service,workload}"]
    coreAliases: []

  # Red Hat's older API. With a resource, the kind is not read.
  - name: service-binding-operator-resources
    source: &lookup redhat-developer/service-binding-operator pkg/client/kubernetes/resource_lookup.go
    when: { ./resource: ["?*"] }
    fields: { group: group, version: version, resource: resource }
    <<: &operator
      holders: [binding.operators.coreos.com/ServiceBinding]
      paths: ["spec.{application,services[]}"]
      coreAliases: []

  - name: service-binding-operator-kinds
    source: *lookup
    fields: { group: group, version: version, kind: kind }
    case: mapper
    <<: *operator
