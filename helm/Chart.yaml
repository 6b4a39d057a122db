apiVersion: v2
name: stagedoctor
description: Tells why a Spark stage is slow and what to change.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [spark, performance]
