{{- range .Values.agents }}
{{- $agent := ternary (printf "agent=%q" .agent) (printf "agent_id=%q" .agentId) (empty .agentId) }}
{{- $series := printf "%s,%s" (include "signalbox.series" $) $agent }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ .deployment | quote }}
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels: {{- include "signalbox.labels" $ | nindent 4 }}
spec:
  scaleTargetRef: { name: {{ .deployment | quote }} }
  minReplicaCount: {{ .minReplicas | default 1 }}
  maxReplicaCount: {{ .maxReplicas }}
  triggers:
    {{- /* One process reports it, and the minute covers the gap when another takes over. */}}
    {{- $open := printf "sum(max by (agent_id) (max_over_time(signalbox_open_calls{%s}[1m])))" $series }}
    {{- include "signalbox.trigger" (list $ $open .openCallsPerReplica) | nindent 4 }}
    {{- with .callsPerSecondPerReplica }}
    {{- $rate := printf "sum(rate(signalbox_calls_total{%s}[1m]))" $series }}
    {{- include "signalbox.trigger" (list $ $rate .) | nindent 4 }}
    {{- end }}
{{- end }}
