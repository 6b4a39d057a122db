{{- range $component, $pods := include "stagedoctor.components" . | fromYaml }}
{{- if $pods.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "stagedoctor.metadata" (list $ $component) | nindent 2 }}
spec:
  maxUnavailable: {{ $pods.disruptionBudget.maxUnavailable }}
  {{- /* While the database is away no pod is ready, and that must not block the draining of a node. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "stagedoctor.componentSelector" (list $ $component) | nindent 6 }}
{{- end }}
{{- end }}
