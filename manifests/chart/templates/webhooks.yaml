{{- $holders := .Files.Get "files/holders.yaml" | fromYaml -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "gvkguard.metadata" (list . "gvkguard" false) }}
  annotations:
    # Without this AKS edits each namespaceSelector, and Helm 4's next upgrade conflicts with the edit.
    admissions.enforcer/disabled: "true"
  {{- if eq .Values.certificates.mode "cert-manager" }}
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/gvkguard
  {{- end }}
webhooks:
  - name: objects.gvkguard.io
    {{- include "gvkguard.webhook" . | nindent 4 }}
    {{- include "gvkguard.namespaceSelector" (list . .Values.webhook.kubeSystem.objects) | nindent 4 }}
    timeoutSeconds: 5
    {{- if include "gvkguard.wildcard" . }}
    {{- $builtIn := list }}
    {{- range $group, $resources := $holders.builtIn }}
    {{- range $resources }}{{ $builtIn = append $builtIn (printf "%s/%s" $group .) }}{{ end }}
    {{- end }}
    rules:
      - apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: custom-resources-and-built-in-holders
        expression: >-
          (request.resource.group.contains(".") && !(request.resource.group in {{ toJson $holders.builtInGroups }}))
          || request.resource.group + "/" + request.resource.resource in {{ toJson $builtIn }}
    {{- else }}
    rules:
      {{- range $group, $resources := $holders.builtIn }}
      - apiGroups: [{{ $group | quote }}]
        apiVersions: ["*"]
        resources: {{ toJson $resources }}
        operations: [CREATE, UPDATE]
      {{- end }}
      - apiGroups:
          {{- range concat (keys $holders.custom) (.Values.webhook.extraGroups | default list) | uniq | sortAlpha }}
          - {{ quote . }}
          {{- end }}
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE, UPDATE]
    {{- end }}
  - name: helm.gvkguard.io
    {{- include "gvkguard.webhook" . | nindent 4 }}
    {{- include "gvkguard.namespaceSelector" (list . true) | nindent 4 }}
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
    {{- include "gvkguard.webhook" . | nindent 4 }}
    {{- include "gvkguard.namespaceSelector" (list . false) | nindent 4 }}
    timeoutSeconds: 10
    rules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [CREATE, UPDATE, DELETE]
    {{- if semverCompare ">=1.28.0-0" .Capabilities.KubeVersion.Version }}
    # A new CRD only matters in a dry run, which never stores it.
    matchConditions:
      - name: changes-and-dry-runs
        expression: request.operation != "CREATE" || request.dryRun
    {{- end }}
  {{- if not (include "gvkguard.wildcard" .) }}
  # gvkguard fills in the rules, with all other groups of CRDs. Do not set them here, or the two will fight.
  - name: custom-resources.gvkguard.io
    {{- include "gvkguard.webhook" . | nindent 4 }}
    {{- include "gvkguard.namespaceSelector" (list . .Values.webhook.kubeSystem.objects) | nindent 4 }}
    timeoutSeconds: 5
  {{- end }}
  # It denies nothing. It tells the CRD guard that a release's own objects are about to go.
  - name: uninstalls.gvkguard.io
    {{- include "gvkguard.webhook" . | nindent 4 }}
    {{- include "gvkguard.namespaceSelector" (list . true) | nindent 4 }}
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
    {{- include "gvkguard.webhook" . | nindent 4 }}
    {{- include "gvkguard.namespaceSelector" (list . true) | nindent 4 }}
    timeoutSeconds: 2
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces, services]
        operations: [DELETE]
