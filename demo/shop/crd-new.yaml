apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: carts.shop.example.org
spec:
  group: shop.example.org
  scope: Namespaced
  names: { kind: Cart, plural: carts }
  versions:
    - { name: v1beta1, served: false, storage: false, schema: { openAPIV3Schema: { type: object } } }
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }
