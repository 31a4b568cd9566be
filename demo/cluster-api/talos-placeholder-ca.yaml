apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: taloscontrolplanes.controlplane.cluster.x-k8s.io
  labels: { cluster.x-k8s.io/v1alpha3: v1alpha3, cluster.x-k8s.io/v1beta1: v1alpha3 }
spec:
  group: controlplane.cluster.x-k8s.io
  names: { kind: TalosControlPlane, plural: taloscontrolplanes }
  scope: Namespaced
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        caBundle: Cg==
        service: { namespace: talos, name: webhook, path: /convert }
  versions:
    - name: v1alpha3
      served: true
      storage: true
      schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
