operator: OT-Container-Kit Redis Operator
upstream:
  repository: OT-CONTAINER-KIT/redis-operator
  crds: ["config/crd/bases/*.yaml"]
  setUp: [main.go, "cmd/manager/*.go", "*/cmd/manager/*.go", "*_controller.go"]
  manifests: [charts/redis-operator, config/manager/manager.yaml]
images:
  # The Redis pods run this image in an init container.
  - name: ot-redis-operator
    repositories: [opstree/redis-operator, ot-container-kit/redis-operator/redis-operator]
    readUpTo: 0.26.0
    unless: [{ word: [agent, bootstrap] }]
    needs:
      - releases: 0.9.0 to 0.15.0
        source: v0.9.0 main.go; v0.15.0 main.go
        apis: [redis.redis.opstreelabs.in/v1beta1/Redis]
      - releases: 0.9.0
        source: v0.9.0 main.go
        apis: [redis.redis.opstreelabs.in/v1beta1/RedisCluster]
      # The CRD of RedisCluster in 0.10.0 has merge conflicts and cannot be applied, so that release is left out.
      - releases: 0.11.0 to 0.15.0
        source: v0.11.0 main.go; v0.15.0 main.go
        apis: [redis.redis.opstreelabs.in/v1beta1/RedisCluster]
      - releases: 0.14.0 to 0.15.0
        source: v0.14.0 main.go; v0.15.0 main.go
        apis: [redis.redis.opstreelabs.in/v1beta1/RedisReplication, redis.redis.opstreelabs.in/v1beta1/RedisSentinel]
      - releases: 0.15.1 to 0.26.0
        source: v0.15.1 main.go; v0.26.0 internal/cmd/manager/cmd.go
        apis:
          - redis.redis.opstreelabs.in/v1beta2/Redis
          - redis.redis.opstreelabs.in/v1beta2/RedisCluster
          - redis.redis.opstreelabs.in/v1beta2/RedisReplication
          - redis.redis.opstreelabs.in/v1beta2/RedisSentinel
