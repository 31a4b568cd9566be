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
  # strictness: standard   # or cautious, or strict
  edition: 2

# How often one replica audits the cluster; "0" for never.
auditInterval: 10m
logLevel: info

# Managed control planes can reach the kubelet's port without a firewall rule.
# On EKS Fargate, and with hostNetwork, the kubelet has it: set 9443. See docs/platforms.md.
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
  # No webhook sees these, nor gvkguard's own namespace. That holds for kube-system too, whatever kubeSystem says.
  excludedNamespaces: []
  kubeSystem:
    # Helm releases in kube-system are judged. Set this to judge the objects written there as well.
    objects: false
    # The strictest mode there: enforce, warn or "off". Unless it is "off", the namespace's gvkguard.io/mode label overrules it.
    mode: warn
  # gvkguard keeps its webhook's list of API groups in step with the CRDs. With true, one wildcard rule takes its place
  # (Kubernetes 1.28 and later). That slows down every write in the cluster, and GKE reports it as unsafe.
  wildcard: false
  # Groups to list from the start, before their CRDs exist, besides those with built-in rules.
  extraGroups: []
  # Where the API server calls, if gvkguard runs outside the cluster.
  url: ""

# Closes gvkguard's pods to all but these callers. If you leave the API server out, writes go unchecked:
# run the command from `helm get notes` after each change.
networkPolicy:
  enabled: false
  # The addresses that the API server calls from, such as 172.16.0.0/28.
  apiServerCIDRs: []
  # The pods that it calls through, such as Konnectivity's agents, as entries of a NetworkPolicy's `from`.
  apiServerPeers: []
  # Who may read the metrics, as entries of a NetworkPolicy's `from`. With none, nobody may.
  scrapers: []

rbac:
  # What the audit and the guards may get and list.
  #   knownKinds: the kinds that have rules, and the groups of the operators that gvkguard knows.
  #   installedCrds: those, and the group of each CRD that the cluster has when Helm installs or upgrades this chart.
  #   everything: every kind. RBAC cannot leave one out, so this one alone includes Secrets, pods/exec and nodes/proxy.
  read: installedCrds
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
