package library

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"unicode/utf8"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// Bibliography returns all that a reference manager needs of each of the works that the viewer
// can see, in order, with the viewer's tags and notes.
func Bibliography(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) ([]paper.Record, error) {
	papers, err := InOrder(ctx, db, viewer, works)
	if err != nil {
		return nil, err
	}
	heads, err := headsOf(ctx, db, viewer, works)
	if err != nil {
		return nil, err
	}
	if err := restoreAbstracts(ctx, db, papers); err != nil {
		return nil, err
	}
	records := make([]paper.Record, len(papers))
	for i, p := range papers {
		// Volume, pages and type must be those of the version that is shown.
		shown := slices.DeleteFunc(heads[p.WorkID], func(r paper.Record) bool { return r.Venue != p.Venue })
		records[i] = paper.Combine(append([]paper.Record{p.Record()}, shown...))
		records[i].Tags, records[i].Note = p.Marks.Tags, p.Marks.Note
	}
	return records, nil
}

// restoreAbstracts gives the papers whose abstracts were cut the whole of them.
func restoreAbstracts(ctx context.Context, db postgres.DB, papers []Paper) (err error) {
	for i, p := range papers {
		if utf8.RuneCountInString(p.Abstract) <= MaxAbstract {
			continue
		}
		// A paper that has merged meanwhile keeps what it has.
		if papers[i].Abstract, err = postgres.Value[string](ctx, db, `
			SELECT coalesce((SELECT abstract FROM papers WHERE id = $1), $2)`, p.ID, p.Abstract); err != nil {
			return fmt.Errorf("read a long abstract: %w", err)
		}
	}
	return nil
}

// EachOfBibliography is Bibliography for any number of works, of which it reads a few at a time. It ends with its first error.
func EachOfBibliography(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) iter.Seq2[paper.Record, error] {
	const atOnce = 200
	return func(yield func(paper.Record, error) bool) {
		for some := range slices.Chunk(works, atOnce) {
			// A work may have merged since the file was begun.
			some, err := CurrentIDs(ctx, db, some)
			var records []paper.Record
			if err == nil {
				records, err = Bibliography(ctx, db, viewer, some)
			}
			if err != nil {
				yield(paper.Record{}, err)
				return
			}
			for _, r := range records {
				if !yield(r, nil) {
					return
				}
			}
		}
	}
}

// Heads returns, for each work that the viewer may see, its records put together without bodies and references.
// A work that is only cited gets what a reference says of it.
func Heads(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) (map[WorkID]paper.Record, error) {
	papers, err := Papers(ctx, db, viewer, works)
	if err != nil {
		return nil, err
	}
	heads, err := headsOf(ctx, db, viewer, works)
	records := make(map[WorkID]paper.Record, len(papers))
	for work, p := range papers {
		records[work] = paper.Combine(append([]paper.Record{p.Record()}, heads[work]...))
	}
	return records, err
}

// headsOf returns the records of each work without bodies and references: the public ones first, then the newest.
func headsOf(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) (map[WorkID][]paper.Record, error) {
	heads, err := postgres.Value[map[WorkID][]paper.Record](ctx, db, `
		SELECT coalesce(json_object_agg(work_id, heads), '{}') FROM (
			SELECT work_id, json_agg(head ORDER BY owner_id NULLS FIRST, id DESC) AS heads FROM records
			WHERE work_id = ANY ($2) AND (owner_id IS NULL OR owner_id = $1) GROUP BY work_id) works`, viewer, works)
	if err != nil {
		return nil, fmt.Errorf("read the records of works: %w", err)
	}
	return heads, nil
}

// PDF returns the address of an open PDF of any version of a work, or "" if none is known.
func PDF(ctx context.Context, db postgres.DB, viewer account.UserID, work WorkID) (string, error) {
	heads, err := headsOf(ctx, db, viewer, []WorkID{work})
	if err != nil {
		return "", err
	}
	for _, head := range heads[work] {
		if address := head.PDF(); address != "" {
			return address, nil
		}
	}
	return "", nil
}
