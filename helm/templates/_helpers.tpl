{{/* Short enough that a suffix such as -metrics keeps it within a DNS label. */}}
{{- define "stagedoctor.name" -}}
{{- contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) | trunc 55 | trimSuffix "-" -}}
{{- end }}

{{- define "stagedoctor.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "stagedoctor.labels" -}}
{{ include "stagedoctor.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the root and a component, which may be empty. */}}
{{- define "stagedoctor.metadata" -}}
{{- $root := first . -}}
name: {{ include "stagedoctor.name" $root }}{{ with last . }}-{{ . }}{{ end }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "stagedoctor.labels" $root | nindent 2 }}
  {{- with last . }}
  app.kubernetes.io/component: {{ . }}
  {{- end }}
{{- end }}

{{- define "stagedoctor.componentSelector" -}}
{{ include "stagedoctor.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "stagedoctor.image" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
{{- end }}

{{- define "stagedoctor.podBasics" -}}
automountServiceAccountToken: false
{{- /* A Service named stagedoctor would add STAGEDOCTOR_ variables, which are the service's settings. */}}
enableServiceLinks: false
securityContext:
  {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- with .Values.imagePullSecrets }}
imagePullSecrets:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The values of each kind of pod in this release, by its name. */}}
{{- define "stagedoctor.components" -}}
{{- .Values.worker.enabled | ternary (pick .Values "api" "worker") (pick .Values "api") | toYaml }}
{{- end }}
