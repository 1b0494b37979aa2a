image: { repository: registry.example.com/signalbox, tag: '1', pullSecrets: [registry] }
publicUrl: https://signalbox.example.com:8443
allowedNetworks: [10.96.0.0/12, 'fd00::/8']
trustedProxies: [10.244.0.0/16]
env:
  {
    OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318',
    SIGNALBOX_MAX_BACKLOG: 2000000,
    SIGNALBOX_PROXY_BY_NAME: true,
  }
envFrom: [{ secretRef: { name: signalbox-oidc } }]
certificateAuthorities: { name: company-ca }
storage: { existingClaim: signalbox-data }
web:
  autoscaling: { enabled: true }
  podAnnotations: { example.com/note: web }
  nodeSelector: { pool: general }
  tolerations: [{ key: spot, operator: Exists }]
worker: { autoscaling: { enabled: true, backlogPerReplica: 200 } }
serviceAccountName: signalbox
extraVolumes: [{ name: tools, configMap: { name: signalbox-tools } }]
extraVolumeMounts: [{ name: tools, mountPath: /etc/signalbox/tools }]
ingress:
  {
    enabled: true,
    className: traefik,
    tlsSecretName: signalbox-tls,
    annotations: { example.com/note: ingress },
  }
serviceMonitor: { enabled: true, labels: { release: prometheus } }
alertRules: { enabled: true }
prometheus: { address: 'http://prometheus.monitoring:9090', authentication: prometheus }
agents:
  - {
      deployment: refunds,
      namespace: payments,
      agent: 'Refunds "EU"',
      openCallsPerReplica: 8,
      maxReplicas: 20,
    }
  - deployment: lookup
    agentId: 01990000-0000-7000-8000-000000000000
    openCallsPerReplica: 32
    callsPerSecondPerReplica: 50
    minReplicas: 2
    maxReplicas: 10
