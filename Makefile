GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
# How many labs the end-to-end tests run at once. Each needs about a core.
LABS ?= 2

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
DIST_BUILD ?= CGO_ENABLED=0 go build -trimpath
# Further flags for the run on kind.
KIND_ARGS ?= --fault kill-cvo@request --fault cut-api@operator:dns,for=10s --fault delete-pods@percent:50,operator=ingress
# Images for `make kind`, where those of kind and of ci/Containerfile cannot be pulled. BED=1 builds all three.
KIND_IMAGES = $(if $(NODE_IMAGE),-node-image $(NODE_IMAGE)) $(if $(GO_IMAGE),-go-image $(GO_IMAGE)) $(if $(BASE_IMAGE),-base-image $(BASE_IMAGE))
# The upgrades that `make kubeadm` plays, or all. SAVE=1 rewrites their saved recordings.
PLAYS ?= healthy

BENCH ?= .

.PHONY: build run kind kubeadm dist lint test e2e bench

build:
	go build -o bin/upgradecheck ./cmd/upgradecheck

run: build
	bin/upgradecheck run --lab

kind: build
	go build -o bin/kind-run ./test/kind
	go build -o bin/bed ./test/bed
	$(if $(BED),bin/bed kind) bin/kind-run $(strip $(KIND_IMAGES)) bin/upgradecheck $(KIND_ARGS)

kubeadm: build
	go build -o bin/bed ./test/bed
	bin/bed kubeadm -plays '$(PLAYS)' $(if $(SAVE),-save) bin/upgradecheck

dist:
	mkdir -p '$(DIST)' && rm -f '$(DIST)'/upgradecheck-*
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(DIST_BUILD) -ldflags '-s -w -X main.version=$(VERSION)' \
			-o '$(DIST)'/upgradecheck-$${platform%/*}-$${platform#*/} ./cmd/upgradecheck || exit; \
	done
	cd '$(DIST)' && $$(command -v sha256sum || echo shasum -a 256) upgradecheck-* >SHA256SUMS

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
	go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 0 ./test/bench
