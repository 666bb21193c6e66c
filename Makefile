# Test programs and linters are built into .tools, so they stay out of go.mod.
MAILPIT := github.com/axllent/mailpit@v1.33.1
LINTER  := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
INSTALL := GOBIN=$(CURDIR)/.tools go install
export CGO_ENABLED := 0

.PHONY: build test lint test-models bench dist

build:
	go build -o bin/report ./cmd/report

test: .tools/mailpit
	go test -timeout 30m ./...

lint: .tools/golangci-lint
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet -tags models ./...
	.tools/golangci-lint run --build-tags models

test-models:
	scripts/test-models

bench:
	go test ./internal/bench -run NONE -bench . -benchtime 5x -timeout 60m

dist:
	scripts/dist

.tools/mailpit:
	$(INSTALL) $(MAILPIT)

.tools/golangci-lint:
	$(INSTALL) $(LINTER)
