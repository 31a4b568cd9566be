{{- if eq .Values.certificates.mode "cert-manager" }}
{{- if not .Values.certificates.issuerRef }}
# A CA of its own, so that renewing the serving certificate leaves the caBundle as it is.
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "gvkguard.metadata" (list . "gvkguard-self-signed" true) }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "gvkguard.metadata" (list . "gvkguard-root" true) }}
spec:
  isCA: true
  commonName: gvkguard CA
  duration: 87600h
  secretName: gvkguard-root
  privateKey:
    rotationPolicy: Never
  issuerRef:
    name: gvkguard-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
spec:
  ca:
    secretName: gvkguard-root
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
spec:
  secretName: {{ include "gvkguard.tlsSecret" . }}
  dnsNames:
    - gvkguard.{{ .Release.Namespace }}.svc
  issuerRef:
    {{- .Values.certificates.issuerRef | default (dict "name" "gvkguard") | toYaml | nindent 4 }}
{{- end }}
