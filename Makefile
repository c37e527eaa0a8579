GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
# With cgo the binary is larger, and needs the C library of the machine that built it.
export CGO_ENABLED := 0

# The tests, their labs and the compiler trade memory for processor time.
test e2e scenarios forecasts: export GOGC ?= 400

# The packages whose tests start goroutines. Only these run under the race detector, which needs cgo.
RACE_PACKAGES := ./disruption ./disruption/pollers ./framework/campaign ./framework/dump ./framework/recording ./framework/run ./framework/upgrade ./framework/collect ./test/lab/internal/pace
# How many labs run at once. Each needs about a core and 1 GB.
LABS ?= 2
# The cases of test/scenarios that `make scenarios` plays, with commas.
SCENARIOS ?= .*
comma := ,

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
DIST_BUILD ?= go build -trimpath
# Further flags for the run on kind.
KIND_ARGS ?= --fault kill-cvo@request --fault cut-api@operator:dns,for=10s --fault delete-pods@percent:50,operator=ingress
# Images for `make kind`, where those of kind and of ci/Containerfile cannot be pulled. BED=1 builds all three.
KIND_IMAGES = $(if $(NODE_IMAGE),-node-image $(NODE_IMAGE)) $(if $(GO_IMAGE),-go-image $(GO_IMAGE)) $(if $(BASE_IMAGE),-base-image $(BASE_IMAGE))
# The upgrades that `make kubeadm` plays, or all. SAVE=1 rewrites their saved recordings.
PLAYS ?= healthy

# How many random clusters `make forecasts` drains.
LAYOUTS ?= 200

BENCH ?= .

.PHONY: build run kind kubeadm dist lint test e2e scenarios forecasts bench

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
	go vet -tags e2e,scenarios ./...
	$(GOLANGCI_LINT) run
	cd ci/own-suite && go vet . && ../../$(GOLANGCI_LINT) run

test:
	go test -count=1 $$(go list ./... | grep -vxF "$$(go list $(RACE_PACKAGES))")
	CGO_ENABLED=1 go test -race -count=1 $(RACE_PACKAGES)

e2e:
	go test -count=1 -timeout 0 -tags e2e -parallel $(LABS) -v ./test/e2e

scenarios:
	go test -count=1 -timeout 0 -tags e2e,scenarios -parallel $(LABS) -run '^TestScenarios$$/^($(subst $(comma),|,$(SCENARIOS)))$$' -v ./test/e2e

forecasts:
	UPGRADECHECK_LAYOUTS=$(LAYOUTS) go test -count=1 -timeout 0 -tags e2e -run '^TestForecasts$$' -v ./test/e2e

bench:
	go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 0 ./test/bench
