# The cluster: a current Kubernetes with these CRDs. The verdicts are model-labelled from source.
crds:
  - { group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, versions: [v1] }
  - { group: shop.example.org, kind: Fleet, versions: [-v1alpha1, v1], scale: true }
  - { group: shop.example.org, kind: Till, versions: [v1] }

cases:
  - rule: vpa-built-in-target
    name: A Deployment in a removed group, which still works
    verdict: warn
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      spec: { targetRef: { apiVersion: extensions/v1beta1, kind: Deployment, name: web } }

  - rule: vpa-built-in-target
    name: A DaemonSet needs no scale subresource
    verdict: silent
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      spec: { targetRef: { apiVersion: apps/v1, kind: DaemonSet, name: web } }

  - rule: vpa-target
    name: A kind without a scale subresource
    verdict: deny
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      spec: { targetRef: { apiVersion: shop.example.org/v1, kind: Till, name: web } }

  - rule: vpa-target
    name: A Deployment in lower case
    verdict: deny
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      spec: { targetRef: { apiVersion: apps/v1, kind: deployment, name: web } }

  - rule: vpa-target
    name: A custom workload at a version that is no longer served
    verdict: warn
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      spec: { targetRef: { apiVersion: shop.example.org/v1alpha1, kind: Fleet, name: web } }

  - rule: vpa-target
    name: A custom workload that scales
    verdict: silent
    object:
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      spec: { targetRef: { apiVersion: shop.example.org/v1, kind: Fleet, name: web } }
