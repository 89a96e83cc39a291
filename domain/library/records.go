package library

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A firstStored says when a record was first stored, and whether as news. Its later versions keep that.
type firstStored struct {
	Key    string
	CameAt time.Time
	AsNews *bool
}

// writeRecords stores the entries' records, each in place of any earlier one with its key.
func writeRecords(ctx context.Context, tx pgx.Tx, d Batch, entries []*entry) error {
	var replaced []string
	for _, e := range entries {
		if e.stored {
			replaced = append(replaced, e.key)
		}
	}
	earlier, err := postgres.All[firstStored](ctx, tx, `
		DELETE FROM records WHERE origin = $1 AND key = ANY ($2) AND coalesce(owner_id, 0) = $3
		RETURNING key, coalesce(came_at, stored_at) AS came_at, as_news`, d.Origin, replaced, d.Owner)
	if err != nil {
		return err
	}
	now, err := postgres.Value[time.Time](ctx, tx, `SELECT clock_timestamp()`)
	if err != nil {
		return err
	}
	firstStoredByKey := make(map[string]firstStored, len(earlier))
	for _, c := range earlier {
		firstStoredByKey[c.Key] = c
	}
	rows := make([][]any, len(entries))
	for i, e := range entries {
		first, known := firstStoredByKey[e.key]
		if !known {
			first = firstStored{CameAt: now, AsNews: &e.News}
		}
		head := e.Record
		head.Sections, head.References = nil, nil
		rows[i] = []any{e.work, nullable(d.Owner), d.Origin, e.key, e.digest, paper.TitleKey(head.Title), e.filed, head,
			e.Record.Sections, e.Record.References, first.CameAt, first.AsNews}
	}
	return postgres.Copy(ctx, tx, "records", []string{"work_id", "owner_id", "origin", "key", "digest", "title_key", "blocks", "head",
		"sections", "refs", "came_at", "as_news"}, rows)
}
