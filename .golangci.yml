version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gochecknoinits
    - misspell
    - revive
    - unconvert
  settings:
    depguard:
      # One rule for each group under internal/, from the top down. Each lists what the group
      # may not import. Tests may import what they need.
      rules:
        plugin:
          files: ["**/internal/plugin/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        sandbox:
          files: ["**/internal/sandbox/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        author:
          files: ["**/internal/author/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        daemon:
          files: ["**/internal/daemon/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        target:
          files: ["**/internal/target/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        rollout:
          files: ["**/internal/rollout/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/target
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        fetch:
          files: ["**/internal/fetch/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/target
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/rollout
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        kube:
          files: ["**/internal/kube/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/target
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/rollout
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/fetch
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        api:
          files: ["**/internal/api/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/target
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/rollout
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/fetch
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/kube
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
        base:
          files: ["**/internal/base/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/daemon
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/target
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/rollout
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/fetch
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/kube
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/api
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg
        the-loop:
          files: ["**/pkg/cvo/**", "**/cmd/cluster-version-operator/**", "!$test"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/author
        the-public-libraries:
          files: ["**/pkg/payload/**", "**/pkg/clusteroperator/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/clusterversionoperator/cluster-version-operator/internal/base
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal
        testenv-is-for-tests:
          files: ["!$test", "!**/internal/sandbox/**", "!**/test/**"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv
            - pkg: sigs.k8s.io/controller-runtime
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: error-return
        - name: error-naming
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: var-naming
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
