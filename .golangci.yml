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
      rules:
        nothing-imports-cmd:
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/cmd
              desc: cmd holds flags and wiring only
        the-loop-is-on-top:
          files: ["!**/cmd/**", "!**/test/**", "!**/pkg/cvo/**"]
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/pkg/cvo
              desc: imports run from cmd through pkg/cvo down
        the-daemon-stays-light:
          files:
            - "!$test"
            - "!**/cmd/kubectl-cvo/**"
            - "!**/internal/cli/**"
            - "!**/internal/sandbox/**"
            - "!**/internal/testenv/**"
            - "!**/test/**"
          deny:
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/plugin/cli
              desc: the daemon links nothing of the plugin
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox
              desc: the daemon links nothing of the sandbox
            - pkg: github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv
              desc: only tests use testenv
            - pkg: sigs.k8s.io/controller-runtime
              desc: controller-runtime is here for envtest only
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
