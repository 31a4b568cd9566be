{{- $tlsSecret := include "gvkguard.tlsSecret" . -}}
{{- if and .Values.hostNetwork (eq (int .Values.port) 10250) }}
{{- fail "with hostNetwork the kubelet has port 10250: set another `port`" }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
data:
  config.yaml: |
    {{- include "gvkguard.config" . | nindent 4 }}
---
apiVersion: v1
kind: Service
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
spec:
  # A replica remembers the CRDs of a dry run for the objects that follow them.
  sessionAffinity: ClientIP
  selector:
    {{- include "gvkguard.selector" . | nindent 4 }}
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "gvkguard.selector" . | nindent 6 }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "gvkguard.metadata" (list . "gvkguard" true) }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if .Values.hostNetwork }}
  # A new pod may need the port of an old one.
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
  {{- end }}
  selector:
    matchLabels:
      {{- include "gvkguard.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "gvkguard.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: gvkguard
      terminationGracePeriodSeconds: 30
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- range $key, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "gvkguard.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        {{- with .Values.runAsUser }}
        runAsUser: {{ int64 . }}
        runAsGroup: {{ int64 . }}
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: gvkguard
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --config=/etc/gvkguard/config.yaml
            - --listen={{ .Values.listenAddress }}:{{ .Values.port }}
            - --metrics-listen={{ .Values.listenAddress }}:{{ .Values.metricsPort }}
            - --audit-interval={{ .Values.auditInterval }}
            - --log-level={{ .Values.logLevel }}
            - --kube-system-mode={{ .Values.webhook.kubeSystem.mode }}
            {{- range include "gvkguard.unguarded" . | fromJsonArray }}
            - {{ printf "--unguarded-namespace=%s" . | quote }}
            {{- end }}
            {{- if $tlsSecret }}
            - --tls-cert=/etc/gvkguard-tls/tls.crt
            - --tls-key=/etc/gvkguard-tls/tls.key
            {{- end }}
          ports:
            - name: https
              containerPort: {{ .Values.port }}
            - name: metrics
              containerPort: {{ .Values.metricsPort }}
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
            {{- toYaml .Values.resources | nindent 12 }}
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
            {{- if $tlsSecret }}
            - name: tls
              mountPath: /etc/gvkguard-tls
              readOnly: true
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: gvkguard
        {{- if $tlsSecret }}
        - name: tls
          secret:
            secretName: {{ $tlsSecret | quote }}
        {{- end }}
