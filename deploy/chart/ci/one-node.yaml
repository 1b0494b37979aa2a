image: { repository: registry.example.com/signalbox }
publicUrl: http://localhost:3000
storage: { mode: node, storageClass: standard }
drainSeconds: 0
web: { replicas: 1 }
worker: { replicas: 1, autoscaling: { enabled: true } }
podSecurityContext: { runAsUser: null, runAsGroup: null, fsGroup: null }
