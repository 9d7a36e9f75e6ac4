# Every target installs what it needs. Go and Node are all that must be there already.

LINT_VERSION := v2.15.0
LINT := .tools/golangci-lint
NFPM := .tools/nfpm
VERSION = $(shell node -p 'require("./wails.json").info.productVersion')
ARCH = $(shell go env GOARCH)
STAGE := build/bin/stage
DEMO := Demo: the model is a script, nothing is billed, and nothing is kept.
WAILS_BUILD := go tool wails build -s -m -nosyncgomod -skipbindings -trimpath
LINK := -s -w
GO_BUILD := go build -trimpath -tags desktop,production,webkit2_41
FRONTEND := $(shell find frontend -name node_modules -prune -o -name dist -prune -o -type f -print)
PAGE := frontend/dist/index.html
CLI := tests/cli/node_modules/.package-lock.json
ENGINES := tests/engines/node_modules/.package-lock.json
DRIVERS := tests/node_modules/.package-lock.json

ifeq ($(shell uname -s),Darwin)
export CGO_LDFLAGS := -framework UniformTypeIdentifiers
else
LINK += -extldflags=-Wl,-z,noexecstack
endif

.PHONY: run demo build install stage package package-windows package-macos test lint vet-others check-bindings \
	test-go test-ui test-engines bench bench-go bench-window system-build system-test system-windows
# The tests and benchmarks share the machine, and the packages share build/bin.
.NOTPARALLEL:

run: build
	build/bin/asides $(DIR)

demo: system-build $(PAGE) $(CLI)
	$(GO_BUILD) -ldflags "$(LINK) -X 'main.banner=$(DEMO)'" -o .tools/demo/asides .
	go run ./tests/cmd/demo $(CURDIR)/.tools/demo/asides

build: system-build $(PAGE)
	$(GO_BUILD) -ldflags '$(LINK)' -o build/bin/asides .

install: stage
	$(STAGE)/install.sh $(if $(PREFIX),"$(PREFIX)")

# stage lays the files out as they are installed.
stage: build
	rm -rf $(STAGE)
	install -D -m 755 build/bin/asides $(STAGE)/bin/asides
	install -D -m 644 build/linux/asides.desktop $(STAGE)/share/applications/asides.desktop
	install -D -m 644 build/linux/asides.png $(STAGE)/share/icons/hicolor/256x256/apps/asides.png
	install -D -m 644 build/linux/asides.svg $(STAGE)/share/icons/hicolor/scalable/apps/asides.svg
	install -D -m 644 LICENSE $(STAGE)/share/doc/asides/copyright
	sh build/licences.sh > $(STAGE)/share/doc/asides/third-party.txt
	install -m 755 build/linux/install.sh $(STAGE)
	chmod -R u=rwX,go=rX $(STAGE)

package: stage $(NFPM)
	rm -f build/bin/*.deb build/bin/*.tar.gz
	VERSION=$(VERSION) ARCH=$(ARCH) $(NFPM) package -p deb -f build/linux/nfpm.yaml -t build/bin
	tar -czf build/bin/asides-$(VERSION)-linux-$(ARCH).tar.gz -C $(STAGE) --owner=0 --group=0 \
		--transform 's,^,asides-$(VERSION)/,' bin share install.sh

package-windows: system-windows $(PAGE)
	$(WAILS_BUILD) -platform windows/amd64 -nsis

package-macos: $(PAGE)
	$(WAILS_BUILD) -platform darwin/universal
	sh build/licences.sh | cat LICENSE - > build/bin/Asides.app/Contents/Resources/licences.txt
	codesign --force --sign - build/bin/Asides.app
	ditto -c -k --keepParent build/bin/Asides.app build/bin/asides-$(VERSION)-macos.zip

test: lint vet-others check-bindings test-go test-ui

bench: bench-window bench-go

bench-go: build $(CLI)
	go test -tags bench -run '^$$' -bench 'OwnCode|Seal' -benchtime 1x ./tests
	go test -tags bench -run '^$$' -bench 'Control|Vendor' -benchtime 40x ./tests

vet-others: $(PAGE)
	GOOS=windows go vet -tags desktop,production ./...
	GOOS=darwin GOARCH=arm64 go vet ./...

check-bindings: $(PAGE)
	rm -rf .tools/wailsjs && cp -R frontend/wailsjs .tools/wailsjs
	go tool wails generate module >/dev/null
	@diff -r .tools/wailsjs frontend/wailsjs || { echo 'frontend/wailsjs was stale, and has been regenerated.'; exit 1; }

lint: $(LINT) $(PAGE)
	$(LINT) run ./...
	cd frontend && npm run check

test-go: build system-test $(CLI)
	go test -race -timeout 60m ./...

test-ui: system-build system-test $(CLI) $(DRIVERS) $(PAGE)
	cd frontend && npm test
	cd tests && npm test

test-engines: $(CLI) $(ENGINES)
	go test -race -timeout 30m -tags engines -run '^TestEngine' ./tests

bench-window: system-build system-test $(CLI) $(DRIVERS) $(PAGE)
	cd tests && npm run --silent bench

system-build system-test system-windows:
	@sh build/system-packages.sh $(@:system-%=%)

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

$(PAGE): frontend/node_modules/.package-lock.json $(FRONTEND)
	cd frontend && npm run build

$(LINT):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(NFPM):
	GOBIN=$(CURDIR)/.tools go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0
