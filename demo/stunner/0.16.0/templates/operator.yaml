apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stunner-operator
rules:
  - apiGroups: [gateway.networking.k8s.io, stunner.l7mp.io]
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stunner-operator
spec:
  selector:
    matchLabels: { app: stunner-operator }
  template:
    metadata:
      labels: { app: stunner-operator }
    spec:
      containers:
        - name: main
          image: l7mp/stunner-gateway-operator:{{ .Chart.AppVersion }}
