version: "2"
linters:
  enable: [errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    misspell:
      locale: UK
      # Go's, WebGPU's, glTF's and map sites' own names are American.
      ignore-rules: [center, color, colors, normalize, normalized]
    staticcheck:
      dot-import-whitelist: [gnomon/internal/fixture]
  exclusions:
    rules:
      - path: _test\.go
        text: dot-imports
      # The linter does not know go:wasmexport.
      - path: exports_js\.go
        linters: [unused]
      # The gpu.Device interface documents these methods.
      - path: gputest
        text: "exported: exported method"
formatters:
  enable: [gofmt]
