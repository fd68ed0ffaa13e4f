version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - nolintlint
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        policy:
          files: ["**/policy/**", "!$test"]
          deny:
            - { pkg: os, desc: policy does no I/O }
            - { pkg: syscall, desc: policy does no I/O }
            - { pkg: math/rand, desc: policy takes chance from its facts }
    forbidigo:
      forbid:
        - { pattern: '^time\.(Now|Since|Until)$', msg: policy is given the time }
  exclusions:
    rules:
      - { linters: [forbidigo], path-except: ^policy/ }
      - { linters: [forbidigo], path: _test\.go$ }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
