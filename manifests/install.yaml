# Made by scripts/render-manifests; do not edit. For Kubernetes 1.30 and later.
# On an older one use the chart: this file would grant gvkguard a right without the policy that limits it.
apiVersion: v1
kind: Namespace
metadata:
  name: gvkguard-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# Source: gvkguard/templates/workload.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gvkguard
  namespace: "gvkguard-system"
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: gvkguard
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gvkguard
  namespace: "gvkguard-system"
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
---
# Source: gvkguard/templates/workload.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: gvkguard
  namespace: "gvkguard-system"
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
data:
  config.yaml: |
    version: 1
    mode: enforce
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gvkguard
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [services]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create, patch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [gvkguard]
    verbs: [get, list, watch, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [gvkguard-custom-resources]
    verbs: [get, list, watch, patch, escalate]
---
# Source: gvkguard/templates/rbac.yaml
# gvkguard fills in the rules, with `list` on the groups of all CRDs. Do not set them here, or the two will fight.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gvkguard-custom-resources
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
---
# Source: gvkguard/templates/rbac.yaml
# Label a ClusterRole of your own as below, and gvkguard may read those kinds too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gvkguard-holders
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        gvkguard.io/aggregate-to-holders: "true"
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gvkguard-holders-with-rules
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [""]
    resources: ["persistentvolumeclaims","podtemplates","replicationcontrollers"]
    verbs: [get, list]
  - apiGroups: ["access.strimzi.io"]
    resources: ["kafkaaccesses"]
    verbs: [get, list]
  - apiGroups: ["acme.cert-manager.io"]
    resources: ["challenges","orders"]
    verbs: [get, list]
  - apiGroups: ["addon.open-cluster-management.io"]
    resources: ["addontemplates","clustermanagementaddons","managedclusteraddons"]
    verbs: [get, list]
  - apiGroups: ["aigateway.envoyproxy.io"]
    resources: ["aigatewayroutes","aiservicebackends","backendsecuritypolicies","mcproutes"]
    verbs: [get, list]
  - apiGroups: ["apiextensions.crossplane.io"]
    resources: ["compositionrevisions","compositions","usages"]
    verbs: [get, list]
  - apiGroups: ["apisix.apache.org"]
    resources: ["consumers","httproutepolicies","l4routepolicies"]
    verbs: [get, list]
  - apiGroups: ["appcatalog.appscode.com"]
    resources: ["appbindings"]
    verbs: [get, list]
  - apiGroups: ["apps"]
    resources: ["daemonsets","deployments","replicasets","statefulsets"]
    verbs: [get, list]
  - apiGroups: ["apps.karmada.io"]
    resources: ["workloadrebalancers"]
    verbs: [get, list]
  - apiGroups: ["apps.kruise.io"]
    resources: ["persistentpodstates","workloadspreads"]
    verbs: [get, list]
  - apiGroups: ["argoproj.io"]
    resources: ["applications","applicationsets","appprojects","eventsources","rollouts","sensors"]
    verbs: [get, list]
  - apiGroups: ["autoscaling"]
    resources: ["horizontalpodautoscalers"]
    verbs: [get, list]
  - apiGroups: ["autoscaling.k8s.io"]
    resources: ["verticalpodautoscalers"]
    verbs: [get, list]
  - apiGroups: ["autoscaling.karmada.io"]
    resources: ["cronfederatedhpas","federatedhpas"]
    verbs: [get, list]
  - apiGroups: ["autoscaling.x-k8s.io"]
    resources: ["capacitybuffers"]
    verbs: [get, list]
  - apiGroups: ["batch"]
    resources: ["cronjobs","jobs"]
    verbs: [get, list]
  - apiGroups: ["binding.operators.coreos.com"]
    resources: ["servicebindings"]
    verbs: [get, list]
  - apiGroups: ["bootstrap.cluster.x-k8s.io"]
    resources: ["kubeadmconfigs","kubeadmconfigtemplates"]
    verbs: [get, list]
  - apiGroups: ["camel.apache.org"]
    resources: ["integrations","pipes"]
    verbs: [get, list]
  - apiGroups: ["capsule.clastix.io"]
    resources: ["customquotas","globalcustomquotas","globaltenantresources","rulestatuses","tenantresources","tenants"]
    verbs: [get, list]
  - apiGroups: ["carto.run"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["cdi.kubevirt.io"]
    resources: ["dataimportcrons","datavolumes","objecttransfers","volumeclonesources"]
    verbs: [get, list]
  - apiGroups: ["cert-manager.io"]
    resources: ["certificaterequests","certificates","clusterissuers","issuers"]
    verbs: [get, list]
  - apiGroups: ["cilium.io"]
    resources: ["ciliumbgpclusterconfigs","ciliumbgpnodeconfigs"]
    verbs: [get, list]
  - apiGroups: ["clone.kubevirt.io"]
    resources: ["virtualmachineclones"]
    verbs: [get, list]
  - apiGroups: ["cloudfunctions.cnrm.cloud.google.com"]
    resources: ["cloudfunctionsfunctions"]
    verbs: [get, list]
  - apiGroups: ["cluster.x-k8s.io"]
    resources: ["clusterclasses","clusters","machinedeployments","machinehealthchecks","machinepools","machines","machinesets"]
    verbs: [get, list]
  - apiGroups: ["compute.cnrm.cloud.google.com"]
    resources: ["computefirewallpolicyassociations","computefuturereservations","computereservations"]
    verbs: [get, list]
  - apiGroups: ["config.gatekeeper.sh"]
    resources: ["configs"]
    verbs: [get, list]
  - apiGroups: ["config.karmada.io"]
    resources: ["resourceinterpretercustomizations","resourceinterpreterwebhookconfigurations"]
    verbs: [get, list]
  - apiGroups: ["config.projectsveltos.io"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["configuration.konghq.com"]
    resources: ["kongcustomentities","kongpluginbindings","kongreferencegrants"]
    verbs: [get, list]
  - apiGroups: ["constraints.gatekeeper.sh"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    resources: ["k0scontrolplanes","kubeadmcontrolplanes","kubeadmcontrolplanetemplates","taloscontrolplanes"]
    verbs: [get, list]
  - apiGroups: ["core.gardener.cloud"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["core.oam.dev"]
    resources: ["applicationrevisions","applications","componentdefinitions","definitionrevisions","policies","resourcetrackers","workflows","workloaddefinitions"]
    verbs: [get, list]
  - apiGroups: ["cr.kanister.io"]
    resources: ["actionsets","blueprints","profiles"]
    verbs: [get, list]
  - apiGroups: ["eventing.knative.dev"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["expansion.gatekeeper.sh"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["export.kubevirt.io"]
    resources: ["virtualmachineexports"]
    verbs: [get, list]
  - apiGroups: ["extensions"]
    resources: ["ingresses"]
    verbs: [get, list]
  - apiGroups: ["extensions.gardener.cloud"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["extensions.istio.io"]
    resources: ["trafficextensions","wasmplugins"]
    verbs: [get, list]
  - apiGroups: ["external-secrets.io"]
    resources: ["clusterexternalsecrets","clusterpushsecrets","clustersecretstores","externalsecrets","pushsecrets","secretstores"]
    verbs: [get, list]
  - apiGroups: ["flagger.app"]
    resources: ["canaries"]
    verbs: [get, list]
  - apiGroups: ["fleet.cattle.io"]
    resources: ["bundledeployments","bundles","clusters","helmops"]
    verbs: [get, list]
  - apiGroups: ["flows.knative.dev"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["gateway-operator.konghq.com"]
    resources: ["controlplanes","dataplanes","gatewayconfigurations","kongplugininstallations"]
    verbs: [get, list]
  - apiGroups: ["gateway.envoyproxy.io"]
    resources: ["backends","backendtrafficpolicies","clienttrafficpolicies","envoyextensionpolicies","envoypatchpolicies","envoyproxies","httproutefilters","securitypolicies"]
    verbs: [get, list]
  - apiGroups: ["gateway.kgateway.dev"]
    resources: ["backendconfigpolicies","gatewayextensions","httplistenerpolicies","listenerpolicies","trafficpolicies"]
    verbs: [get, list]
  - apiGroups: ["gateway.networking.k8s.io"]
    resources: ["backendtlspolicies","gatewayclasses","gateways","grpcroutes","httproutes","listenersets","referencegrants","tcproutes","tlsroutes","udproutes"]
    verbs: [get, list]
  - apiGroups: ["gateway.networking.x-k8s.io"]
    resources: ["xbackendtrafficpolicies","xlistenersets"]
    verbs: [get, list]
  - apiGroups: ["gateway.nginx.org"]
    resources: ["clientsettingspolicies","nginxproxies","observabilitypolicies","payloadprocessors","proxysettingspolicies","ratelimitpolicies","snippetspolicies","upstreamsettingspolicies","wafpolicies"]
    verbs: [get, list]
  - apiGroups: ["gateway.solo.io"]
    resources: ["httplisteneroptions","listeneroptions","routeoptions","virtualhostoptions"]
    verbs: [get, list]
  - apiGroups: ["generators.external-secrets.io"]
    resources: ["generatorstates"]
    verbs: [get, list]
  - apiGroups: ["groupsnapshot.storage.k8s.io"]
    resources: ["volumegroupsnapshotcontents"]
    verbs: [get, list]
  - apiGroups: ["helm.toolkit.fluxcd.io"]
    resources: ["helmreleases"]
    verbs: [get, list]
  - apiGroups: ["iam.cnrm.cloud.google.com"]
    resources: ["iamauditconfigs","iampartialpolicies","iampolicies","iampolicymembers"]
    verbs: [get, list]
  - apiGroups: ["identityplatform.cnrm.cloud.google.com"]
    resources: ["identityplatformconfigs"]
    verbs: [get, list]
  - apiGroups: ["image.toolkit.fluxcd.io"]
    resources: ["imageupdateautomations"]
    verbs: [get, list]
  - apiGroups: ["inference.networking.k8s.io"]
    resources: ["inferencepools"]
    verbs: [get, list]
  - apiGroups: ["inference.networking.x-k8s.io"]
    resources: ["inferencemodelrewrites","inferencemodels","inferenceobjectives","inferencepools"]
    verbs: [get, list]
  - apiGroups: ["internal.kro.run"]
    resources: ["graphrevisions"]
    verbs: [get, list]
  - apiGroups: ["k0rdent.mirantis.com"]
    resources: ["clusterdeployments","clustertemplates","credentials","managements","multiclusterservices","providerinterfaces","providertemplates","regions","servicesets","servicetemplates"]
    verbs: [get, list]
  - apiGroups: ["k8s.mariadb.com"]
    resources: ["backups","connections","databases","grants","mariadbs","maxscales","sqljobs","users"]
    verbs: [get, list]
  - apiGroups: ["kafka.strimzi.io"]
    resources: ["kafkas"]
    verbs: [get, list]
  - apiGroups: ["karpenter.sh"]
    resources: ["nodeclaims","nodepools"]
    verbs: [get, list]
  - apiGroups: ["keda.sh"]
    resources: ["scaledobjects"]
    verbs: [get, list]
  - apiGroups: ["kro.run"]
    resources: ["resourcegraphdefinitions"]
    verbs: [get, list]
  - apiGroups: ["kuadrant.io"]
    resources: ["authpolicies","dnspolicies","ratelimitpolicies","tlspolicies","tokenratelimitpolicies"]
    verbs: [get, list]
  - apiGroups: ["kube-green.com"]
    resources: ["sleepinfos"]
    verbs: [get, list]
  - apiGroups: ["kubeflow.org"]
    resources: ["experiments","trials"]
    verbs: [get, list]
  - apiGroups: ["kubernetes.crossplane.io"]
    resources: ["objects"]
    verbs: [get, list]
  - apiGroups: ["kubernetes.m.crossplane.io"]
    resources: ["objects"]
    verbs: [get, list]
  - apiGroups: ["kubevirt.io"]
    resources: ["virtualmachines"]
    verbs: [get, list]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["admissionchecks","workloads"]
    verbs: [get, list]
  - apiGroups: ["kustomize.toolkit.fluxcd.io"]
    resources: ["kustomizations"]
    verbs: [get, list]
  - apiGroups: ["kyverno.io"]
    resources: ["cleanuppolicies","clustercleanuppolicies","clusterpolicies","policies","policyexceptions"]
    verbs: [get, list]
  - apiGroups: ["lib.projectsveltos.io"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["messaging.knative.dev"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["metacontroller.k8s.io"]
    resources: ["compositecontrollers","controllerrevisions","decoratorcontrollers"]
    verbs: [get, list]
  - apiGroups: ["mutations.gatekeeper.sh"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["networking.istio.io"]
    resources: ["envoyfilters"]
    verbs: [get, list]
  - apiGroups: ["networking.k8s.io"]
    resources: ["ingressclasses","ingresses"]
    verbs: [get, list]
  - apiGroups: ["networking.karmada.io"]
    resources: ["multiclusteringresses"]
    verbs: [get, list]
  - apiGroups: ["notification.toolkit.fluxcd.io"]
    resources: ["alerts","receivers"]
    verbs: [get, list]
  - apiGroups: ["openreports.io"]
    resources: ["clusterreports","reports"]
    verbs: [get, list]
  - apiGroups: ["operator.gardener.cloud"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["operators.coreos.com"]
    resources: ["clusterserviceversions"]
    verbs: [get, list]
  - apiGroups: ["ops.crossplane.io"]
    resources: ["cronoperations","operations","watchoperations"]
    verbs: [get, list]
  - apiGroups: ["platform.kratix.io"]
    resources: ["promiserevisions","promises"]
    verbs: [get, list]
  - apiGroups: ["policy.karmada.io"]
    resources: ["clusteroverridepolicies","overridepolicies"]
    verbs: [get, list]
  - apiGroups: ["policy.kruise.io"]
    resources: ["podunavailablebudgets"]
    verbs: [get, list]
  - apiGroups: ["policy.linkerd.io"]
    resources: ["authorizationpolicies","httplocalratelimitpolicies","httproutes","meshtlsauthentications"]
    verbs: [get, list]
  - apiGroups: ["policy.open-cluster-management.io"]
    resources: ["configurationpolicies","placementbindings","policies"]
    verbs: [get, list]
  - apiGroups: ["pool.kubevirt.io"]
    resources: ["virtualmachinepools"]
    verbs: [get, list]
  - apiGroups: ["postgresql.cnpg.io"]
    resources: ["clusters"]
    verbs: [get, list]
  - apiGroups: ["projectcontour.io"]
    resources: ["httpproxies"]
    verbs: [get, list]
  - apiGroups: ["protection.crossplane.io"]
    resources: ["clusterusages","usages"]
    verbs: [get, list]
  - apiGroups: ["reports.x-k8s.io"]
    resources: ["clusterpolicyreports","policyreports"]
    verbs: [get, list]
  - apiGroups: ["resources.gardener.cloud"]
    resources: ["managedresources"]
    verbs: [get, list]
  - apiGroups: ["secrets.hashicorp.com"]
    resources: ["hcpvaultsecretsapps","vaultdynamicsecrets","vaultpkisecrets","vaultstaticsecrets"]
    verbs: [get, list]
  - apiGroups: ["security.gardener.cloud"]
    resources: ["credentialsbindings"]
    verbs: [get, list]
  - apiGroups: ["security.istio.io"]
    resources: ["authorizationpolicies","requestauthentications"]
    verbs: [get, list]
  - apiGroups: ["servicebinding.io"]
    resources: ["servicebindings"]
    verbs: [get, list]
  - apiGroups: ["serving.kserve.io"]
    resources: ["llminferenceserviceconfigs","llminferenceservices"]
    verbs: [get, list]
  - apiGroups: ["snapshot.kubevirt.io"]
    resources: ["virtualmachinerestores","virtualmachinesnapshotcontents","virtualmachinesnapshots"]
    verbs: [get, list]
  - apiGroups: ["snapshot.storage.k8s.io"]
    resources: ["volumesnapshotcontents"]
    verbs: [get, list]
  - apiGroups: ["source.toolkit.fluxcd.io"]
    resources: ["helmcharts"]
    verbs: [get, list]
  - apiGroups: ["sources.knative.dev"]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: ["stash.appscode.com"]
    resources: ["backupconfigurations","backupsessions","restoresessions"]
    verbs: [get, list]
  - apiGroups: ["stunner.l7mp.io"]
    resources: ["gatewayconfigs","udproutes"]
    verbs: [get, list]
  - apiGroups: ["syncset.gatekeeper.sh"]
    resources: ["syncsets"]
    verbs: [get, list]
  - apiGroups: ["tags.cnrm.cloud.google.com"]
    resources: ["tagslocationtagbindings","tagstagbindings"]
    verbs: [get, list]
  - apiGroups: ["tekton.dev"]
    resources: ["customruns","pipelineruns","pipelines","stepactions","taskruns","tasks"]
    verbs: [get, list]
  - apiGroups: ["telemetry.istio.io"]
    resources: ["telemetries"]
    verbs: [get, list]
  - apiGroups: ["trainer.kubeflow.org"]
    resources: ["optimizationjobs","trainjobs"]
    verbs: [get, list]
  - apiGroups: ["triggers.tekton.dev"]
    resources: ["eventlisteners","triggers","triggertemplates"]
    verbs: [get, list]
  - apiGroups: ["velero.io"]
    resources: ["backups","restores","schedules"]
    verbs: [get, list]
  - apiGroups: ["wgpolicyk8s.io"]
    resources: ["clusterpolicyreports","policyreports"]
    verbs: [get, list]
  - apiGroups: ["work.karmada.io"]
    resources: ["clusterresourcebindings","resourcebindings","works"]
    verbs: [get, list]
  - apiGroups: ["work.open-cluster-management.io"]
    resources: ["manifestworkreplicasets","manifestworks"]
    verbs: [get, list]
  - apiGroups:
      - "acid.zalan.do"
      - "acme.cert-manager.io"
      - "actions.github.com"
      - "actions.summerwind.dev"
      - "addons.cluster.x-k8s.io"
      - "agent.k8s.elastic.co"
      - "apm.k8s.elastic.co"
      - "appprotect.f5.com"
      - "appprotectdos.f5.com"
      - "aquasecurity.github.io"
      - "argoproj.io"
      - "autoops.k8s.elastic.co"
      - "autoscaling.internal.knative.dev"
      - "autoscaling.k8s.elastic.co"
      - "autoscaling.k8s.io"
      - "autoscaling.x-k8s.io"
      - "beat.k8s.elastic.co"
      - "bitnami.com"
      - "caching.internal.knative.dev"
      - "capsule.clastix.io"
      - "ceph.rook.io"
      - "cert-manager.io"
      - "cluster.x-k8s.io"
      - "config.gatekeeper.sh"
      - "config.gateway.envoyproxy.io"
      - "configuration.konghq.com"
      - "connection.gatekeeper.sh"
      - "controlplane.cluster.x-k8s.io"
      - "core.strimzi.io"
      - "database.mmontes.io"
      - "datadoghq.com"
      - "db.orange.com"
      - "disaggregatedset.x-k8s.io"
      - "elasticsearch.k8s.elastic.co"
      - "elbv2.k8s.aws"
      - "enterprisesearch.k8s.elastic.co"
      - "eventing.keda.sh"
      - "eventing.knative.dev"
      - "expansion.gatekeeper.sh"
      - "external-secrets.io"
      - "externaldata.gatekeeper.sh"
      - "externaldns.k8s.io"
      - "flagger.app"
      - "flows.knative.dev"
      - "frrk8s.metallb.io"
      - "gateway.envoyproxy.io"
      - "gateway.k8s.aws"
      - "gateway.networking.k8s.io"
      - "gateway.nginx.org"
      - "generators.external-secrets.io"
      - "grafana.integreatly.org"
      - "groupsnapshot.storage.k8s.io"
      - "helm.toolkit.fluxcd.io"
      - "image.toolkit.fluxcd.io"
      - "incubator.ingress-controller.konghq.com"
      - "inference.networking.k8s.io"
      - "integreatly.org"
      - "jaegertracing.io"
      - "job.min.io"
      - "jobset.x-k8s.io"
      - "k8s.mariadb.com"
      - "k8s.nginx.org"
      - "kafka.strimzi.io"
      - "karpenter.k8s.aws"
      - "karpenter.sh"
      - "keda.sh"
      - "kibana.k8s.elastic.co"
      - "kueue.x-k8s.io"
      - "kustomize.toolkit.fluxcd.io"
      - "kyverno.io"
      - "leaderworkerset.x-k8s.io"
      - "logging-extensions.banzaicloud.io"
      - "logging.banzaicloud.io"
      - "logstash.k8s.elastic.co"
      - "maps.k8s.elastic.co"
      - "mariadb.mmontes.io"
      - "messaging.knative.dev"
      - "metallb.io"
      - "minio.min.io"
      - "mongodbcommunity.mongodb.com"
      - "monitoring.coreos.com"
      - "mutations.gatekeeper.sh"
      - "networking.internal.knative.dev"
      - "networking.istio.io"
      - "networking.x-k8s.io"
      - "nfd.k8s-sigs.io"
      - "notification.toolkit.fluxcd.io"
      - "nvidia.com"
      - "objectbucket.io"
      - "openreports.io"
      - "opentelemetry.io"
      - "operator.victoriametrics.com"
      - "packageregistry.k8s.elastic.co"
      - "policies.kyverno.io"
      - "postgres-operator.crunchydata.com"
      - "postgresql.cnpg.io"
      - "projectcontour.io"
      - "psmdb.percona.com"
      - "pxc.percona.com"
      - "rabbitmq.com"
      - "ray.io"
      - "redis.redis.opstreelabs.in"
      - "reports.kyverno.io"
      - "resolution.tekton.dev"
      - "runtime.cluster.x-k8s.io"
      - "scheduling.volcano.sh"
      - "secrets-store.csi.x-k8s.io"
      - "secrets.hashicorp.com"
      - "serving.knative.dev"
      - "serving.kserve.io"
      - "sinks.knative.dev"
      - "snapshot.storage.k8s.io"
      - "source.toolkit.fluxcd.io"
      - "sources.knative.dev"
      - "sparkoperator.k8s.io"
      - "stackconfigpolicy.k8s.elastic.co"
      - "status.gatekeeper.sh"
      - "sts.min.io"
      - "stunner.l7mp.io"
      - "syncset.gatekeeper.sh"
      - "tekton.dev"
      - "templates.gatekeeper.sh"
      - "traefik.containo.us"
      - "traefik.io"
      - "triggers.tekton.dev"
      - "trust.cert-manager.io"
      - "velero.io"
      - "wgpolicyk8s.io"
    resources: ["*"]
    verbs: [get, list]
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gvkguard
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gvkguard
subjects:
  - kind: ServiceAccount
    name: gvkguard
    namespace: "gvkguard-system"
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gvkguard-holders
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gvkguard-holders
subjects:
  - kind: ServiceAccount
    name: gvkguard
    namespace: "gvkguard-system"
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gvkguard-holders-with-rules
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gvkguard-holders-with-rules
subjects:
  - kind: ServiceAccount
    name: gvkguard
    namespace: "gvkguard-system"
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gvkguard-custom-resources
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gvkguard-custom-resources
subjects:
  - kind: ServiceAccount
    name: gvkguard
    namespace: "gvkguard-system"
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gvkguard
  namespace: "gvkguard-system"
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [gvkguard-ca]
    verbs: [get, list, watch, create, update, patch]
---
# Source: gvkguard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gvkguard
  namespace: "gvkguard-system"
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gvkguard
subjects:
  - kind: ServiceAccount
    name: gvkguard
    namespace: "gvkguard-system"
---
# Source: gvkguard/templates/workload.yaml
apiVersion: v1
kind: Service
metadata:
  name: gvkguard
  namespace: "gvkguard-system"
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
spec:
  # A replica remembers the CRDs of a dry run for the objects that follow them.
  sessionAffinity: ClientIP
  selector:
    app.kubernetes.io/name: gvkguard
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: metrics
      port: 8080
      targetPort: metrics
---
# Source: gvkguard/templates/workload.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gvkguard
  namespace: "gvkguard-system"
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: gvkguard
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gvkguard
        app.kubernetes.io/version: 0.1.0
    spec:
      serviceAccountName: gvkguard
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: gvkguard
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: gvkguard
          image: "gvkguard:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --config=/etc/gvkguard/config.yaml
            - --listen=0.0.0.0:10250
            - --metrics-listen=0.0.0.0:8080
            - --audit-interval=10m
            - --log-level=info
            - --kube-system-mode=warn
            - "--unguarded-namespace=gvkguard-system"
          ports:
            - name: https
              containerPort: 10250
            - name: metrics
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /readyz
              port: metrics
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
            timeoutSeconds: 5
          resources:
            limits:
              memory: 384Mi
            requests:
              cpu: 20m
              memory: 48Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            # No subPath: the kubelet would not update the file, which gvkguard follows.
            - name: config
              mountPath: /etc/gvkguard
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: gvkguard
---
# Source: gvkguard/templates/policies.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gvkguard-role
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: ["*"]
        resources: [clusterroles]
        operations: [UPDATE]
        scope: "*"
  matchConditions:
    - name: by-gvkguard
      expression: request.userInfo.username == "system:serviceaccount:gvkguard-system:gvkguard"
  validations:
    - message: gvkguard may not change this object's metadata.
      expression: >-
        object.metadata.?labels == oldObject.metadata.?labels
        && object.metadata.?annotations == oldObject.metadata.?annotations
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
        && object.metadata.?finalizers == oldObject.metadata.?finalizers
    - message: gvkguard may not aggregate roles into its own.
      expression: "!has(object.aggregationRule)"
    - message: gvkguard may grant itself only `list`, and only on custom API groups.
      expression: >-
        !has(object.rules) || object.rules == null || object.rules.all(rule,
          rule.verbs == ["list"] && !has(rule.nonResourceURLs) && rule.apiGroups.all(g, g.contains('.') && !(g in ["admissionregistration.k8s.io","apiextensions.k8s.io","apiregistration.k8s.io","auditregistration.k8s.io","authentication.k8s.io","authorization.k8s.io","certificates.k8s.io","coordination.k8s.io","discovery.k8s.io","events.k8s.io","flowcontrol.apiserver.k8s.io","internal.apiserver.k8s.io","lifecycle.k8s.io","networking.k8s.io","node.k8s.io","rbac.authorization.k8s.io","resource.k8s.io","scheduling.k8s.io","settings.k8s.io","storage.k8s.io","storagemigration.k8s.io"])))
---
# Source: gvkguard/templates/policies.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gvkguard-webhooks
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: ["*"]
        resources: [validatingwebhookconfigurations]
        operations: [UPDATE]
        scope: "*"
  matchConditions:
    - name: by-gvkguard
      expression: request.userInfo.username == "system:serviceaccount:gvkguard-system:gvkguard"
  validations:
    - message: gvkguard may not change this object's metadata.
      expression: >-
        object.metadata.?labels == oldObject.metadata.?labels
        && object.metadata.?annotations == oldObject.metadata.?annotations
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
        && object.metadata.?finalizers == oldObject.metadata.?finalizers
    - message: gvkguard may change nothing in its webhooks but each caBundle, and the rules for custom resources.
      expression: >-
        object.webhooks.size() == oldObject.webhooks.size() && object.webhooks.all(new, oldObject.webhooks.exists(old,
          new.name == old.name
          && new.?admissionReviewVersions == old.?admissionReviewVersions
          && new.?failurePolicy == old.?failurePolicy
          && new.?matchConditions == old.?matchConditions
          && new.?matchPolicy == old.?matchPolicy
          && new.?namespaceSelector == old.?namespaceSelector
          && new.?objectSelector == old.?objectSelector
          && new.?sideEffects == old.?sideEffects
          && new.?timeoutSeconds == old.?timeoutSeconds
          && new.clientConfig.?url == old.clientConfig.?url
          && new.clientConfig.?service == old.clientConfig.?service
          && (new.name == "custom-resources.gvkguard.io" || new.?rules == old.?rules)))
    - message: gvkguard may have only custom API groups sent to it.
      expression: >-
        object.webhooks.all(webhook, webhook.name != "custom-resources.gvkguard.io" || !has(webhook.rules)
          || webhook.rules.all(rule, rule.apiGroups.all(g, g.contains('.') && !(g in ["admissionregistration.k8s.io","apiextensions.k8s.io","apiregistration.k8s.io","auditregistration.k8s.io","authentication.k8s.io","authorization.k8s.io","certificates.k8s.io","coordination.k8s.io","discovery.k8s.io","events.k8s.io","flowcontrol.apiserver.k8s.io","internal.apiserver.k8s.io","lifecycle.k8s.io","networking.k8s.io","node.k8s.io","rbac.authorization.k8s.io","resource.k8s.io","scheduling.k8s.io","settings.k8s.io","storage.k8s.io","storagemigration.k8s.io"]))))
---
# Source: gvkguard/templates/policies.yaml
# gvkguard may write one role, and this holds that role to `list` on custom groups.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gvkguard-role
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: gvkguard-role
  validationActions: [Deny]
---
# Source: gvkguard/templates/policies.yaml
# gvkguard may write its caBundles and one list of custom groups, so it cannot have Secrets sent to it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gvkguard-webhooks
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: gvkguard-webhooks
  validationActions: [Deny]
---
# Source: gvkguard/templates/webhooks.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: gvkguard
  labels:
    app.kubernetes.io/name: gvkguard
    app.kubernetes.io/version: "0.1.0"
  annotations:
    # Without this AKS edits each namespaceSelector, and Helm 4's next upgrade conflicts with the edit.
    admissions.enforcer/disabled: "true"
webhooks:
  - name: objects.gvkguard.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    clientConfig:
      service:
        name: gvkguard
        namespace: "gvkguard-system"
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","gvkguard-system"]
    timeoutSeconds: 5
    rules:
      - apiGroups: [""]
        apiVersions: ["*"]
        resources: ["persistentvolumeclaims","podtemplates","replicationcontrollers"]
        operations: [CREATE, UPDATE]
      - apiGroups: ["apps"]
        apiVersions: ["*"]
        resources: ["daemonsets","deployments","replicasets","statefulsets"]
        operations: [CREATE, UPDATE]
      - apiGroups: ["autoscaling"]
        apiVersions: ["*"]
        resources: ["horizontalpodautoscalers"]
        operations: [CREATE, UPDATE]
      - apiGroups: ["batch"]
        apiVersions: ["*"]
        resources: ["cronjobs","jobs"]
        operations: [CREATE, UPDATE]
      - apiGroups: ["extensions"]
        apiVersions: ["*"]
        resources: ["ingresses"]
        operations: [CREATE, UPDATE]
      - apiGroups: ["networking.k8s.io"]
        apiVersions: ["*"]
        resources: ["ingressclasses","ingresses"]
        operations: [CREATE, UPDATE]
      - apiGroups:
          - "access.strimzi.io"
          - "acme.cert-manager.io"
          - "addon.open-cluster-management.io"
          - "aigateway.envoyproxy.io"
          - "apiextensions.crossplane.io"
          - "apisix.apache.org"
          - "appcatalog.appscode.com"
          - "apps.karmada.io"
          - "apps.kruise.io"
          - "argoproj.io"
          - "autoscaling.k8s.io"
          - "autoscaling.karmada.io"
          - "autoscaling.x-k8s.io"
          - "binding.operators.coreos.com"
          - "bootstrap.cluster.x-k8s.io"
          - "camel.apache.org"
          - "capsule.clastix.io"
          - "carto.run"
          - "cdi.kubevirt.io"
          - "cert-manager.io"
          - "cilium.io"
          - "clone.kubevirt.io"
          - "cloudfunctions.cnrm.cloud.google.com"
          - "cluster.x-k8s.io"
          - "compute.cnrm.cloud.google.com"
          - "config.gatekeeper.sh"
          - "config.karmada.io"
          - "config.projectsveltos.io"
          - "configuration.konghq.com"
          - "constraints.gatekeeper.sh"
          - "controlplane.cluster.x-k8s.io"
          - "core.gardener.cloud"
          - "core.oam.dev"
          - "cr.kanister.io"
          - "eventing.knative.dev"
          - "expansion.gatekeeper.sh"
          - "export.kubevirt.io"
          - "extensions.gardener.cloud"
          - "extensions.istio.io"
          - "external-secrets.io"
          - "flagger.app"
          - "fleet.cattle.io"
          - "flows.knative.dev"
          - "gateway-operator.konghq.com"
          - "gateway.envoyproxy.io"
          - "gateway.kgateway.dev"
          - "gateway.networking.k8s.io"
          - "gateway.networking.x-k8s.io"
          - "gateway.nginx.org"
          - "gateway.solo.io"
          - "generators.external-secrets.io"
          - "groupsnapshot.storage.k8s.io"
          - "helm.toolkit.fluxcd.io"
          - "iam.cnrm.cloud.google.com"
          - "identityplatform.cnrm.cloud.google.com"
          - "image.toolkit.fluxcd.io"
          - "inference.networking.k8s.io"
          - "inference.networking.x-k8s.io"
          - "internal.kro.run"
          - "k0rdent.mirantis.com"
          - "k8s.mariadb.com"
          - "kafka.strimzi.io"
          - "karpenter.sh"
          - "keda.sh"
          - "kro.run"
          - "kuadrant.io"
          - "kube-green.com"
          - "kubeflow.org"
          - "kubernetes.crossplane.io"
          - "kubernetes.m.crossplane.io"
          - "kubevirt.io"
          - "kueue.x-k8s.io"
          - "kustomize.toolkit.fluxcd.io"
          - "kyverno.io"
          - "lib.projectsveltos.io"
          - "messaging.knative.dev"
          - "metacontroller.k8s.io"
          - "mutations.gatekeeper.sh"
          - "networking.istio.io"
          - "networking.karmada.io"
          - "notification.toolkit.fluxcd.io"
          - "openreports.io"
          - "operator.gardener.cloud"
          - "operators.coreos.com"
          - "ops.crossplane.io"
          - "platform.kratix.io"
          - "policy.karmada.io"
          - "policy.kruise.io"
          - "policy.linkerd.io"
          - "policy.open-cluster-management.io"
          - "pool.kubevirt.io"
          - "postgresql.cnpg.io"
          - "projectcontour.io"
          - "protection.crossplane.io"
          - "reports.x-k8s.io"
          - "resources.gardener.cloud"
          - "secrets.hashicorp.com"
          - "security.gardener.cloud"
          - "security.istio.io"
          - "servicebinding.io"
          - "serving.kserve.io"
          - "snapshot.kubevirt.io"
          - "snapshot.storage.k8s.io"
          - "source.toolkit.fluxcd.io"
          - "sources.knative.dev"
          - "stash.appscode.com"
          - "stunner.l7mp.io"
          - "syncset.gatekeeper.sh"
          - "tags.cnrm.cloud.google.com"
          - "tekton.dev"
          - "telemetry.istio.io"
          - "trainer.kubeflow.org"
          - "triggers.tekton.dev"
          - "velero.io"
          - "wgpolicyk8s.io"
          - "work.karmada.io"
          - "work.open-cluster-management.io"
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE, UPDATE]
  - name: helm.gvkguard.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    clientConfig:
      service:
        name: gvkguard
        namespace: "gvkguard-system"
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["gvkguard-system"]
    timeoutSeconds: 10
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [secrets, configmaps]
        operations: [CREATE]
    objectSelector:
      matchLabels:
        owner: helm
      matchExpressions:
        - key: status
          operator: In
          values: [pending-install, pending-upgrade, pending-rollback]
  - name: crds.gvkguard.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    clientConfig:
      service:
        name: gvkguard
        namespace: "gvkguard-system"
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","gvkguard-system"]
    timeoutSeconds: 10
    rules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [CREATE, UPDATE, DELETE]
    # A new CRD only matters in a dry run, which never stores it.
    matchConditions:
      - name: changes-and-dry-runs
        expression: request.operation != "CREATE" || request.dryRun
  # gvkguard fills in the rules, with all other groups of CRDs. Do not set them here, or the two will fight.
  - name: custom-resources.gvkguard.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    clientConfig:
      service:
        name: gvkguard
        namespace: "gvkguard-system"
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","gvkguard-system"]
    timeoutSeconds: 5
  # It denies nothing. It tells the CRD guard that a release's own objects are about to go.
  - name: uninstalls.gvkguard.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    clientConfig:
      service:
        name: gvkguard
        namespace: "gvkguard-system"
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["gvkguard-system"]
    timeoutSeconds: 5
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [secrets, configmaps]
        operations: [UPDATE]
    objectSelector:
      matchLabels:
        owner: helm
        status: uninstalling
  # It denies nothing. It warns if an APIService or a conversion webhook would lose its Service.
  - name: services.gvkguard.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    clientConfig:
      service:
        name: gvkguard
        namespace: "gvkguard-system"
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["gvkguard-system"]
    timeoutSeconds: 2
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces, services]
        operations: [DELETE]
