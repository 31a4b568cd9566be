ecosystem: Cartographer

rules:
  - name: cartographer-templates
    source: vmware-tanzu/cartographer pkg/templates/stamper.go, pkg/repository/repository.go
    holders: ["carto.run/Cluster{,Config,Deployment,Image,Run,Source}Template"]
    paths: [spec.template]
    role: created

  # Despite its name this is no filter: the run fails unless it finds exactly one object.
  - name: cartographer-runnable-selector
    source: vmware-tanzu/cartographer pkg/realizer/runnable/realizer.go
    holders: [carto.run/Runnable]
    paths: [spec.selector.resource]
    coreAliases: []

  # These are only handed to templates, which often write configuration for another cluster.
  - name: cartographer-template-inputs
    source: vmware-tanzu/cartographer pkg/apis/v1alpha1/workload.go, pkg/realizer/params.go
    holders: ["carto.run/*"]
    paths: ["spec.{serviceClaims,params,inputs,resources[].params}"]
    role: skip
