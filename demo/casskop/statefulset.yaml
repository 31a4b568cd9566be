apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cassandra
  ownerReferences:
    - { apiVersion: db.orange.com/v1alpha1, kind: CassandraCluster, name: ring, uid: "1" }
spec:
  serviceName: cassandra
  selector:
    matchLabels: { app: cassandra }
  template:
    metadata:
      labels: { app: cassandra }
    spec:
      containers:
        - name: main
          image: cassandra:3.11
