package crawl

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/source/poll"
)

// The origins of records that no source delivered.
const (
	openAlexOrigin = "OpenAlex"
	pubMedOrigin   = "PubMed"
	fullTextOrigin = "full text"
	// publishedOrigin is the preprint servers' list of the articles that their preprints became.
	publishedOrigin = "biorxiv-published"
)

// storeHistory stores records without making them news. It returns the work of each, or 0 for one that was refused.
func (c *Crawler) storeHistory(ctx context.Context, origin string, owner account.UserID, records []paper.Record) ([]library.WorkID, error) {
	outcomes, err := library.Store(ctx, c.pool, historyFrom(origin, owner, records), nil)
	return worksOf(outcomes), err
}

func historyFrom(origin string, owner account.UserID, records []paper.Record) library.Batch {
	// Open copies are read for everyone. All else is fetched because of some user's interest or upload.
	delivery := library.Batch{Origin: origin, Owner: owner, OnRequest: origin != fullTextOrigin}
	for _, record := range records {
		delivery.Items = append(delivery.Items, library.Item{Record: record})
	}
	return delivery
}

func worksOf(outcomes []library.Outcome) []library.WorkID {
	works := make([]library.WorkID, len(outcomes))
	for i, outcome := range outcomes {
		works[i] = outcome.Work
	}
	return works
}

// storeSightings stores what an interest's poll found. What a service says is public; what a page says is the watcher's.
func (c *Crawler) storeSightings(ctx context.Context, interest profile.Interest, origin string, records []paper.Record, news bool) error {
	owner := library.Public
	if origin == poll.PageOrigin {
		owner = interest.UserID
	}
	_, err := library.Store(ctx, c.pool, historyFrom(origin, owner, records), func(tx pgx.Tx, _ int, outcomes []library.Outcome) error {
		return poll.AddSightings(ctx, tx, interest, worksOf(outcomes), news)
	})
	return err
}
