# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: cr.kanister.io, kind: ActionSet, versions: [v1alpha1] }
  - { group: cr.kanister.io, kind: Blueprint, versions: [v1alpha1] }
  - { group: cr.kanister.io, kind: Profile, versions: [v1alpha1] }
  - { group: shop.example.org, kind: Database, versions: [v1] }
cases:
  - rule: kanister-action-object
    name: An object at a version that is not served
    verdict: deny
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: ActionSet
      spec: { actions: [{ object: { group: shop.example.org, apiVersion: v2, resource: databases, name: orders } }] }
  - rule: kanister-action-object
    name: An object whose resource is served, whatever its kind
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: ActionSet
      spec:
        actions: [{ object: { group: shop.example.org, apiVersion: v1, resource: databases, kind: db, name: orders } }]
  - rule: kanister-phase-objects
    name: A wait for a misspelt resource
    verdict: warn
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: Blueprint
      actions:
        backup:
          phases:
            - args:
                conditions: { anyOf: [{ objectReference: { group: apps, apiVersion: v1, resource: deploymnts } }] }
  - rule: kanister-phase-objects
    name: A phase that deletes a Deployment
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: Blueprint
      actions:
        backup: { phases: [{ args: { objectReference: { group: apps, apiVersion: v1, resource: deployments } } }] }
  - rule: kanister-named-objects
    name: A StatefulSet with no group
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: ActionSet
      spec: { actions: [{ object: { apiVersion: v1, kind: StatefulSet, resource: statefulsets, name: db } }] }
  - rule: kanister-named-objects
    name: A profile with a bare version
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: ActionSet
      spec: { actions: [{ profile: { apiVersion: v1alpha1, kind: Profile, name: s3 } }] }
  - rule: kanister-named-objects
    name: A credential whose kind is in lower case
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: Profile
      credential: { secret: { apiVersion: v1, kind: secret, name: s3 } }
  - rule: kanister-action-kind
    name: A workload with a misspelt kind
    verdict: warn
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: ActionSet
      spec: { actions: [{ object: { kind: StatefullSet, name: db } }] }
  - rule: kanister-action-kind
    name: A workload in lower case
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: ActionSet
      spec: { actions: [{ object: { kind: statefulset, name: db } }] }
  - rule: kanister-phase-inputs
    name: An input with a misspelt kind
    verdict: warn
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: Blueprint
      actions: { backup: { phases: [{ objects: { login: { kind: Secert, name: db } } }] } }
  - rule: kanister-phase-inputs
    name: A Secret in lower case
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: Blueprint
      actions: { backup: { phases: [{ objects: { login: { kind: secret, name: db } } }] } }
  - rule: kanister-scaled-workload
    name: A misspelt kind to scale
    verdict: warn
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: Blueprint
      actions: { restore: { phases: [{ func: ScaleWorkload, args: { kind: Deploymnt, name: db } }] } }
  - rule: kanister-scaled-workload
    name: A Deployment to scale
    verdict: silent
    object:
      apiVersion: cr.kanister.io/v1alpha1
      kind: Blueprint
      actions: { restore: { phases: [{ func: ScaleWorkload, args: { kind: Deployment, name: db } }] } }
