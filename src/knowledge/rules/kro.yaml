ecosystem: kro

rules:
  # The schema is the API that kro will make, and a revision is kro's own copy of a definition.
  - name: kro-schemas-and-revisions
    source: kubernetes-sigs/kro pkg/graph/builder.go, pkg/controller/graphrevision/controller.go
    holders: [kro.run/ResourceGraphDefinition, internal.kro.run/GraphRevision]
    paths: ["spec.{schema,snapshot}"]
    role: skip

  # Another definition makes this API, and the two are often applied together.
  - name: kro-chained-resources
    source: kubernetes-sigs/kro pkg/graph/builder.go
    holders: &definitions [kro.run/ResourceGraphDefinition]
    paths: ["spec.resources[].{template,externalRef}"]
    when: { ./apiVersion: ["kro.run/*"] }
    warnOnly: true

  # One absent kind keeps the whole graph inactive, even behind an includeWhen. A definition may choose its own group.
  - name: kro-templates
    source: kubernetes-sigs/kro pkg/graph/builder.go
    holders: *definitions
    paths: ["spec.resources[].template"]
    role: created
    mayArriveLater: &from-other-definitions { kinds: [] }

  - name: kro-external-references
    source: kubernetes-sigs/kro pkg/graph/builder.go
    holders: *definitions
    paths: ["spec.resources[].externalRef"]
    mayArriveLater: *from-other-definitions
    severity: { group-not-served: warn }
