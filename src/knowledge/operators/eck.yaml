operator: Elastic Cloud on Kubernetes
upstream:
  repository: elastic/cloud-on-k8s
  crds: [config/crds/v1/all-crds.yaml]
  setUp: ["cmd/manager/*.go", "pkg/controller/*controller.go"]
  setUpLines: 'registerFunc:|Kind[({].*&\w+\.\w+\{'
  manifests: [deploy/eck-operator]
  placeholders: ["docker.elastic.co/eck/eck-operator:*"]
images:
  - name: eck-operator
    repositories: [eck/eck-operator, eck/eck-operator-fips, eck/eck-operator-ubi, eck/eck-operator-ubi-fips]
    readUpTo: 3.5.0
    needs:
      - releases: 1.9.1 to 3.5.0
        source: 1.9.1 cmd/manager/main.go; v3.5.0 cmd/manager/main.go
        apis:
          - agent.k8s.elastic.co/v1alpha1/Agent
          - apm.k8s.elastic.co/v1/ApmServer
          - beat.k8s.elastic.co/v1beta1/Beat
          - elasticsearch.k8s.elastic.co/v1/Elasticsearch
          - enterprisesearch.k8s.elastic.co/v1/EnterpriseSearch
          - kibana.k8s.elastic.co/v1/Kibana
          - maps.k8s.elastic.co/v1alpha1/ElasticMapsServer
      - releases: 2.5.0 to 3.5.0
        source: 2.5.0 cmd/manager/main.go
        apis: [autoscaling.k8s.elastic.co/v1alpha1/ElasticsearchAutoscaler]
      - releases: 2.6.0 to 3.5.0
        source: 2.6.0 cmd/manager/main.go
        apis: [stackconfigpolicy.k8s.elastic.co/v1alpha1/StackConfigPolicy]
      - releases: 2.8.0 to 3.5.0
        source: v2.8.0 cmd/manager/main.go
        apis: [logstash.k8s.elastic.co/v1alpha1/Logstash]
      - releases: 3.2.0 to 3.5.0
        source: v3.2.0 pkg/controller/elasticsearch/elasticsearch_controller.go
        apis: [policy/v1/PodDisruptionBudget]
      - releases: 3.3.0 to 3.5.0
        source: v3.3.0 cmd/manager/main.go
        apis:
          - autoops.k8s.elastic.co/v1alpha1/AutoOpsAgentPolicy
          - packageregistry.k8s.elastic.co/v1alpha1/PackageRegistry
