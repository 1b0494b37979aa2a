{{- range $role := list "web" "worker" }}
---
apiVersion: v1
kind: Service
metadata: {{- include "signalbox.roleMetadata" (list $ $role) | nindent 2 }}
spec:
  {{- if eq $role "worker" }}
  {{- /* It only lists the workers, for Prometheus. */}}
  clusterIP: None
  {{- end }}
  selector: {{- include "signalbox.roleSelector" (list $ $role) | nindent 4 }}
  ports:
    - { name: http, port: 3000, targetPort: http }
{{- end }}
