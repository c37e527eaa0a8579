version: "2"
run:
  build-tags: [e2e, scenarios]
linters:
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, noctx, nolintlint, revive, thelper, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Progress text, and closing what was only read.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close, (io.ReadCloser).Close, (net.Conn).Close]
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
  exclusions:
    rules:
      - {path: '(test/conformance|framework/invariant|framework/check|ci/own-suite)/', linters: [revive], text: dot-imports}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
