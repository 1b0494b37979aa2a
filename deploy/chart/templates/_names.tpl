{{- define "signalbox.name" -}}
{{- ternary .Release.Name (printf "%s-signalbox" .Release.Name) (contains "signalbox" .Release.Name) | trunc 55 | trimSuffix "-" -}}
{{- end -}}

{{- define "signalbox.selector" -}}
app.kubernetes.io/name: signalbox
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "signalbox.labels" -}}
{{ include "signalbox.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Takes the root and a role. */}}
{{- define "signalbox.roleSelector" -}}
{{ include "signalbox.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Takes the root and a role. */}}
{{- define "signalbox.roleMetadata" -}}
name: {{ include "signalbox.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "signalbox.labels" (first .) | nindent 2 }}
  app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* The label matchers that pick out this installation's series. */}}
{{- define "signalbox.series" -}}
{{- .Values.prometheus.selector | default (printf "namespace=%q" .Release.Namespace) -}}
{{- end -}}

{{/* A KEDA trigger. Takes the root, a query, and the share of its value that one replica should have. */}}
{{- define "signalbox.trigger" -}}
{{- $prometheus := (first .).Values.prometheus -}}
- type: prometheus
  metadata:
    serverAddress: {{ required "Scaling on metrics needs prometheus.address." $prometheus.address | quote }}
    query: {{ index . 1 | quote }}
    threshold: {{ last . | quote }}
    {{- with $prometheus.authentication }}
    authModes: {{ $prometheus.authModes | quote }}
  authenticationRef:
    kind: ClusterTriggerAuthentication
    name: {{ . | quote }}
    {{- end }}
{{- end -}}
