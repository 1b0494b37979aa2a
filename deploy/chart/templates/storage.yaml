{{- if and (ne .Values.storage.mode "none") (not .Values.storage.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "signalbox.roleMetadata" (list . "data") | nindent 2 }}
  annotations:
    {{- /* Its use is to outlive the database. */}}
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ ternary "ReadWriteMany" "ReadWriteOnce" (eq .Values.storage.mode "shared") }}]
  {{- with .Values.storage.storageClass }}
  storageClassName: {{ . }}
  {{- end }}
  resources:
    requests: { storage: {{ .Values.storage.size | quote }} }
{{- end }}
