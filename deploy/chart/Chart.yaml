apiVersion: v2
name: signalbox
description: The self-hosted control room for a company's AI agents
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
