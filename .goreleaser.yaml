version: 2
project_name: hookmgr

builds:
  - main: ./cmd/hookmgr
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      # The plugin, for `claude --plugin-dir`.
      - hooks/hooks.json
      - hooks/commands/*
      - hooks/.claude-plugin/*

changelog:
  disable: true
