VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
GOLANGCI_LINT ?= golangci-lint
# Go's patterns pass over folders named testdata.
PACKAGES = ./... ./testdata/demo ./testdata/sharedtest ./testdata/slowtest
# The tests are built as the program is, and so share its compiled packages.
export CGO_ENABLED = 0

.PHONY: build run demo test race lint generate soak soak-sequences soak-allowance soak-faults bench bench-model dist

build:
	go build -ldflags "-X main.version=$(VERSION)" -o bin/citewatch ./cmd/citewatch

run: build
	@exec bin/citewatch serve

demo: build
	@exec bin/citewatch demo $(if $(PAPERS),"$(PAPERS)")

# The slowest packages start first. -short leaves the slowest tests and the audits of pages to "make race", and "make lint" runs vet.
test:
	go test -short -vet=off -parallel 3 ./web ./jobs ./...

# PDFs are left out: under the detector, compiling pdfium takes a minute.
race:
	CGO_ENABLED=1 go test -race -vet=off -skip 'PDF|OpenCopies' $$(go list ./... | grep -v 'format/pdf$$')

lint:
	@test -z "$$(gofmt -l .)" || { echo "gofmt would change:"; gofmt -l .; exit 1; }
	go tool templ fmt -fail views
	go tool templ generate -check
	go vet $(PACKAGES)
	$(GOLANGCI_LINT) run $(PACKAGES)

generate:
	go tool templ fmt views
	go tool templ generate

soak: soak-sequences soak-allowance soak-faults

soak-sequences:
	CITEWATCH_MODEL_RUNS=100 go test -count=1 -timeout 2h -run TestRandomSequences ./jobs

soak-allowance:
	CITEWATCH_WHOLE_LAB=true go test -count=1 -timeout 2h -run KeylessAllowance -v ./jobs

soak-faults:
	CITEWATCH_SOAK_FAULTS=1000 go test -count=1 -timeout 2h -run TestSoak -v ./cmd/citewatch

DATA ?= ../shared/data
bench:
	go run ./cmd/citewatch-eval speed "$(DATA)/corpus/arxiv-cs" $(BENCHFLAGS)

BASELINE = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/citewatch-tools/onnxruntime
bench-model:
	python3 -m venv "$(BASELINE)"
	"$(BASELINE)/bin/pip" install -q onnxruntime==1.32.0 'tokenizers<0.23' huggingface_hub
	go run ./cmd/citewatch model
	CITEWATCH_BASELINE_PYTHON="$(BASELINE)/bin/python" go test -run '^$$' -bench . -benchtime 3x -cpu 1 -timeout 20m -p 1 ./domain/textmodel/...

dist:
	rm -rf dist
	set -e; for target in linux-amd64 linux-arm64 darwin-amd64 darwin-arm64; do \
		name=citewatch-$(VERSION)-$$target; mkdir -p dist/$$name; cp -R README.md docs dist/$$name; rm dist/$$name/docs/*.go; \
		GOOS=$${target%-*} GOARCH=$${target#*-} go build -trimpath -ldflags "-s -X main.version=$(VERSION)" -o dist/$$name ./cmd/citewatch; \
		tar -C dist -czf dist/$$name.tar.gz $$name; rm -r dist/$$name; \
	done
