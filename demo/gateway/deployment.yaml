apiVersion: apps/v1
kind: Deployment
metadata:
  name: edge
  annotations:
    gvkguard.io/requires: gateway.networking.k8s.io/v1/Gateway
spec:
  selector:
    matchLabels: { app: edge }
  template:
    metadata:
      labels: { app: edge }
    spec:
      containers:
        - name: main
          image: example.org/edge:2.0.0
