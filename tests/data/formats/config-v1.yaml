# Version 1 of the config file, with every key. It must open in every later release: never edit it.
version: 1
mode: warn
guards: { references: enforce, helm: "off", crds: warn }
allowOverrides: false
defaultExemptions: false
exemptions:
  - users: ["system:serviceaccount:ci:*"]
    namespaces: [team-*]
    holders: [apps/Deployment, example.org/*]
    helmReleases: [shop]
    apis: [example.org/v1/Thing]
    reasons: [group-not-served, removed]
    until: 2030-01-31
disabledRules: [ingress-class-parameters, keda]
lookAlikes: ["files.example.org/*"]
rules:
  - name: every-key
    source: example/operator controller.go
    holders: [example.org/v1/Widget]
    paths: ["spec.{a,b}[].*.ref"]
    when: { ./kind: ["?*"] }
    unless: { spec.remote: ["true"] }
    role: created
    fields: { apiVersion: apiVersion, group: group, version: version, kind: kind }
    defaults: { apiVersion: apps/v1, group: apps, version: v1, kind: Deployment }
    defaultWhenEmpty: true
    optional: true
    resolve: contract
    contract: [{ ifServed: example.org/v1, labels: [example.org/v1] }]
    case: mapper
    coreAliases: [core]
    scale: true
    accepts: [apps/Deployment]
    warnOnly: true
    severity: { removed: deny, deprecated: silent, kind-not-served: warn }
    advice: Ask the platform team.
  - { name: lists, holders: ["*"], paths: [spec.l], lists: true, fields: { group: groups, kind: kinds }, role: selector }
  - { name: text, holders: ["*"], paths: [spec.t], text: { forms: [group/version/kind], dotsInLastPiece: true } }
images:
  - name: operator
    source: example/operator main.go
    repositories: [example/operator]
    tagSuffixes: [-release]
    needs: [{ releases: 1.0.0 to 1.4, apis: [example.org/v1/Widget] }]
