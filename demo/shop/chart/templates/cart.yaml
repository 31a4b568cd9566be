apiVersion: shop.example.org/{{ .Values.version | default "v1" }}
kind: Cart
metadata:
  name: first
