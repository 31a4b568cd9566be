apiVersion: apps/v1
kind: Deployment
metadata:
  name: casskop
spec:
  selector:
    matchLabels: { app: casskop }
  template:
    metadata:
      labels: { app: casskop }
    spec:
      containers:
        - name: main
          image: orangeopensource/casskop:v2.0.3-release
