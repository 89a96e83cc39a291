// Package crawl brings papers in from outside: sources, watched URLs, citations, authors and look-ups.
package crawl

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/source"
	"citewatch/jobs/crawl/arxiv"
	"citewatch/jobs/crawl/biorxiv"
	"citewatch/jobs/crawl/crossref"
	"citewatch/jobs/crawl/europepmc"
	"citewatch/jobs/crawl/feed"
	"citewatch/jobs/crawl/fetch"
	"citewatch/jobs/crawl/folder"
	"citewatch/jobs/crawl/harvest"
	"citewatch/jobs/crawl/oai"
	"citewatch/jobs/crawl/openalex"
	"citewatch/jobs/crawl/pubmed"
	"citewatch/jobs/zotero"
)

// Services names the services whose address can be replaced: that of each kind of source, and two that serve no source.
var Services = serviceNames("arxiv-pdf", "zotero")

func serviceNames(names ...string) []string {
	for _, kind := range New(nil, nil, Options{}).Kinds() {
		if kind.Service != "" {
			names = append(names, kind.Service)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Options say where the crawler may go, and with which keys.
type Options struct {
	// Fetch configures the HTTP client. New sets its Contact and, if it has no Pace, one that all processes share.
	Fetch                fetch.Options
	OpenAlexKey, NCBIKey string
}

// A Crawler does the jobs that make HTTP requests. A source or page that fails is
// recorded as such and tried again later; only the database's failures are errors.
type Crawler struct {
	pool       *pgxpool.Pool
	log        *slog.Logger
	client     *fetch.Client
	harvesters []harvest.Harvester

	arxiv            *arxiv.Client
	biorxiv, medrxiv *biorxiv.Client
	crossref         *crossref.Client
	openalex         *openalex.Client
	pubmed           *pubmed.Client
}

// New returns a crawler that has called nobody yet.
func New(pool *pgxpool.Pool, log *slog.Logger, o Options) *Crawler {
	o.Fetch.Contact = func(ctx context.Context) (string, error) {
		settings, err := account.LoadSettings(ctx, pool)
		return settings.Contact, err
	}
	if o.Fetch.Pace == nil {
		o.Fetch.Pace = sharedPace(pool)
	}
	client := fetch.New(o.Fetch)
	c := &Crawler{
		pool:     pool,
		log:      log,
		client:   client,
		arxiv:    arxiv.New(client),
		biorxiv:  biorxiv.New(client, biorxiv.BioRxiv),
		medrxiv:  biorxiv.New(client, biorxiv.MedRxiv),
		crossref: crossref.New(client),
		openalex: openalex.New(client, o.OpenAlexKey),
		pubmed:   pubmed.New(client, o.NCBIKey),
	}
	// Every kind of source, in the order in which an admin is offered them.
	c.harvesters = []harvest.Harvester{
		c.arxiv,
		c.biorxiv,
		c.medrxiv,
		c.crossref,
		c.pubmed,
		europepmc.New(client),
		c.openalex,
		oai.New(client),
		feed.New(client),
		folder.New(),
	}
	return c
}

// sharedPace keeps each service's rate across all processes, through Postgres.
func sharedPace(pool *pgxpool.Pool) fetch.Pacer {
	return func(ctx context.Context, key string, request func() time.Duration) error {
		busyUntil, err := source.TakeTurn(ctx, pool, key, request)
		if err == nil && !busyUntil.IsZero() {
			return &fetch.BusyError{Name: key, Until: busyUntil}
		}
		return err
	}
}

// Kinds returns the kinds of source that an admin can add.
func (c *Crawler) Kinds() []source.Kind {
	kinds := make([]source.Kind, len(c.harvesters))
	for i, h := range c.harvesters {
		kinds[i] = h.Kind()
	}
	return kinds
}

// SyncZotero brings a user's Zotero library, seeds and saved papers into step.
func (c *Crawler) SyncZotero(ctx context.Context, user account.UserID) error {
	return zotero.Sync(ctx, c.pool, c.client, user)
}

// PostWebhook posts to a chat through the crawler's client, so that the same guard, proxy and pace apply.
func (c *Crawler) PostWebhook(ctx context.Context, w fetch.Webhook) (fetch.Response, error) {
	return c.client.PostWebhook(ctx, w)
}
