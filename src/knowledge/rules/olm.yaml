ecosystem: OLM

rules:
  # The operator brings the APIs that it owns, and OLM installs those that it requires.
  - name: olm-owned-and-required-apis
    source: operator-framework/operator-lifecycle-manager pkg/controller/registry/resolver/source_csvs.go
    holders: &versions [operators.coreos.com/ClusterServiceVersion]
    paths: ["spec.{apiservicedefinitions,customresourcedefinitions}"]
    role: skip

  # OLM keeps the operator pending until these are served. A denial would fail its install plan instead.
  - name: olm-native-apis
    source: operator-framework/operator-lifecycle-manager pkg/controller/operators/olm/requirements.go
    holders: *versions
    paths: ["spec.nativeAPIs[]"]
    fields: { group: group, version: version, kind: kind }
    warnOnly: true
