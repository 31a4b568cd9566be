{{- $holders := .Files.Get "files/holders.yaml" | fromYaml -}}
{{- $ownCertificates := eq .Values.certificates.mode "self" -}}
apiVersion: v1
kind: ServiceAccount
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "gvkguard.metadata" (list . "gvkguard" false) }}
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
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  {{- if $ownCertificates }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [gvkguard]
    verbs: [get, list, watch, patch]
  {{- end }}
---
# Label a ClusterRole of your own like the next one, and gvkguard may read those kinds too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "gvkguard.metadata" (list . "gvkguard-holders" false) }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        gvkguard.io/aggregate-to-holders: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "gvkguard.metadata" (list . "gvkguard-holders-with-rules" false) }}
    gvkguard.io/aggregate-to-holders: "true"
rules:
  {{- range $group, $resources := merge (dict) $holders.builtIn $holders.custom }}
  - apiGroups: [{{ $group | quote }}]
    resources: {{ toJson (ternary (list "*") $resources (has "*" $resources)) }}
    verbs: [get, list]
  {{- end }}
  {{- range .Values.rbac.extraHolders }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [get, list]
  {{- end }}
{{- /* The last is bound as well, so that its rights hold from the start, before any controller has aggregated them. */}}
{{- range list "gvkguard" "gvkguard-holders" "gvkguard-holders-with-rules" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "gvkguard.metadata" (list $ . false) }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ . }}
subjects:
  - kind: ServiceAccount
    name: gvkguard
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- if $ownCertificates }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [gvkguard-ca]
    verbs: [get, list, watch, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gvkguard
subjects:
  - kind: ServiceAccount
    name: gvkguard
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
