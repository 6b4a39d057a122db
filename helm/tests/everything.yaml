# Turns on every part of the chart.
image: {repository: registry.example.com/stagedoctor, tag: "1"}
imagePullSecrets: [{name: registry}]
oidc: {enabled: true, issuer: "http://127.0.0.1:8180/realms/example", browserSignIn: true}
maxUploadSize: 2G
retention: 90d
extraEnv:
  - {name: STAGEDOCTOR_QUEUE_MAX_JOBS, value: "500"}
  - {name: QUARKUS_SHUTDOWN_DELAY, value: 1s}
extraVolumes: [{name: ca, configMap: {name: ca}}]
extraVolumeMounts: [{name: ca, mountPath: /etc/ca, readOnly: true}]
api:
  workers: 0
  autoscaling: {enabled: true}
  podAnnotations: {example.com/owner: platform}
worker:
  enabled: true
  workers: 8
  autoscaling:
    enabled: true
    metrics:
      - type: External
        external:
          metric: {name: stagedoctor_queue_jobs}
          target: {type: AverageValue, averageValue: "20"}
  disruptionBudget: {maxUnavailable: 50%}
  nodeSelector: {pool: batch}
  tolerations: [{key: batch, operator: Exists}]
ingress: {enabled: true, className: nginx, host: stagedoctor.example.com, tlsSecret: stagedoctor-tls}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
