{{- define "signalbox.env" -}}
{{- $own := dict
  "SIGNALBOX_PUBLIC_URL" .Values.publicUrl
  "SIGNALBOX_KEY_FILE" "/etc/signalbox/keys/keys.json"
  "SIGNALBOX_ALLOWED_NETWORKS" (join "," .Values.allowedNetworks)
  "SIGNALBOX_TRUSTED_PROXIES" (join "," .Values.trustedProxies)
  "SIGNALBOX_DRAIN_SECONDS" .Values.drainSeconds
  "NODE_EXTRA_CA_CERTS" (ternary "" "/etc/signalbox/ca/ca.crt" (empty .Values.certificateAuthorities.name)) -}}
- name: DATABASE_URL
  valueFrom:
    secretKeyRef: {{- toYaml .Values.secrets.databaseUrl | nindent 6 }}
- name: SIGNALBOX_METRICS_TOKEN
  valueFrom:
    secretKeyRef: {{- toYaml .Values.secrets.metricsToken | nindent 6 }}
      optional: {{ not .Values.serviceMonitor.enabled }}
{{- range $name, $value := mergeOverwrite $own .Values.env }}
{{- /* By way of JSON, as `quote` would write 2000000 as 2e+06. */}}
{{- with ternary $value (toJson $value) (kindIs "string" $value) }}
- name: {{ $name }}
  value: {{ quote . }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "signalbox.mounts" -}}
- { name: data, mountPath: /data }
- { name: tmp, mountPath: /tmp }
{{- /* A folder and not a subPath, so that a rotated signing key reaches pods that are running. */}}
- { name: keys, mountPath: /etc/signalbox/keys, readOnly: true }
{{- if .Values.certificateAuthorities.name }}
- { name: ca, mountPath: /etc/signalbox/ca, readOnly: true }
{{- end }}
{{- with .Values.extraVolumeMounts }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{- define "signalbox.volumes" -}}
- name: data
  {{- if eq .Values.storage.mode "none" }}
  emptyDir: {}
  {{- else }}
  persistentVolumeClaim:
    claimName: {{ .Values.storage.existingClaim | default (printf "%s-data" (include "signalbox.name" .)) }}
  {{- end }}
- name: tmp
  emptyDir: {}
- name: keys
  secret:
    secretName: {{ .Values.secrets.keyFile.name }}
    items: [{ key: {{ .Values.secrets.keyFile.key | quote }}, path: keys.json }]
    {{- /* 0440 */}}
    defaultMode: 288
{{- if .Values.certificateAuthorities.name }}
- name: ca
  configMap:
    name: {{ .Values.certificateAuthorities.name }}
    items: [{ key: {{ .Values.certificateAuthorities.key | quote }}, path: ca.crt }]
{{- end }}
{{- with .Values.extraVolumes }}
{{ toYaml . }}
{{- end }}
{{- end -}}
