# Made by scripts/render-manifests; do not edit. Use it as a base, and set the image named gvkguard.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - install.yaml
