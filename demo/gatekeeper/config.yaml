apiVersion: config.gatekeeper.sh/v1alpha1
kind: Config
metadata:
  name: config
spec:
  sync:
    syncOnly:
      - { group: extensions, version: v1beta1, kind: Ingress }
      - { group: networking.k8s.io, version: v1beta1, kind: Ingress }
      - { group: networking.k8s.io, version: v1, kind: Ingress }
