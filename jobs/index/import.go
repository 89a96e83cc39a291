// Package index brings files into the library and rebuilds what is derived from it.
package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source/lookup"
	"citewatch/domain/text"
)

// ErrNotStored marks a failure of the database, such as a full disk, as against a fault in a file.
var ErrNotStored = errors.New("the database could not store it")

// An Import puts files into the public library.
type Import struct {
	DB postgres.DB
	// Backfill makes the papers history, which is never emailed.
	Backfill bool
	// Problem is told of each entry that is skipped or doubtful.
	Problem func(error)
	// Stored, if set, is told the work of each record that goes in.
	Stored func(paper.Record, library.WorkID)

	Added, Updated, Unchanged, Skipped int
	// Wanted counts the entries that are only an identifier, and will be looked up.
	Wanted int
}

// File imports a file, writing the bytes that it reads to progress. What comes before an error stays in.
func (im *Import) File(ctx context.Context, file io.ReadSeeker, progress io.Writer) error {
	fingerprint, err := fingerprintOf(ctx, file)
	if err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return im.Records(ctx, fingerprint, format.ReadConfined(ctx, io.TeeReader(file, progress), format.Columns{}))
}

// fingerprintOf hashes a file piece by piece, so that reading a huge one can be stopped.
func fingerprintOf(ctx context.Context, file io.Reader) (string, error) {
	const pieceBytes = 16 << 20
	hash := sha256.New()
	for ctx.Err() == nil {
		_, err := io.CopyN(hash, file, pieceBytes)
		if errors.Is(err, io.EOF) {
			return hex.EncodeToString(hash.Sum(nil)[:8]), ctx.Err()
		}
		if err != nil {
			return "", err
		}
	}
	return "", ctx.Err()
}

// quoted names a record in a message by the start of its title.
func quoted(r paper.Record) string {
	const maxLength = 60
	return "“" + text.Shorten(r.Title, maxLength) + "”"
}

// Records imports the records of the file with the given fingerprint.
func (im *Import) Records(ctx context.Context, fingerprint string, records iter.Seq2[paper.Record, error]) error {
	delivery := library.Batch{Origin: library.ImportOrigin, File: fingerprint}
	var batch format.Batch
	for record, err := range records {
		if problem, ok := errors.AsType[*paper.Problem](err); ok {
			if problem.Skipped {
				im.Skipped++
			}
			im.Problem(problem)
			continue
		}
		if err != nil {
			return errors.Join(err, im.store(ctx, delivery))
		}
		if record.Title == "" && len(record.IDs()) > 0 {
			ask := func(tx pgx.Tx) error { return lookup.Ask(ctx, tx, library.Public, record.IDs()[:1]) }
			if err := postgres.InTx(ctx, im.DB, ask); err != nil {
				return fmt.Errorf("%w: %w", ErrNotStored, err)
			}
			im.Wanted++
			continue
		}
		record.Collections = nil // the names of somebody's folders do not belong in the public library
		delivery.Items = append(delivery.Items, library.Item{Record: record, News: !im.Backfill})
		batch.Add(record)
		if batch.IsFull() {
			if err := im.store(ctx, delivery); err != nil {
				return err
			}
			delivery.Items, batch = nil, format.Batch{}
		}
	}
	return im.store(ctx, delivery)
}

func (im *Import) store(ctx context.Context, d library.Batch) error {
	outcomes, err := library.Store(ctx, im.DB, d, nil)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotStored, err)
	}
	for i, outcome := range outcomes {
		switch outcome.Change {
		case library.Refused:
			im.Skipped++
			im.Problem(fmt.Errorf("%s is skipped: %w", quoted(d.Items[i].Record), outcome.Err))
			continue
		case library.Added:
			im.Added++
		case library.Updated:
			im.Updated++
		case library.Unchanged:
			im.Unchanged++
		}
		if im.Stored != nil {
			im.Stored(d.Items[i].Record, outcome.Work)
		}
	}
	if err := library.RefreshStatistics(ctx, im.DB); err != nil {
		return fmt.Errorf("%w: %w", ErrNotStored, err)
	}
	return nil
}
