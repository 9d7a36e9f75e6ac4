# Every target installs what it needs. Go and Node are all that must be there already.

LINT_VERSION := v2.15.0
LINT := .tools/golangci-lint
GO_BUILD := go build -trimpath -tags desktop,production,webkit2_41
FRONTEND := $(shell find frontend -name node_modules -prune -o -name dist -prune -o -type f -print)
PAGE := frontend/dist/index.html
CLI := tests/cli/node_modules/.package-lock.json
ENGINES := tests/engines/node_modules/.package-lock.json
DRIVERS := tests/node_modules/.package-lock.json

ifeq ($(shell uname -s),Darwin)
export CGO_LDFLAGS := -framework UniformTypeIdentifiers
endif

.PHONY: run build test lint test-go test-ui test-engines bench-window system-build system-test

run: build
	build/bin/asides $(DIR)

build: system-build $(PAGE)
	$(GO_BUILD) -ldflags '-s -w' -o build/bin/asides .

test: lint test-go test-ui

lint: $(LINT) $(PAGE)
	$(LINT) run ./...
	cd frontend && npm run check

test-go: build system-test $(CLI)
	go test -timeout 30m ./...

test-ui: system-build system-test $(CLI) $(DRIVERS) $(PAGE)
	cd frontend && npm test
	cd tests && npm test

test-engines: $(CLI) $(ENGINES)
	go test -timeout 30m -tags engines -run '^TestEngine' ./tests

bench-window: system-build system-test $(CLI) $(DRIVERS) $(PAGE)
	cd tests && npm run --silent bench

system-build system-test:
	@sh build/system-packages.sh $(@:system-%=%)

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

$(PAGE): frontend/node_modules/.package-lock.json $(FRONTEND)
	cd frontend && npm run build

$(LINT):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
