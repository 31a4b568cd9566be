{{- define "gvkguard.selector" -}}
app.kubernetes.io/name: gvkguard
{{- end }}

{{- define "gvkguard.labels" -}}
{{ include "gvkguard.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes the root, a name and whether the object is namespaced. Names are fixed: a cluster needs one gvkguard. */}}
{{- define "gvkguard.metadata" -}}
{{- $root := index . 0 -}}
metadata:
  name: {{ index . 1 }}
  {{- if index . 2 }}
  namespace: {{ $root.Release.Namespace | quote }}
  {{- end }}
  labels:
    {{- include "gvkguard.labels" $root | nindent 4 }}
{{- end }}

{{- define "gvkguard.config" -}}
version: 1
{{- with omit (.Values.config | default dict) "version" }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "gvkguard.tlsSecret" -}}
{{- if eq .Values.certificates.mode "cert-manager" -}}
gvkguard-tls
{{- else if eq .Values.certificates.mode "secret" -}}
{{ required "certificates.secretName is needed with mode secret" .Values.certificates.secretName }}
{{- end }}
{{- end }}

{{/* Not empty if one wildcard rule covers all custom resources. Without matchConditions it would send every Secret and Lease. */}}
{{- define "gvkguard.wildcard" -}}
{{- if and .Values.webhook.wildcard (semverCompare ">=1.28.0-0" .Capabilities.KubeVersion.Version) }}true{{ end -}}
{{- end }}

{{/* Not empty if the cluster has admission policies, which hold gvkguard's patches to what it needs. */}}
{{- define "gvkguard.hasPolicies" -}}
{{- if semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}true{{ end -}}
{{- end }}

{{/* Not empty if gvkguard keeps a role of its own in step with the CRDs. It never gets that right without the policy. */}}
{{- define "gvkguard.keepsRole" -}}
{{- if and (include "gvkguard.hasPolicies" .) (eq .Values.rbac.read "installedCrds") }}true{{ end -}}
{{- end }}

{{/* Not empty if gvkguard patches its webhook configuration: the caBundles, or the list of groups. */}}
{{- define "gvkguard.keepsWebhooks" -}}
{{- if or (eq .Values.certificates.mode "self") (not (include "gvkguard.wildcard" .)) }}true{{ end -}}
{{- end }}

{{/* What all webhooks share. */}}
{{- define "gvkguard.webhook" -}}
admissionReviewVersions: [v1]
failurePolicy: Ignore
sideEffects: NoneOnDryRun
clientConfig:
  {{- if .Values.webhook.url }}
  url: {{ .Values.webhook.url | quote }}
  {{- else }}
  service:
    name: gvkguard
    namespace: {{ .Release.Namespace | quote }}
    path: /validate
    port: 443
  {{- end }}
  {{- if eq .Values.certificates.mode "secret" }}
  caBundle: {{ required "certificates.caBundle is needed with mode secret" .Values.certificates.caBundle | b64enc }}
  {{- end }}
{{- end }}

{{/* The namespaces that no webhook sees, as JSON. gvkguard's own is one, so that it cannot refuse its own repair. */}}
{{- define "gvkguard.unguarded" -}}
{{- $names := concat (list .Release.Namespace) (.Values.webhook.excludedNamespaces | default list) -}}
{{- if eq .Values.webhook.kubeSystem.mode "off" }}{{ $names = append $names "kube-system" }}{{ end -}}
{{ $names | uniq | toJson }}
{{- end }}

{{/* Takes the root, and whether the webhook is to see kube-system where that is guarded at all. */}}
{{- define "gvkguard.namespaceSelector" -}}
{{- $names := include "gvkguard.unguarded" (index . 0) | fromJsonArray -}}
{{- if not (index . 1) }}{{ $names = prepend $names "kube-system" }}{{ end -}}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: {{ $names | uniq | toJson }}
{{- end }}

{{/* Takes the root, a name, a group and a resource. A policy for gvkguard's own writes, up to its further validations. */}}
{{- define "gvkguard.policy" -}}
{{- $root := index . 0 -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "gvkguard.metadata" (list $root (index . 1) false) }}
spec:
  policyName: {{ index . 1 }}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "gvkguard.metadata" (list $root (index . 1) false) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [{{ index . 2 }}]
        apiVersions: ["*"]
        resources: [{{ index . 3 }}]
        operations: [UPDATE]
        scope: "*"
  matchConditions:
    - name: by-gvkguard
      expression: request.userInfo.username == "system:serviceaccount:{{ $root.Release.Namespace }}:gvkguard"
  validations:
    - message: gvkguard may not change this object's metadata.
      expression: >-
        object.metadata.?labels == oldObject.metadata.?labels
        && object.metadata.?annotations == oldObject.metadata.?annotations
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
        && object.metadata.?finalizers == oldObject.metadata.?finalizers
{{- end }}
