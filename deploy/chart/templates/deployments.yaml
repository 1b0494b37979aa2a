{{- range $role := list "web" "worker" }}
{{- $own := index $.Values $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "signalbox.roleMetadata" (list $ $role) | nindent 2 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- include "signalbox.roleSelector" (list $ $role) | nindent 6 }}
  template:
    metadata:
      labels: {{- include "signalbox.roleSelector" (list $ $role) | nindent 8 }}
      annotations: {{- toYaml $own.podAnnotations | nindent 8 }}
    spec:
      {{- /* Beside draining: the pause below, handing runs back, and stopping the job queue. */}}
      terminationGracePeriodSeconds: {{ add $.Values.drainSeconds 30 }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- with $.Values.serviceAccountName }}
      serviceAccountName: {{ . }}
      {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . }}
        {{- end }}
      {{- end }}
      securityContext: {{- toYaml $.Values.podSecurityContext | nindent 8 }}
      nodeSelector: {{- toYaml $own.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml $own.tolerations | nindent 8 }}
      {{- if eq $.Values.storage.mode "node" }}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {{- include "signalbox.selector" $ | nindent 18 }}
      {{- else }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "signalbox.roleSelector" (list $ $role) | nindent 14 }}
      {{- end }}
      containers:
        - name: signalbox
          image: {{ printf "%s:%s" $.Values.image.repository ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [serve, --role, {{ $role }}]
          ports:
            - { name: http, containerPort: 3000 }
          env: {{- include "signalbox.env" $ | nindent 12 }}
          envFrom: {{- toYaml $.Values.envFrom | nindent 12 }}
          {{- /* Ten minutes, for a long migration. */}}
          startupProbe:
            httpGet: { path: /api/health, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /api/health, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /api/health/live, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          {{- if eq $role "web" }}
          {{- /* Requests still arrive for a moment after a pod has left its Service. */}}
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
          {{- end }}
          resources: {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: {{- include "signalbox.mounts" $ | nindent 12 }}
      volumes: {{- include "signalbox.volumes" $ | nindent 8 }}
{{- /* Pods that share a node must be able to leave it together. */}}
{{- if ne $.Values.storage.mode "node" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "signalbox.roleMetadata" (list $ $role) | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "signalbox.roleSelector" (list $ $role) | nindent 6 }}
{{- end }}
{{- end }}
