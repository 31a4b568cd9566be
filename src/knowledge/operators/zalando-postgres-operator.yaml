operator: Zalando Postgres Operator
upstream:
  repository: zalando/postgres-operator
  crds: ["charts/postgres-operator/crds/*.yaml"]
  setUp: [cmd/main.go, pkg/controller/controller.go, pkg/controller/util.go]
  manifests: [charts/postgres-operator]
images:
  - name: zalando-postgres-operator
    repositories: [zalando/postgres-operator, acid/postgres-operator]
    readUpTo: 2.0.1
    needs:
      # It reads this object before it has the setting that lets it install CRDs.
      - releases: 1.8.0 to 2.0.1
        source: v1.8.0 pkg/controller/controller.go, pkg/controller/util.go; v2.0.1 pkg/controller/controller.go, pkg/controller/util.go
        when: [{ env: POSTGRES_OPERATOR_CONFIGURATION_OBJECT, is: ["*"] }]
        apis: [acid.zalan.do/v1/OperatorConfiguration]
    optional:
      - releases: 1.7.1
        source: v1.7.1 pkg/controller/controller.go, pkg/controller/util.go
        kinds: [acid.zalan.do/OperatorConfiguration]
        why: It installs the CRD at start-up.
      - releases: 1.7.1 to 2.0.1
        source: v1.7.1 pkg/controller/controller.go, pkg/controller/util.go; v2.0.1 pkg/controller/controller.go, pkg/controller/util.go
        kinds: [acid.zalan.do/postgresql]
        why: It installs the CRD at start-up, unless its configuration says not to.
      - releases: 1.7.1 to 2.0.1
        source: v1.7.1 pkg/controller/controller.go, pkg/controller/util.go; v2.0.1 pkg/controller/controller.go, pkg/controller/util.go
        kinds: [acid.zalan.do/PostgresTeam]
        why: A setting in its configuration turns the watch on, and start-up does not wait for it.
