package crawl

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/jobs/crawl/harvest"
)

// FetchAuthor imports the works of an ORCID for a user. They come from OpenAlex, and so are public.
func (c *Crawler) FetchAuthor(ctx context.Context, id upload.ID) error {
	return postgres.Alone(ctx, c.pool, fmt.Sprint("upload ", id), func() error {
		u, err := upload.ByID(ctx, c.pool, id)
		if errors.Is(err, postgres.ErrNotFound) || err == nil && u.Stage != upload.Reading {
			return nil
		}
		if err != nil {
			return err
		}
		var records []paper.Record
		request := harvest.Request{Target: string(u.Author)}
		failure := readAll(ctx, c.openalex.ByAuthor, request, func(_ context.Context, page []paper.Record) error {
			records = append(records, page...)
			return nil
		})
		if failure == nil && len(records) == 0 {
			failure = fmt.Errorf("OpenAlex has no works for %s", u.Author.Label())
		}
		stored, err := c.storeHistory(ctx, openAlexOrigin, library.Public, records)
		if err != nil {
			return err
		}
		return postgres.InTx(ctx, c.pool, func(tx pgx.Tx) error { return reportAuthorsWorks(ctx, tx, u, records, stored, failure) })
	})
}

// reportAuthorsWorks writes the import's report: an entry for each record, and one for the failure if there was one.
// stored has the work of each record, or 0 for one that the library refused.
func reportAuthorsWorks(ctx context.Context, tx pgx.Tx, u upload.Upload, records []paper.Record, stored []library.WorkID, failure error) error {
	works, err := library.Pin(ctx, tx, stored)
	if err != nil {
		return err
	}
	var entries []upload.Entry
	for i, work := range works {
		// The outcome counts only for an entry without a work. The import works out that of the others.
		entries = append(entries, upload.Entry{WorkID: work, Outcome: upload.Unreadable})
		if work == 0 {
			entries[i].Remark = "OpenAlex's record " + records[i].OpenAlex + " has no usable title"
		}
	}
	if failure != nil {
		entries = append(entries, upload.Entry{Outcome: upload.Unreadable, Remark: postgres.Storable(failure)})
	}
	if err := u.KeepReading(ctx, tx); errors.Is(err, upload.ErrStopped) {
		return nil
	} else if err != nil {
		return err
	}
	if err := u.SetExpectedEntries(ctx, tx, 0, len(entries)); err != nil {
		return err
	}
	if err := u.AddEntries(ctx, tx, 0, 0, entries); err != nil {
		return err
	}
	return u.AwaitLookups(ctx, tx)
}
