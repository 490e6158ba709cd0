# goreleaser release --snapshot --clean   writes archives and bundles to dist/.
version: 2
project_name: mcp-strava

before:
  hooks:
    - sh -c '. .ci/tools.sh && need_mcpb' # once, as the bundles are packed in parallel

builds:
  - main: ./cmd/mcp-strava
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    goos: [darwin, linux, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: '.ci/release/bundle "{{ .Path }}" {{ .Version }} {{ .Os }} {{ .Arch }} dist'

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*
      - src: "dist/NOTICES_{{ .Os }}_{{ .Arch }}.txt"
        strip_parent: true

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.mcpb

release:
  draft: true
  extra_files:
    - glob: dist/*.mcpb

snapshot:
  version_template: "{{ incpatch .Version }}-dev.g{{ .ShortCommit }}"
