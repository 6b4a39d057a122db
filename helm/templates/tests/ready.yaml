apiVersion: v1
kind: Pod
metadata:
  name: {{ include "stagedoctor.name" . }}-test
  namespace: {{ .Release.Namespace | quote }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  {{- include "stagedoctor.podBasics" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "stagedoctor.image" . | nindent 6 }}
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {memory: 32Mi}
      env:
        - {name: HOST, value: {{ include "stagedoctor.name" . }}}
        - {name: PORT, value: {{ .Values.service.port | quote }}}
      command:
        - bash
        - -ec
        - |
          expect() {
            exec 3<>"/dev/tcp/$HOST/$PORT"
            printf 'GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n' "$2" "$HOST" >&3
            read -r -t 30 _ status _ <&3
            echo "$2: $status"
            [ "$status" = "$1" ]
          }
          expect 200 /q/health/ready
          expect 401 /api/v1/diagnoses
