.PHONY: run build test browser lint bench clean

DIST := web/dist
PAGE := $(addprefix $(DIST)/,index.html icon.svg style.css main.js)
VIEWER_SOURCES := go.mod $(shell find cmd/viewer globe shadows wgsl internal -name '*.wgsl' -o -name '*.go' ! -name '*_test.go')
GOLANGCI_LINT := bin/golangci-lint

run: build
	bin/gnomon serve $(ARGS)

build: $(addsuffix .br,$(PAGE) $(DIST)/viewer.wasm)
	go build -trimpath -o bin/gnomon ./cmd/server

test: build browser
	go test ./...
	npx playwright test

bench: build browser bench/node_modules/.package-lock.json
	npx playwright test --config bench $(ARGS)

browser: node_modules/.package-lock.json
	@[ -n "$$CHROMIUM" ] || command -v chromium chromium-browser google-chrome >/dev/null || npx playwright install --with-deps chromium

lint: $(GOLANGCI_LINT) node_modules/.package-lock.json
	$(GOLANGCI_LINT) run ./...
	GOOS=js GOARCH=wasm $(GOLANGCI_LINT) run ./cmd/viewer/... ./internal/gpu/...
	npx biome ci
	npx tsc

clean:
	rm -rf bin $(DIST)/*

$(DIST)/viewer.wasm: $(VIEWER_SOURCES)
	GOOS=js GOARCH=wasm go build -trimpath -ldflags='-s -w' -o $@ ./cmd/viewer
	@touch $@

$(filter-out %.js,$(PAGE)): $(DIST)/main.js
	@touch $@

$(DIST)/main.js: $(wildcard web/src/*)
	go tool esbuild web/src/main.ts web/src/style.css web/src/index.html web/src/icon.svg \
		--bundle --minify --format=esm --target=es2022 --log-level=warning --outdir=$(DIST) \
		--loader:.html=copy --loader:.svg=copy --alias:wasm_exec="$$(go env GOROOT)/lib/wasm/wasm_exec.js"

$(DIST)/%.br: $(DIST)/%
	go run ./tools/compress $<

node_modules/.package-lock.json: package-lock.json
	npm ci

bench/node_modules/.package-lock.json: bench/package-lock.json
	npm ci --prefix bench

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
