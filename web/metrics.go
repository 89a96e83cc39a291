package web

import (
	"fmt"
	"net/http"

	"citewatch/domain/postgres"
	"citewatch/domain/postgres/metrics"
)

// Metrics serves gauges for Prometheus. It asks for no sign-in, and so belongs on an address of its own.
func Metrics(db postgres.DB) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		gauges, err := metrics.Read(r.Context(), db)
		if err != nil {
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		for _, g := range gauges {
			_, _ = fmt.Fprintf(w, "# HELP citewatch_%s %s\n# TYPE citewatch_%[1]s gauge\ncitewatch_%[1]s %[3]g\n", g.Name, g.Help, g.Value) // a scraper that has gone needs no answer
		}
	})
	return mux
}
