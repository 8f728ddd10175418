apiVersion: cvo.openshift.io/v1
kind: Release
version: 1.0.0
channels: [stable-1]
url: https://example.com/releases/1.0.0
created: 2026-01-15
components:
- name: platform
  from: [platform, 1.0/platform]
  runLevel: 10
- name: database
  runLevel: 20
  operands:
  - name: postgres
    version: 16.4.0
    use: registry.example.com/sample/postgres@sha256:09401f129df0cc570d205017cf23dfefa4bb8ac8f892bb5f116419a745fe5da9
  - name: backup-agent
    version: 2.3.0
    use: registry.example.com/sample/backup-agent@sha256:9fc3de7b9e8158b36ff75e711c2084808fb72c038d47a1b39fec35c24c78f784
- name: dns
  runLevel: 20
- name: schema
  runLevel: 30
- name: console
  from: [console, 1.0/console]
  runLevel: 50
  capability: Console
- name: gateway
  from: [gateway, 1.0/gateway]
  runLevel: 50
  operands:
  - name: envoy
    version: 1.31.2
    use: registry.example.com/sample/envoy@sha256:34c67e086c32236f6b9f7c7fc983d5e389714b0feddddb2e5a2b30093ea65470
- name: logging
  runLevel: 70
images:
- name: console-operator
  use: registry.example.com/sample/console-operator@sha256:faba0ce4fbd6f466b6bc477981664c4945cf5809985d0b7641307b82241c7c50
- name: database-operator
  use: registry.example.com/sample/database-operator@sha256:74e9a5a2ae7bb8189c2b680772cb28c03517389d77eb88409e99ffdc37592e34
- name: dns-operator
  use: registry.example.com/sample/dns-operator@sha256:9a76be2541eaba9a5e8b5eee0d121f7611c3324ac7d28176c70f878bd588cae3
- name: gateway-operator
  use: registry.example.com/sample/gateway-operator@sha256:fbe68a6c5bd3e863fbd2390b2068ec245c41f3d99e4a374e39fc48b00dbbc24e
- name: log-collector
  use: registry.example.com/sample/log-collector@sha256:dc32c1386810ccb4e20b9ef98dc89a71c3e777214b9591c9d048f4039869ed1a
