// Package metrics measures the installation, and this process's jobs and requests, for Prometheus.
package metrics

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"citewatch/domain/postgres"
)

const namespace = "citewatch"

// A Process holds what one process has measured of itself.
type Process struct {
	registry       *prometheus.Registry
	jobs, requests *prometheus.HistogramVec
}

// New returns a Process that has measured nothing yet.
func New() *Process {
	p := &Process{
		registry: prometheus.NewRegistry(),
		jobs: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Namespace: namespace, Name: "job_duration_seconds", Help: "How long each attempt at a job took.",
			Buckets: []float64{.01, .05, .25, 1, 5, 15, 60, 300, 900, 3600, 10800}, // a crawl can take hours
		}, []string{"kind", "outcome"}),
		requests: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Namespace: namespace, Name: "http_request_duration_seconds", Help: "How long each request took to answer.",
			Buckets: prometheus.DefBuckets,
		}, []string{"method", "route", "status"}),
	}
	p.registry.MustRegister(p.jobs, p.requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return p
}

// An Outcome is how an attempt at a job ended.
type Outcome string

// The outcomes. A job is interrupted when it is cancelled or its process stops.
const (
	Succeeded   Outcome = "succeeded"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)

// ObserveJob records one attempt at a job.
func (p *Process) ObserveJob(kind string, outcome Outcome, took time.Duration) {
	p.jobs.WithLabelValues(kind, string(outcome)).Observe(took.Seconds())
}

// ObserveRequest records one request. Each new method or route is kept for ever, so neither may be a visitor's own text.
func (p *Process) ObserveRequest(method, route string, status int, took time.Duration) {
	p.requests.WithLabelValues(method, route, strconv.Itoa(status)).Observe(took.Seconds())
}

// WithGauges returns the process's metrics together with the installation's gauges as they stand now.
func (p *Process) WithGauges(ctx context.Context, db postgres.DB) (prometheus.Gatherer, error) {
	gauges, err := readGauges(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("read the gauges: %w", err)
	}
	now := prometheus.NewRegistry()
	for _, g := range gauges {
		options := prometheus.GaugeOpts{Namespace: namespace, Name: g.Name, Help: g.Help}
		now.MustRegister(prometheus.NewGaugeFunc(options, func() float64 { return g.Value }))
	}
	return prometheus.Gatherers{p.registry, now}, nil
}
