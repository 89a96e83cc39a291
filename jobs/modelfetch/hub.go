package modelfetch

import (
	"cmp"
	"net/http"
	"os"
	"time"

	"citewatch/domain/textmodel"
)

const defaultStallLimit = 2 * time.Minute

// A Hub serves a release of a model.
type Hub struct {
	Endpoint string
	Release  textmodel.Release
	// Transport takes requests through the proxy, or limits where they go. Nil means Go's default.
	Transport http.RoundTripper
	// stallLimit, if set, is how long a download may bring nothing before it is given up.
	stallLimit time.Duration
}

// DefaultHub has the default model, at huggingface.co or the mirror in HF_ENDPOINT.
func DefaultHub(transport http.RoundTripper) *Hub {
	return &Hub{Endpoint: cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), Release: textmodel.DefaultRelease(), Transport: transport}
}
