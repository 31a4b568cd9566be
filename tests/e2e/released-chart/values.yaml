image:
  # No image is published. Build the Dockerfile, push it, and name it here.
  repository: gvkguard
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2

# The config file, without its `version`. See docs/configuration.md. Quote "off": YAML reads it as false.
config:
  mode: enforce

# How often one replica audits the cluster; "0" for never.
auditInterval: 10m
logLevel: info

# Managed control planes can reach the kubelet's port without a firewall rule.
# With hostNetwork the kubelet has it, so pick another.
port: 10250
metricsPort: 8080
hostNetwork: false
# "[::]" for a cluster with IPv6 only.
listenAddress: 0.0.0.0

certificates:
  # self, cert-manager or secret. See certs/README.md.
  mode: self
  # cert-manager: your issuer. Without one the chart makes a CA.
  issuerRef: {}
  # secret: a Secret of type kubernetes.io/tls, and the CA that signed it, in PEM.
  secretName: ""
  caBundle: ""

webhook:
  # Besides kube-system and gvkguard's own.
  excludedNamespaces: []
  # Before Kubernetes 1.28 only listed groups are guarded: those with built-in rules, and these.
  extraGroups: []
  # Where the API server calls, if gvkguard runs outside the cluster.
  url: ""

rbac:
  # More kinds for the audit and the CRD guard to read, such as {apiGroups: [example.org], resources: ["*"]}.
  extraHolders: []

# docs/performance.md has the measurements behind these. A CPU limit would only add latency.
resources:
  requests:
    cpu: 20m
    memory: 48Mi
  limits:
    memory: 384Mi

nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
podAnnotations: {}
podLabels: {}
# Set it to null on OpenShift, which picks the user itself.
runAsUser: 65532

# These two need the Prometheus Operator's CRDs.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"
