GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
# How many labs the end-to-end tests run at once. Each needs about a core.
LABS ?= 2

.PHONY: build run lint test e2e bench

build:
	go build -o bin/upgradecheck ./cmd/upgradecheck

run: build
	bin/upgradecheck run --lab

$(GOLANGCI_LINT):
	GOBIN='$(abspath $(@D))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

lint: $(GOLANGCI_LINT)
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go build ./...
	go vet -tags e2e ./...
	$(GOLANGCI_LINT) run

test:
	go test -race -count=1 $$(go list ./... | grep -v /test/e2e)
	go test -count=1 -timeout 30m ./test/e2e

e2e:
	go test -count=1 -timeout 0 -tags e2e -parallel $(LABS) -skip TestHealthyRun -v ./test/e2e

bench:
	go test -run '^$$' -bench . -benchtime 3x -timeout 0 ./test/bench
