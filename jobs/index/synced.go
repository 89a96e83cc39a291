package index

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source/lookup"
)

// StoreSynced stores the records of a synced library as an upload's are stored: privately, and with look-ups for what they lack.
// after is called in each transaction, with the entries of the records from first on. An empty record's entry has no work.
func StoreSynced(
	ctx context.Context, db postgres.DB, u upload.Upload, records []paper.Record,
	after func(tx pgx.Tx, first int, entries []upload.Entry) error,
) error {
	delivery := library.Batch{Origin: upload.Origin, Owner: u.UserID, Items: make([]library.Item, len(records))}
	lines := make([]line, len(records))
	for i, r := range records {
		delivery.Items[i].Record, lines[i].record = r, r
	}
	_, err := library.Store(ctx, db, delivery, func(tx pgx.Tx, first int, outcomes []library.Outcome) error {
		entries, wanted, err := entriesOf(ctx, tx, u, u.Name, lines[first:first+len(outcomes)], outcomes)
		if err != nil {
			return err
		}
		if err := after(tx, first, entries); err != nil {
			return err
		}
		return lookup.Ask(ctx, tx, u.UserID, wanted)
	})
	return err
}
