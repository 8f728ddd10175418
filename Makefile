GO ?= go
# The same flags everywhere let builds, vet and tests share one build cache.
export GOFLAGS := $(GOFLAGS) -trimpath

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT ?= $(or $(shell command -v golangci-lint),.tools/lint/bin/golangci-lint)

# Extra arguments for test, demo, sandbox, bench and soak.
ARGS ?=

.PHONY: build tools lint test demo sandbox bench soak generate clean

build:
	$(GO) build -o bin/ ./cmd/...

tools: build
	@bin/kubectl-cvo sandbox tools

lint: $(GOLANGCI_LINT)
	$(GO) vet ./...
	$(GOLANGCI_LINT) run

.tools/lint/bin/golangci-lint:
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/lint" --override-channels --channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION); \
	else \
		GOFLAGS= GOBIN="$(CURDIR)/.tools/lint/bin" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION); \
	fi

# The end-to-end tests run programs whose sources Go's test cache does not know of, hence -count=1.
test: tools
	@GO="$(GO)" hack/test.sh -count=1 -timeout=20m $(ARGS) ./...

demo: build
	@bin/kubectl-cvo sandbox demo $(ARGS)

sandbox: build
	@bin/kubectl-cvo sandbox $(ARGS)

bench: tools
	$(GO) run ./test/bench $(ARGS)

soak: tools
	$(GO) test -count=1 -timeout=2h -v ./test/faults -run TestFaults -soak $(ARGS)

generate:
	hack/generate.sh

clean:
	rm -rf bin dist
