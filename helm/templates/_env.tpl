{{/* Takes the root and the values of api or worker. */}}
{{- define "stagedoctor.env" -}}
{{- $values := (first .).Values }}
{{- $workers := (last .).workers | int }}
{{- /* The shutdown delay keeps a pod serving until it has left the Service's endpoints. */}}
{{- $plain := dict
  "JAVA_OPTS" $values.javaOptions
  "QUARKUS_HTTP_HOST" "0.0.0.0"
  "QUARKUS_HTTP_PORT" 8080
  "QUARKUS_LOG_CONSOLE_JSON_ENABLED" true
  "QUARKUS_SHUTDOWN_DELAY" "5s"
  "QUARKUS_DATASOURCE_JDBC_MAX_SIZE" (add $workers 12)
  "STAGEDOCTOR_WORKERS" $workers
  "STAGEDOCTOR_DRAIN" (printf "%ds" (int $values.drainSeconds))
  "STAGEDOCTOR_LIMITS_UPLOAD_SIZE" $values.maxUploadSize }}
{{- $secret := dict
  "QUARKUS_DATASOURCE_JDBC_URL" $values.database.url
  "QUARKUS_DATASOURCE_USERNAME" $values.database.username
  "QUARKUS_DATASOURCE_PASSWORD" $values.database.password
  "STAGEDOCTOR_UPLOAD_KEY" $values.uploadKey }}
{{- with $values.retention }}
  {{- $_ := set $plain "STAGEDOCTOR_RETENTION" . }}
{{- end }}
{{- if $values.apiKeys.enabled }}
  {{- $_ := set $secret "STAGEDOCTOR_API_KEYS" $values.apiKeys.entries }}
{{- end }}
{{- if $values.oidc.enabled }}
  {{- $_ := set $plain "QUARKUS_OIDC_AUTH_SERVER_URL" (required "Set oidc.issuer to the provider's issuer URL." $values.oidc.issuer) }}
  {{- $_ := set $plain "QUARKUS_OIDC_CLIENT_ID" $values.oidc.clientId }}
  {{- $_ := set $plain "STAGEDOCTOR_OIDC_TEAM_CLAIM" $values.oidc.teamClaim }}
  {{- $_ := set $plain "STAGEDOCTOR_OIDC_WRITE_ROLE" $values.oidc.writeRole }}
  {{- if $values.oidc.browserSignIn }}
    {{- $_ := set $plain "QUARKUS_OIDC_APPLICATION_TYPE" "hybrid" }}
    {{- $_ := set $secret "QUARKUS_OIDC_CREDENTIALS_SECRET" $values.oidc.clientSecret }}
  {{- end }}
{{- end }}
{{- if $values.ingress.enabled }}
  {{- /* TLS ends at the ingress. Its X-Forwarded-Proto makes cookies secure and OIDC's redirects https. */}}
  {{- $_ := set $plain "QUARKUS_HTTP_PROXY_PROXY_ADDRESS_FORWARDING" true }}
  {{- $_ := set $plain "QUARKUS_HTTP_PROXY_ALLOW_X_FORWARDED" true }}
{{- end }}
{{- /* Server-side apply refuses a name that comes twice. */}}
{{- range $values.extraEnv }}
  {{- $_ := unset $plain .name }}
  {{- $_ := unset $secret .name }}
{{- end }}
{{- range $name, $value := $plain }}
- name: {{ $name }}
  value: {{ $value | quote }}
{{- end }}
{{- range $name, $source := $secret }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: {name: {{ $source.secret | quote }}, key: {{ $source.key | quote }}}
{{- end }}
{{- with $values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
