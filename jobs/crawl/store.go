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
	pageOrigin     = "page" // always private
)

// storeHistory stores records that are news to nobody by themselves. It returns the work of each, or 0 for one that was refused.
func storeHistory(ctx context.Context, tx pgx.Tx, origin string, owner account.UserID, records []paper.Record) ([]library.WorkID, error) {
	delivery := library.Delivery{Origin: origin, Owner: owner, Items: make([]library.Item, len(records))}
	for i, record := range records {
		delivery.Items[i].Record = record
	}
	outcomes, err := library.Store(ctx, tx, delivery)
	works := make([]library.WorkID, len(outcomes))
	for i, outcome := range outcomes {
		works[i] = outcome.Work
	}
	return works, err
}

// storeSightings stores what an interest's poll found. What a service says is public; what a page says is the watcher's.
func storeSightings(ctx context.Context, tx pgx.Tx, interest profile.Interest, origin string, records []paper.Record, news bool) error {
	owner := library.Public
	if origin == pageOrigin {
		owner = interest.UserID
	}
	works, err := storeHistory(ctx, tx, origin, owner, records)
	if err != nil {
		return err
	}
	return poll.Sight(ctx, tx, interest, works, news)
}
