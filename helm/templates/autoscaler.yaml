{{- range $component, $pods := include "stagedoctor.components" . | fromYaml }}
{{- if $pods.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "stagedoctor.metadata" (list $ $component) | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "stagedoctor.name" $ }}-{{ $component }}
  minReplicas: {{ $pods.autoscaling.minReplicas }}
  maxReplicas: {{ $pods.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $pods.autoscaling.cpuUtilization }}}
    {{- with $pods.autoscaling.metrics }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
