{{- range $role := list "web" "worker" }}
{{- $own := index $.Values $role }}
{{- $name := printf "%s-%s" (include "signalbox.name" $) $role }}
{{- if and $own.autoscaling.enabled $own.autoscaling.backlogPerReplica }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "signalbox.roleMetadata" (list $ $role) | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ $name }} }
  minReplicaCount: {{ $own.replicas }}
  maxReplicaCount: {{ $own.autoscaling.maxReplicas }}
  triggers:
    - type: cpu
      metricType: Utilization
      metadata: { value: {{ quote $own.autoscaling.cpuPercent }} }
    {{- $query := printf "max(max_over_time(signalbox_backlog_runs{%s}[1m]))" (include "signalbox.series" $) }}
    {{- include "signalbox.trigger" (list $ $query $own.autoscaling.backlogPerReplica) | nindent 4 }}
{{- else if $own.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "signalbox.roleMetadata" (list $ $role) | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }} }
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ $own.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $own.autoscaling.cpuPercent }} }
{{- end }}
{{- end }}
