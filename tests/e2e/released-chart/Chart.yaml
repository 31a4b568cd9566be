# The chart as 0.1.0 had it, less its workload and monitoring, for tests to upgrade from. Never update it.
apiVersion: v2
name: gvkguard
description: Refuses objects that refer to APIs which the cluster does not serve
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.22.0-0"
