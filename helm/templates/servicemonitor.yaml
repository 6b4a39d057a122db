{{- if .Values.serviceMonitor.enabled }}
{{- /* Worker pods are in no other Service. */}}
apiVersion: v1
kind: Service
metadata:
  {{- include "stagedoctor.metadata" (list . "metrics") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "stagedoctor.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- $metadata := include "stagedoctor.metadata" (list . "") | fromYaml }}
  {{- mergeOverwrite $metadata (dict "labels" .Values.serviceMonitor.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "stagedoctor.componentSelector" (list . "metrics") | nindent 6 }}
  podTargetLabels: [app.kubernetes.io/component]
  endpoints:
    - {port: http, path: /q/metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
