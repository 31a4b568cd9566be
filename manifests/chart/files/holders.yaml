# Made from the rules by a test; do not edit.
builtInGroups: ["admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "auditregistration.k8s.io", "authentication.k8s.io", "authorization.k8s.io", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io", "lifecycle.k8s.io", "networking.k8s.io", "node.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "settings.k8s.io", "storage.k8s.io", "storagemigration.k8s.io"]
builtIn:
  "": ["persistentvolumeclaims", "podtemplates", "replicationcontrollers"]
  "apps": ["daemonsets", "deployments", "replicasets", "statefulsets"]
  "autoscaling": ["horizontalpodautoscalers"]
  "batch": ["cronjobs", "jobs"]
  "extensions": ["ingresses"]
  "networking.k8s.io": ["ingressclasses", "ingresses"]
custom:
  "access.strimzi.io": ["kafkaaccesses"]
  "acme.cert-manager.io": ["challenges", "orders"]
  "addon.open-cluster-management.io": ["addontemplates", "clustermanagementaddons", "managedclusteraddons"]
  "aigateway.envoyproxy.io": ["aigatewayroutes", "aiservicebackends", "backendsecuritypolicies", "mcproutes"]
  "apiextensions.crossplane.io": ["compositionrevisions", "compositions", "usages"]
  "apisix.apache.org": ["consumers", "httproutepolicies", "l4routepolicies"]
  "appcatalog.appscode.com": ["appbindings"]
  "apps.karmada.io": ["workloadrebalancers"]
  "apps.kruise.io": ["persistentpodstates", "workloadspreads"]
  "argoproj.io": ["applications", "applicationsets", "appprojects", "eventsources", "rollouts", "sensors"]
  "autoscaling.k8s.io": ["verticalpodautoscalers"]
  "autoscaling.karmada.io": ["cronfederatedhpas", "federatedhpas"]
  "autoscaling.x-k8s.io": ["capacitybuffers"]
  "binding.operators.coreos.com": ["servicebindings"]
  "bootstrap.cluster.x-k8s.io": ["kubeadmconfigs", "kubeadmconfigtemplates"]
  "camel.apache.org": ["integrations", "pipes"]
  "capsule.clastix.io": ["customquotas", "globalcustomquotas", "globaltenantresources", "rulestatuses", "tenantresources", "tenants"]
  "carto.run": ["*", "clusterconfigtemplates", "clusterdeploymenttemplates", "clusterimagetemplates", "clusterruntemplates", "clustersourcetemplates", "clustertemplates", "runnables"]
  "cdi.kubevirt.io": ["dataimportcrons", "datavolumes", "objecttransfers", "volumeclonesources"]
  "cert-manager.io": ["certificaterequests", "certificates", "clusterissuers", "issuers"]
  "cilium.io": ["ciliumbgpclusterconfigs", "ciliumbgpnodeconfigs"]
  "clone.kubevirt.io": ["virtualmachineclones"]
  "cloudfunctions.cnrm.cloud.google.com": ["cloudfunctionsfunctions"]
  "cluster.x-k8s.io": ["clusterclasses", "clusters", "machinedeployments", "machinehealthchecks", "machinepools", "machines", "machinesets"]
  "compute.cnrm.cloud.google.com": ["computefirewallpolicyassociations", "computefuturereservations", "computereservations"]
  "config.gatekeeper.sh": ["configs"]
  "config.karmada.io": ["resourceinterpretercustomizations", "resourceinterpreterwebhookconfigurations"]
  "config.projectsveltos.io": ["*", "clusterprofiles", "clusterpromotions", "profiles"]
  "configuration.konghq.com": ["kongcustomentities", "kongpluginbindings", "kongreferencegrants"]
  "constraints.gatekeeper.sh": ["*"]
  "controlplane.cluster.x-k8s.io": ["k0scontrolplanes", "kubeadmcontrolplanes", "kubeadmcontrolplanetemplates", "taloscontrolplanes"]
  "core.gardener.cloud": ["*", "backupbuckets", "seeds", "shootstates"]
  "core.oam.dev": ["applicationrevisions", "applications", "componentdefinitions", "definitionrevisions", "policies", "resourcetrackers", "workflows", "workloaddefinitions"]
  "cr.kanister.io": ["actionsets", "blueprints", "profiles"]
  "eventing.knative.dev": ["*", "brokers"]
  "expansion.gatekeeper.sh": ["*", "expansiontemplates"]
  "export.kubevirt.io": ["virtualmachineexports"]
  "extensions.gardener.cloud": ["*", "clusters"]
  "extensions.istio.io": ["trafficextensions", "wasmplugins"]
  "external-secrets.io": ["clusterexternalsecrets", "clusterpushsecrets", "clustersecretstores", "externalsecrets", "pushsecrets", "secretstores"]
  "flagger.app": ["canaries"]
  "fleet.cattle.io": ["bundledeployments", "bundles", "clusters", "helmops"]
  "flows.knative.dev": ["*", "parallels", "sequences"]
  "gateway-operator.konghq.com": ["controlplanes", "dataplanes", "gatewayconfigurations", "kongplugininstallations"]
  "gateway.envoyproxy.io": ["backends", "backendtrafficpolicies", "clienttrafficpolicies", "envoyextensionpolicies", "envoypatchpolicies", "envoyproxies", "httproutefilters", "securitypolicies"]
  "gateway.kgateway.dev": ["backendconfigpolicies", "gatewayextensions", "httplistenerpolicies", "listenerpolicies", "trafficpolicies"]
  "gateway.networking.k8s.io": ["backendtlspolicies", "gatewayclasses", "gateways", "grpcroutes", "httproutes", "listenersets", "referencegrants", "tcproutes", "tlsroutes", "udproutes"]
  "gateway.networking.x-k8s.io": ["xbackendtrafficpolicies", "xlistenersets"]
  "gateway.nginx.org": ["clientsettingspolicies", "nginxproxies", "observabilitypolicies", "payloadprocessors", "proxysettingspolicies", "ratelimitpolicies", "snippetspolicies", "upstreamsettingspolicies", "wafpolicies"]
  "gateway.solo.io": ["httplisteneroptions", "listeneroptions", "routeoptions", "virtualhostoptions"]
  "generators.external-secrets.io": ["generatorstates"]
  "groupsnapshot.storage.k8s.io": ["volumegroupsnapshotcontents"]
  "helm.toolkit.fluxcd.io": ["helmreleases"]
  "iam.cnrm.cloud.google.com": ["iamauditconfigs", "iampartialpolicies", "iampolicies", "iampolicymembers"]
  "identityplatform.cnrm.cloud.google.com": ["identityplatformconfigs"]
  "image.toolkit.fluxcd.io": ["imageupdateautomations"]
  "inference.networking.k8s.io": ["inferencepools"]
  "inference.networking.x-k8s.io": ["inferencemodelrewrites", "inferencemodels", "inferenceobjectives", "inferencepools"]
  "internal.kro.run": ["graphrevisions"]
  "k0rdent.mirantis.com": ["clusterdeployments", "clustertemplates", "credentials", "managements", "multiclusterservices", "providerinterfaces", "providertemplates", "regions", "servicesets", "servicetemplates"]
  "k8s.mariadb.com": ["backups", "connections", "databases", "grants", "mariadbs", "maxscales", "sqljobs", "users"]
  "kafka.strimzi.io": ["kafkas"]
  "karpenter.sh": ["nodeclaims", "nodepools"]
  "keda.sh": ["scaledobjects"]
  "kro.run": ["resourcegraphdefinitions"]
  "kuadrant.io": ["authpolicies", "dnspolicies", "ratelimitpolicies", "tlspolicies", "tokenratelimitpolicies"]
  "kube-green.com": ["sleepinfos"]
  "kubeflow.org": ["experiments", "trials"]
  "kubernetes.crossplane.io": ["objects"]
  "kubernetes.m.crossplane.io": ["objects"]
  "kubevirt.io": ["virtualmachines"]
  "kueue.x-k8s.io": ["admissionchecks", "workloads"]
  "kustomize.toolkit.fluxcd.io": ["kustomizations"]
  "kyverno.io": ["cleanuppolicies", "clustercleanuppolicies", "clusterpolicies", "policies", "policyexceptions"]
  "lib.projectsveltos.io": ["*", "clusterhealthchecks", "clustersets", "eventtriggers", "managementclusterclassifiers", "sets"]
  "messaging.knative.dev": ["*", "channels", "subscriptions"]
  "metacontroller.k8s.io": ["compositecontrollers", "controllerrevisions", "decoratorcontrollers"]
  "mutations.gatekeeper.sh": ["*", "assignimages", "assigns", "modifysets"]
  "networking.istio.io": ["envoyfilters"]
  "networking.karmada.io": ["multiclusteringresses"]
  "notification.toolkit.fluxcd.io": ["alerts", "receivers"]
  "openreports.io": ["clusterreports", "reports"]
  "operator.gardener.cloud": ["*"]
  "operators.coreos.com": ["clusterserviceversions"]
  "ops.crossplane.io": ["cronoperations", "operations", "watchoperations"]
  "platform.kratix.io": ["promiserevisions", "promises"]
  "policy.karmada.io": ["clusteroverridepolicies", "overridepolicies"]
  "policy.kruise.io": ["podunavailablebudgets"]
  "policy.linkerd.io": ["authorizationpolicies", "httplocalratelimitpolicies", "httproutes", "meshtlsauthentications"]
  "policy.open-cluster-management.io": ["configurationpolicies", "placementbindings", "policies"]
  "pool.kubevirt.io": ["virtualmachinepools"]
  "postgresql.cnpg.io": ["clusters"]
  "projectcontour.io": ["httpproxies"]
  "protection.crossplane.io": ["clusterusages", "usages"]
  "reports.x-k8s.io": ["clusterpolicyreports", "policyreports"]
  "resources.gardener.cloud": ["managedresources"]
  "secrets.hashicorp.com": ["hcpvaultsecretsapps", "vaultdynamicsecrets", "vaultpkisecrets", "vaultstaticsecrets"]
  "security.gardener.cloud": ["credentialsbindings"]
  "security.istio.io": ["authorizationpolicies", "requestauthentications"]
  "servicebinding.io": ["servicebindings"]
  "serving.kserve.io": ["llminferenceserviceconfigs", "llminferenceservices"]
  "snapshot.kubevirt.io": ["virtualmachinerestores", "virtualmachinesnapshotcontents", "virtualmachinesnapshots"]
  "snapshot.storage.k8s.io": ["volumesnapshotcontents"]
  "source.toolkit.fluxcd.io": ["helmcharts"]
  "sources.knative.dev": ["*", "apiserversources", "sinkbindings"]
  "stash.appscode.com": ["backupconfigurations", "backupsessions", "restoresessions"]
  "stunner.l7mp.io": ["gatewayconfigs", "udproutes"]
  "syncset.gatekeeper.sh": ["syncsets"]
  "tags.cnrm.cloud.google.com": ["tagslocationtagbindings", "tagstagbindings"]
  "tekton.dev": ["customruns", "pipelineruns", "pipelines", "stepactions", "taskruns", "tasks"]
  "telemetry.istio.io": ["telemetries"]
  "trainer.kubeflow.org": ["optimizationjobs", "trainjobs"]
  "triggers.tekton.dev": ["eventlisteners", "triggers", "triggertemplates"]
  "velero.io": ["backups", "restores", "schedules"]
  "wgpolicyk8s.io": ["clusterpolicyreports", "policyreports"]
  "work.karmada.io": ["clusterresourcebindings", "resourcebindings", "works"]
  "work.open-cluster-management.io": ["manifestworkreplicasets", "manifestworks"]
operatorGroups:
  - acid.zalan.do
  - acme.cert-manager.io
  - actions.github.com
  - actions.summerwind.dev
  - addons.cluster.x-k8s.io
  - agent.k8s.elastic.co
  - apm.k8s.elastic.co
  - appprotect.f5.com
  - appprotectdos.f5.com
  - aquasecurity.github.io
  - argoproj.io
  - autoops.k8s.elastic.co
  - autoscaling.internal.knative.dev
  - autoscaling.k8s.elastic.co
  - autoscaling.k8s.io
  - autoscaling.x-k8s.io
  - beat.k8s.elastic.co
  - bitnami.com
  - caching.internal.knative.dev
  - capsule.clastix.io
  - ceph.rook.io
  - cert-manager.io
  - cluster.x-k8s.io
  - config.gatekeeper.sh
  - config.gateway.envoyproxy.io
  - configuration.konghq.com
  - connection.gatekeeper.sh
  - controlplane.cluster.x-k8s.io
  - core.strimzi.io
  - database.mmontes.io
  - datadoghq.com
  - db.orange.com
  - disaggregatedset.x-k8s.io
  - elasticsearch.k8s.elastic.co
  - elbv2.k8s.aws
  - enterprisesearch.k8s.elastic.co
  - eventing.keda.sh
  - eventing.knative.dev
  - expansion.gatekeeper.sh
  - external-secrets.io
  - externaldata.gatekeeper.sh
  - externaldns.k8s.io
  - flagger.app
  - flows.knative.dev
  - frrk8s.metallb.io
  - gateway.envoyproxy.io
  - gateway.k8s.aws
  - gateway.networking.k8s.io
  - gateway.nginx.org
  - generators.external-secrets.io
  - grafana.integreatly.org
  - groupsnapshot.storage.k8s.io
  - helm.toolkit.fluxcd.io
  - image.toolkit.fluxcd.io
  - incubator.ingress-controller.konghq.com
  - inference.networking.k8s.io
  - integreatly.org
  - jaegertracing.io
  - job.min.io
  - jobset.x-k8s.io
  - k8s.mariadb.com
  - k8s.nginx.org
  - kafka.strimzi.io
  - karpenter.k8s.aws
  - karpenter.sh
  - keda.sh
  - kibana.k8s.elastic.co
  - kueue.x-k8s.io
  - kustomize.toolkit.fluxcd.io
  - kyverno.io
  - leaderworkerset.x-k8s.io
  - logging-extensions.banzaicloud.io
  - logging.banzaicloud.io
  - logstash.k8s.elastic.co
  - maps.k8s.elastic.co
  - mariadb.mmontes.io
  - messaging.knative.dev
  - metallb.io
  - minio.min.io
  - mongodbcommunity.mongodb.com
  - monitoring.coreos.com
  - mutations.gatekeeper.sh
  - networking.internal.knative.dev
  - networking.istio.io
  - networking.x-k8s.io
  - nfd.k8s-sigs.io
  - notification.toolkit.fluxcd.io
  - nvidia.com
  - objectbucket.io
  - openreports.io
  - opentelemetry.io
  - operator.victoriametrics.com
  - packageregistry.k8s.elastic.co
  - policies.kyverno.io
  - postgres-operator.crunchydata.com
  - postgresql.cnpg.io
  - projectcontour.io
  - psmdb.percona.com
  - pxc.percona.com
  - rabbitmq.com
  - ray.io
  - redis.redis.opstreelabs.in
  - reports.kyverno.io
  - resolution.tekton.dev
  - runtime.cluster.x-k8s.io
  - scheduling.volcano.sh
  - secrets-store.csi.x-k8s.io
  - secrets.hashicorp.com
  - serving.knative.dev
  - serving.kserve.io
  - sinks.knative.dev
  - snapshot.storage.k8s.io
  - source.toolkit.fluxcd.io
  - sources.knative.dev
  - sparkoperator.k8s.io
  - stackconfigpolicy.k8s.elastic.co
  - status.gatekeeper.sh
  - sts.min.io
  - stunner.l7mp.io
  - syncset.gatekeeper.sh
  - tekton.dev
  - templates.gatekeeper.sh
  - traefik.containo.us
  - traefik.io
  - triggers.tekton.dev
  - trust.cert-manager.io
  - velero.io
  - wgpolicyk8s.io
