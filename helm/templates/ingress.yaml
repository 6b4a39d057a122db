{{- if .Values.ingress.enabled }}
{{- $host := required "Set ingress.host to the service's name in DNS." .Values.ingress.host }}
{{- /* Uploads stream through unbuffered, and a client may then wait 600 s for its result. */}}
{{- $nginx := dict
  "nginx.ingress.kubernetes.io/proxy-body-size" (lower .Values.maxUploadSize)
  "nginx.ingress.kubernetes.io/proxy-request-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-buffer-size" "16k"
  "nginx.ingress.kubernetes.io/proxy-read-timeout" "660"
  "nginx.ingress.kubernetes.io/proxy-send-timeout" "660" }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "stagedoctor.metadata" (list . "") | nindent 2 }}
  annotations:
    {{- mergeOverwrite $nginx .Values.ingress.annotations | toYaml | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {hosts: [{{ $host | quote }}], secretName: {{ . | quote }}}
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "stagedoctor.name" . }}
                port: {name: http}
{{- end }}
