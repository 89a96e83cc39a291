package main

import (
	"context"
	"fmt"
	"net"
	"net/http"

	"citewatch/web"
)

// serveMetrics serves Prometheus at the address that a setting gives, if it gives one, until stop is called.
func (a app) serveMetrics(ctx context.Context, setting, address string) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	server := &http.Server{Handler: web.Metrics(a.Pool, a.Metrics), ReadHeaderTimeout: headerTimeout}
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	tell("Metrics are at http://%s/metrics", listener.Addr())
	return func() { _ = server.Close() }, nil
}
