{{- $holders := .Files.Get "files/holders.yaml" | fromYaml -}}
{{- $ownCertificates := eq .Values.certificates.mode "self" -}}
{{- $roles := list "gvkguard" "gvkguard-holders" "gvkguard-holders-with-rules" -}}
{{- $read := .Values.rbac.read -}}
{{- $groups := ternary (list "*") $holders.operatorGroups (eq $read "everything") -}}
{{- if eq $read "installedCrds" -}}
  {{- /* The API server keeps an APIService with this label for each version of a CRD. They are far smaller than CRDs. */ -}}
  {{- range (lookup "apiregistration.k8s.io/v1" "APIService" "" "").items -}}
    {{- $isForCrds := eq (dig "metadata" "labels" "kube-aggregator.kubernetes.io/automanaged" "" .) "true" -}}
    {{- if and $isForCrds .spec.group (not .spec.service) (not (has .spec.group $holders.builtInGroups)) -}}
      {{- $groups = append $groups .spec.group -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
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
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [services]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create, patch]
  {{- if include "gvkguard.keepsWebhooks" . }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [gvkguard]
    verbs: [get, list, watch, patch]
  {{- end }}
  {{- if include "gvkguard.keepsRole" . }}
  {{- $roles = append $roles "gvkguard-custom-resources" }}
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [gvkguard-custom-resources]
    verbs: [get, list, watch, patch, escalate]
---
# gvkguard fills in the rules, with `list` on the groups of all CRDs. Do not set them here, or the two will fight.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "gvkguard.metadata" (list . "gvkguard-custom-resources" false) }}
  {{- end }}
---
# Label a ClusterRole of your own as below, and gvkguard may read those kinds too.
{{- /*
No role of this chart may have that label. Deleting such a role makes kube-controller-manager apply this one anew,
which brings it back if the uninstall has just deleted it.
*/}}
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
rules:
  {{- range $group, $resources := merge (dict) $holders.builtIn $holders.custom }}
  - apiGroups: [{{ $group | quote }}]
    resources: {{ toJson (ternary (list "*") $resources (has "*" $resources)) }}
    verbs: [get, list]
  {{- end }}
  - apiGroups:
      {{- range $groups | uniq | sortAlpha }}
      - {{ quote . }}
      {{- end }}
    resources: ["*"]
    verbs: [get, list]
  {{- range .Values.rbac.extraHolders }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [get, list]
  {{- end }}
{{- range $roles }}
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
