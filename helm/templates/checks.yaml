{{- if not (or .Values.apiKeys.enabled .Values.oidc.enabled) }}
  {{- fail "The service lets nobody in without credentials. Set apiKeys.enabled or oidc.enabled." }}
{{- end }}
{{- if and (eq (int .Values.api.workers) 0) (not .Values.worker.enabled) }}
  {{- fail "With api.workers=0 nothing would diagnose the uploads. Set worker.enabled." }}
{{- end }}
