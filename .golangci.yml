version: "2"
run:
  build-tags: [interop]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, modernize, nolintlint, revive, unconvert, unparam, usetesting]
  exclusions:
    presets: [std-error-handling, common-false-positives]
    rules:
      # MCP deprecates sampling, but keeps it working, and the users server is built on it.
      - linters: [staticcheck]
        text: "SA1019.*sampling feature is deprecated"
formatters:
  enable: [gofmt]
