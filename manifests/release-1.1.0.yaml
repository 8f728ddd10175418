apiVersion: cvo.openshift.io/v1
kind: Release
version: 1.1.0
previous: [1.0.0]
channels: [stable-1]
url: https://example.com/releases/1.1.0
created: 2026-04-15
components:
- name: platform
  from: [platform, 1.1/platform]
  runLevel: 10
- name: database
  runLevel: 20
  operands:
  - name: postgres
    version: 17.2.0
    use: registry.example.com/sample/postgres@sha256:a70ed407c4ec259cd57ed83c8db6cbc60453973412cbc25a33471191858ac88f
  - name: backup-agent
    version: 2.4.0
    use: registry.example.com/sample/backup-agent@sha256:1249bc01cfb1f021172132c9797f9cea2ce2526971962eeeacc0bc8be5f3eb64
- name: dns
  runLevel: 20
- name: schema
  runLevel: 30
- name: console
  from: [console, 1.1/console]
  runLevel: 50
  capability: Console
- name: gateway
  from: [gateway, 1.1/gateway]
  runLevel: 50
  operands:
  - name: envoy
    version: 1.33.0
    use: registry.example.com/sample/envoy@sha256:03a0a2a83fb40147e48a822c7d2eadfc4c3f552ea876c5f7d78d20b557e404f8
- name: logging
  runLevel: 70
images:
- name: console-operator
  use: registry.example.com/sample/console-operator@sha256:77eb241161c10286e4e389b39d22f3162afaf5d39141a37321633aaa5e061e05
- name: database-operator
  use: registry.example.com/sample/database-operator@sha256:96f22196918666dc13960c54a96232c0e09db32369ae9ddc6d8c98bf1d6248df
- name: dns-operator
  use: registry.example.com/sample/dns-operator@sha256:9da7203e2cdb312f8bc73bc32e423f257f6d735551a4e74dab90c8aec8a83f24
- name: gateway-operator
  use: registry.example.com/sample/gateway-operator@sha256:c8f535b25c6259549fba88e99fd6817d07bd00d66d5b3e85011c9a573176fa48
- name: log-collector
  use: registry.example.com/sample/log-collector@sha256:d9bb2f961d485fc3dc3273d98ca1746882f298596b3e4060010308a419da0d84
