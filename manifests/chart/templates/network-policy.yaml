{{- $policy := .Values.networkPolicy -}}
{{- if $policy.enabled }}
{{- if .Values.hostNetwork }}
{{- fail "a NetworkPolicy does not protect a pod with hostNetwork: unset networkPolicy.enabled or hostNetwork" }}
{{- end }}
{{- $apiServer := $policy.apiServerPeers | default list }}
{{- range $policy.apiServerCIDRs }}{{ $apiServer = append $apiServer (dict "ipBlock" (dict "cidr" .)) }}{{ end }}
{{- /* A rule with an empty `from` admits everybody. */}}
{{- if not $apiServer }}
{{- fail "networkPolicy.enabled needs networkPolicy.apiServerCIDRs or networkPolicy.apiServerPeers" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
spec:
  podSelector:
    matchLabels:
      {{- include "gvkguard.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: {{ .Values.port }}
      from:
        {{- toYaml $apiServer | nindent 8 }}
    {{- with $policy.scrapers }}
    - ports:
        - port: {{ $.Values.metricsPort }}
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
{{- end }}
