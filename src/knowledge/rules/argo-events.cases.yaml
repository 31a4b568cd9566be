# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: argoproj.io, kind: EventSource, versions: [v1alpha1] }
  - { group: argoproj.io, kind: Sensor, versions: [v1alpha1] }

cases:
  - rule: argo-events-watched-resources-maybe-elsewhere
    name: An absent group, with what may be a kubeconfig
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: EventSource
      spec:
        template:
          container:
            env: [{ name: KUBECONFIG, value: /far/config }]
            volumeMounts: [{ name: far, mountPath: /far }]
        resource: { tills: { group: shop.example.org, version: v1, resource: tills } }

  - rule: argo-events-watched-resources-maybe-elsewhere
    name: Pods, with what may be a kubeconfig
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: EventSource
      spec:
        template:
          container:
            env: [{ name: KUBECONFIG, value: /far/config }]
            volumeMounts: [{ name: far, mountPath: /far }]
        resource: { pods: { version: v1, resource: pods } }

  - rule: argo-events-watched-resources
    name: A misspelt resource in the core group
    verdict: deny
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: EventSource
      spec: { resource: { pods: { version: v1, resource: podds } } }

  - rule: argo-events-watched-resources
    name: Pods
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: EventSource
      spec: { resource: { pods: { group: "", version: v1, resource: pods } } }

  - rule: argo-events-watched-resources
    name: A group that is not installed
    verdict: deny
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: EventSource
      spec: { resource: { tills: { group: shop.example.org, version: v1, resource: tills } } }

  - rule: argo-events-triggered-object-maybe-elsewhere
    name: A removed version, with what may be a kubeconfig
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        template:
          container:
            env: [{ name: KUBECONFIG, value: /far/config }]
            volumeMounts: [{ name: far, mountPath: /far }]
        triggers:
          - template:
              k8s:
                source: { resource: { apiVersion: batch/v1beta1, kind: CronJob, spec: {} } }

  - rule: argo-events-triggered-object-maybe-elsewhere
    name: A Job, with what may be a kubeconfig
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        template:
          container:
            env: [{ name: KUBECONFIG, value: /far/config }]
            volumeMounts: [{ name: far, mountPath: /far }]
        triggers:
          - template:
              k8s:
                source: { resource: { apiVersion: batch/v1, kind: Job, spec: {} } }

  - rule: argo-events-triggered-object-with-parameters
    name: A kind that the event fills in
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers:
          - template:
              k8s:
                source: { resource: { apiVersion: batch/v1, kind: FromEvent, spec: {} } }
            parameters: [{ src: { dependencyName: order, dataKey: kind }, dest: k8s.source.resource.kind }]

  - rule: argo-events-triggered-object-with-parameters
    name: A Job that the event may change
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers:
          - template:
              k8s:
                source: { resource: { apiVersion: batch/v1, kind: Job, spec: {} } }
            parameters: [{ src: { dependencyName: order, dataKey: kind }, dest: k8s.source.resource.kind }]

  - rule: argo-events-triggered-object
    name: A CronJob at a removed version
    verdict: deny
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers:
          - template:
              k8s:
                source: { resource: { apiVersion: batch/v1beta1, kind: CronJob, spec: {} } }

  - rule: argo-events-triggered-object
    name: A Workflow before Argo Workflows is installed
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers:
          - template:
              k8s:
                source: { resource: { apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {} } }

  - rule: argo-events-triggered-object
    name: A Job
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers:
          - template:
              k8s:
                source: { resource: { apiVersion: batch/v1, kind: Job, spec: {} } }

  - rule: argo-events-triggered-workflow
    name: A Workflow to submit without Argo Workflows
    verdict: warn
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers:
          - template:
              argoWorkflow:
                source: { resource: { apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {} } }

  - rule: argo-events-triggered-workflow
    name: A Workflow that is read from a ConfigMap
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers:
          - template:
              argoWorkflow: { source: { configmap: { name: flows, key: build } } }

  - rule: argo-events-old-trigger-keys
    name: Old keys that name a removed API
    verdict: silent
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      spec:
        triggers: [{ template: { k8s: { group: extensions, version: v1beta1, resource: deployments } } }]
