apiVersion: cvo.openshift.io/v1
kind: Release
version: 1.1.1
previous: [1.0.0, 1.1.0]
channels: [stable-1]
url: https://example.com/releases/1.1.1
created: 2026-05-06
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
    version: 1.33.1
    use: registry.example.com/sample/envoy@sha256:ce4fa988f0797ccc2f8bf8374d4726f285cf729a494b4527f95847438e533e9b
- name: logging
  runLevel: 70
images:
- name: console-operator
  use: registry.example.com/sample/console-operator@sha256:fd39b2404562f6617e423adf038a977acbd4c9b5ab2b37cc9bfa2af52e0e7d26
- name: database-operator
  use: registry.example.com/sample/database-operator@sha256:7898e213ae3edcd64ed7393c575a88cb3e360379ce5f5b3dc2ec203997a48210
- name: dns-operator
  use: registry.example.com/sample/dns-operator@sha256:9adf1234aeb69a377a3ea4a195e3c6342c2b279575b7bf0a6fa3200f7a1e47c2
- name: gateway-operator
  use: registry.example.com/sample/gateway-operator@sha256:ed3c603abba94fa0422b163d81d9d135b6c76c251bd018c928bcc53d48c82e76
- name: log-collector
  use: registry.example.com/sample/log-collector@sha256:92e54fdd8ceb5d919f725ae62c0b80455106c8d1173d4242fef60df2791de642
