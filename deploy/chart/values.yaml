image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ''
  # By default the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: the address at which people and agents reach Signalbox.
publicUrl: ''

# CIDR ranges that outbound calls may reach beside public addresses. Agents in the cluster need its Service range.
allowedNetworks: []

# CIDR ranges of the ingress controller's pods, whose X-Forwarded-For is believed.
trustedProxies: []

# Where each secret is found. The chart makes none: a key file that an upgrade replaced would lose all content.
secrets:
  databaseUrl: { name: signalbox, key: database-url }
  keyFile: { name: signalbox, key: keys.json }
  # Needed only by whatever reads /metrics.
  metricsToken: { name: signalbox, key: metrics-token }

# Any other settings, such as OTEL_EXPORTER_OTLP_ENDPOINT or HTTPS_PROXY.
env: {}
# Secrets and ConfigMaps that hold settings, such as SIGNALBOX_OIDC_CLIENT_SECRET.
envFrom: []

# A ConfigMap with private certificate authorities, in PEM.
certificateAuthorities: { name: '', key: ca.crt }

# The data folder: checkpoints, the restore journal and the embedding model. Every pod mounts the same one.
storage:
  # shared: a ReadWriteMany volume.
  # node: a ReadWriteOnce volume, with every pod on the node that has it.
  # none: each pod has a folder that goes with it. A restore can then undo erasures and revocations.
  mode: shared
  existingClaim: ''
  storageClass: ''
  size: 10Gi

# How long calls and requests under way may take to finish when a pod stops.
drainSeconds: 60

web:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 2Gi }
  autoscaling: { enabled: false, maxReplicas: 4, cpuPercent: 120 }
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

worker:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 2Gi }
  # With backlogPerReplica above 0, KEDA scales on the backlog as well as on CPU.
  autoscaling: { enabled: false, maxReplicas: 4, cpuPercent: 120, backlogPerReplica: 0 }
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

# 1000 is the image's user. On a platform that assigns users, set the three numbers to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }

# By default the namespace's own. Its token is not mounted.
serviceAccountName: ''

# For files that settings name, such as SIGNALBOX_TOOLS_FILE.
extraVolumes: []
extraVolumeMounts: []

# It serves the host of publicUrl.
ingress:
  enabled: false
  className: ''
  annotations: {}
  tlsSecretName: ''

# These two need the Prometheus Operator.
serviceMonitor: { enabled: false, interval: 15s, labels: {} }
alertRules: { enabled: false, labels: {} }

# Where KEDA reads Signalbox's metrics.
prometheus:
  address: ''
  # Label matchers that pick out this installation. By default its namespace.
  selector: ''
  # The name of a ClusterTriggerAuthentication, and KEDA's authModes for it.
  authentication: ''
  authModes: bearer

# Each entry has KEDA scale one agent's Deployment on that agent's own traffic.
agents: []
#  - deployment: refunds
#    namespace: payments         # by default the release's
#    agent: Refunds              # its name in Signalbox, or give agentId
#    openCallsPerReplica: 8
#    callsPerSecondPerReplica: 20  # optional, for an agent whose calls are short
#    minReplicas: 1
#    maxReplicas: 20
