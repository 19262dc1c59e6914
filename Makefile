.PHONY: run build install dist test browser lint bench shadows-doc clean
.DELETE_ON_ERROR:

DIST := web/dist
PAGE := $(addprefix $(DIST)/,index.html icon.svg style.css main.js embed.js)
WORKER := $(addprefix $(DIST)/,worker.js chunk.js draco.js draco_decoder.wasm meshopt_decoder.js)
# The converters are fetched only when an architect's file is dropped.
CONVERTERS := $(addprefix $(DIST)/,assimp.js assimpjs.wasm ifc.js web-ifc.wasm)
SCHEMA := web/src/schema.gen.ts
SHADERS := bin/shaders/overlay.json
WASM := $(DIST)/viewer.wasm $(DIST)/worker.wasm
APP := $(addsuffix .br,$(PAGE) $(WORKER) $(CONVERTERS) $(WASM))
PREFIX ?= $(HOME)/.local
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
# Linting, building and testing share one set of flags, so that Go compiles each package once.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
GO_SOURCES := go.mod $(shell find cmd globe internal raycast scene shadows source study sun wgsl -name '*.wgsl' -o -name '*.go' ! -name '*_test.go')
ESBUILD := go tool esbuild --bundle --minify --format=esm --target=es2022 --log-level=warning --outdir=$(DIST) \
	--alias:wasm_exec="$$(go env GOROOT)/lib/wasm/wasm_exec.js"
GOLANGCI_LINT := bin/golangci-lint

run: build
	bin/gnomon serve $(if $(filter-out 0,$(ONLINE)),--online) $(ARGS)

build: $(APP) examples/garden.js
	go build -o bin/gnomon ./cmd/server

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install bin/gnomon "$(DESTDIR)$(PREFIX)/bin/gnomon"

dist: $(APP)
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%-*} GOARCH=$${platform#*-}; export GOOS GOARCH; \
		go build -ldflags='-s -w' -o dist/gnomon-$$platform$$(go env GOEXE) ./cmd/server || exit; \
	done
	cp -R NOTICE licences dist/

test: build browser
	go test ./...
	npx playwright test

bench: build browser bench/node_modules/.package-lock.json
	npx playwright test --config bench $(ARGS)

shadows-doc: build browser
	npx playwright test --config bench/shadows $(ARGS)

browser: node_modules/.package-lock.json
	@[ -n "$$CHROMIUM" ] || command -v chromium chromium-browser google-chrome >/dev/null || npx playwright install --with-deps chromium

lint: $(GOLANGCI_LINT) $(SCHEMA) node_modules/.package-lock.json
	$(GOLANGCI_LINT) run ./...
	GOOS=js GOARCH=wasm $(GOLANGCI_LINT) run ./cmd/viewer/... ./cmd/worker/... ./internal/render/gpu/...
	npx biome ci
	npx tsc

clean:
	rm -rf bin dist examples/*.js $(SCHEMA) $(DIST)/*

$(SCHEMA): $(GO_SOURCES) tools/schema/main.go
	go run ./tools/schema >$@

$(SHADERS): $(GO_SOURCES) tools/minwgsl/main.go
	mkdir -p $(@D)
	go run ./tools/minwgsl $(@D) >$@

$(WASM): $(DIST)/%.wasm: $(GO_SOURCES) $(SHADERS)
	GOOS=js GOARCH=wasm go build -overlay $(SHADERS) -ldflags='-s -w' -o $@ ./cmd/$*
	@touch $@

$(filter-out %/main.js,$(PAGE)): $(DIST)/main.js
	@touch $@

$(DIST)/main.js: $(SCHEMA) $(shell find web/src -type f) node_modules/.package-lock.json
	$(ESBUILD) web/src/main.ts web/src/style.css web/src/index.html web/src/icon.svg --loader:.html=copy --loader:.svg=copy --external:icon.svg
	$(ESBUILD) web/src/embed/embed.ts --format=iife

$(filter-out %/worker.js,$(WORKER)) $(CONVERTERS): $(DIST)/worker.js
	@touch -c $@

$(DIST)/worker.js: $(SCHEMA) $(wildcard web/src/worker/*) web/src/bridge/zones.ts node_modules/.package-lock.json
	$(ESBUILD) web/src/worker/worker.ts --splitting --chunk-names=[name] --asset-names=[name] --loader:.wasm=file \
		--external:node:fs --external:fs --external:path --external:crypto

examples/garden.js: examples/garden.ts
	go tool esbuild --bundle --log-level=warning --outfile=$@ $<

# Brotli's best level is too slow for these large files, which few visitors fetch.
$(addsuffix .br,$(CONVERTERS)): COMPRESS_FLAGS := -level 9

$(DIST)/%.br: $(DIST)/%
	go run ./tools/compress $(COMPRESS_FLAGS) $<

node_modules/.package-lock.json: package-lock.json
	npm ci

bench/node_modules/.package-lock.json: bench/package-lock.json
	npm ci --prefix bench

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
